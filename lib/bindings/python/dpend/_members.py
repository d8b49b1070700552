"""The members of an ensemble: starts and varied values, broadcast against each other."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, as_states, c_states, doubles
from ._errors import InputError
from ._ffi import ffi, lib
from ._inputs import as_seconds
from ._settings import suggestion, write_all, write_parameters
from ._system import System

Vary: TypeAlias = Mapping[str, ArrayLike] | None

_STRUCT_SIZE = ffi.sizeof("dp_members")
_NO_VALUES = np.empty((0, 0))

SMALL = 4096
"""The most members in one C call on a thread."""


class Batch(NamedTuple):
    """Consecutive members, with a row of `starts` and of `values` for each."""

    starts: Array
    parameter_ids: list[int]
    values: Array
    extras: tuple[Array, ...] = ()
    """Further arrays with a row for each member."""
    start_time: float = 0.0

    def struct(self) -> tuple[Any, object]:
        """A dp_members, and what must stay alive while it is in use."""
        fields = [_STRUCT_SIZE, len(self.starts), ffi.from_buffer("dp_state[]", self.starts)]
        if ids := self.parameter_ids:
            fields += len(ids), ffi.new("int32_t[]", ids), doubles(self.values)
        members = ffi.new("dp_members *", fields)
        members.start_time, members.width = self.start_time, self.starts.shape[1]
        return members, fields

    def confined(self, system: System, rounding: float) -> Batch:
        (members, _alive), starts = self.struct(), np.empty_like(self.starts)
        system._core.read(lib.dp_ensemble_confine, members, rounding, c_states(starts))
        return self._replace(starts=starts)

    def member(self, system: System, row: int) -> System:
        """The member as a system of its own, at its start."""
        member, start = system.copy(), {"t": self.start_time, "state": self.starts[row]}
        if self.parameter_ids:
            write_parameters(member._core, self.parameter_ids, self.values[row].tolist(), start)
        write_all(member._core, start)
        return member


def at_rest(system: System) -> Array:
    """The links and any cart at rest at 0, with the formula's states as they are."""
    row = np.array(system.state)
    row[: 6 if "cart_v" in system.state_names else 4] = 0
    return row


def _apart(array: Array, out: Array | None) -> Array:
    return array.copy() if out is not None and np.may_share_memory(array, out) else array


def rounding_of(values: object) -> float:
    """That of an array of floats narrower than doubles, or else 0."""
    kind = getattr(values, "dtype", None)
    narrow = isinstance(kind, np.dtype) and kind.kind == "f" and kind.itemsize < 8
    return float(np.finfo(kind).eps) if narrow else 0.0


def _flat_part(array: Array, part: slice) -> Array:
    return array[part] if array.ndim == 1 else array.flat[part]


_broadcast_shapes = functools.lru_cache(maxsize=16)(np.broadcast_shapes)


class Members:
    """Batches are made on demand, so a grid never exists in full."""

    def __init__(
        self,
        system: System,
        starts: ArrayLike | None,
        vary: Mapping[str, ArrayLike] | None,
        out: Array | None = None,
        *,
        start_time: float | None = None,
        extras: Mapping[str, Array] | None = None,
    ) -> None:
        """Each of `extras` has a row for a member along its last axis, as `starts` has."""
        if start_time is None:  # The system's state belongs to the system's time.
            start_time = system.t if starts is None else 0.0
        self.start_time, self._extras = as_seconds("start_time", start_time), extras or {}
        if out is not None:
            self._extras = {name: _apart(rows, out) for name, rows in self._extras.items()}
        self._names = system._core.names
        states = as_states("starts", system.state if starts is None else starts, self._names)
        # In place, each member overwrites its own start alone. But a small job may be begun twice.
        if out is not states or states.size <= len(self._names) * SMALL:
            states = _apart(states, out)
        self._starts = states
        self._components: dict[int, Array] = {}
        self._parameters: dict[int, Array] = {}
        self.shape: tuple[int, ...] = states.shape[:-1]
        for name, rows in self._extras.items():
            if rows.shape[:-1] != self.shape:
                self._broadcast({name: rows.shape[:-1]})
        if vary:
            self._add_varied(system._core.parameter_ids(), vary, out)
        self.count, self.width = math.prod(self.shape), len(self._names)
        # A start that is past a stop by no more than the rounding of its type lies on that stop.
        self._system, self._rounding = system, rounding_of(starts)

    def _broadcast(self, others: dict[str, tuple[int, ...]]) -> None:
        shapes = {"starts": self.shape, **others}
        try:
            self.shape = _broadcast_shapes(*shapes.values())
        except ValueError:
            raise InputError(f"these shapes of members do not broadcast: {shapes}") from None

    def _add_varied(
        self, ids: Mapping[str, int], vary: Mapping[str, ArrayLike], out: Array | None
    ) -> None:
        varied = {name: _apart(as_array(name, values), out) for name, values in vary.items()}
        if any(values.shape != self.shape for values in varied.values()):
            self._broadcast({name: values.shape for name, values in varied.items()})
        for name, values in varied.items():
            column = values if values.shape == self.shape else np.broadcast_to(values, self.shape)
            if name in self._names:
                self._components[self._names.index(name)] = column
            elif name in ids:
                self._parameters[ids[name]] = column
            else:
                raise InputError(
                    f"vary takes parameters and parts of the state, not {name!r}"
                    + suggestion(name, [*self._names, *ids])
                )

    def _rows(self, array: Array, part: slice) -> Array:
        width = array.shape[-1]
        if array.shape[:-1] == self.shape:
            return array.reshape(self.count, width)[part]
        if array.size == width:
            return array.reshape(1, width).repeat(part.stop - part.start, axis=0)
        every = np.broadcast_to(array, (*self.shape, width))
        return every.flat[width * part.start : width * part.stop].reshape(-1, width)

    def batch(self, part: slice) -> Batch:
        count, starts = part.stop - part.start, self._rows(self._starts, part)
        starts = starts.copy() if self._components else starts
        for index, column in self._components.items():
            starts[:, index] = _flat_part(column, part)
        values = np.empty((count, len(self._parameters))) if self._parameters else _NO_VALUES
        for index, column in enumerate(self._parameters.values()):
            values[:, index] = _flat_part(column, part)
        extras = tuple(self._rows(rows, part) for rows in self._extras.values())
        batch = Batch(starts, list(self._parameters), values, extras, self.start_time)
        return batch.confined(self._system, self._rounding) if self._rounding else batch


def confined(system: System, starts: ArrayLike, vary: Vary, rounding: float) -> Array:
    members = Members(system, starts, vary)
    batch = members.batch(slice(0, members.count)).confined(system, rounding)
    return batch.starts.reshape(*members.shape, members.width)
