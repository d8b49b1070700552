"""The members of an ensemble: starts and varied values, broadcast against each other."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, as_states, doubles
from ._errors import InputError
from ._ffi import ffi
from ._settings import PARAMETERS, suggestion, write_all
from ._system import System
from ._values import State

_COMPONENTS = {name: index for index, name in enumerate(State._fields)}


class Batch(NamedTuple):
    """Consecutive members, with a row of `starts` and of `values` for each."""

    starts: Array
    names: list[str]
    values: Array

    def struct(self) -> tuple[Any, object]:
        """A dp_members, and what must stay alive while it is in use."""
        starts, values = ffi.from_buffer("dp_state[]", self.starts), doubles(self.values)
        varied = ffi.new("int32_t[]", [PARAMETERS[name] for name in self.names])
        fields = [ffi.sizeof("dp_members"), len(self.starts), starts, len(varied), varied, values]
        return ffi.new("dp_members *", fields), fields

    def member(self, system: System, row: int) -> System:
        """The member as a system of its own, at time 0."""
        member = system.copy()
        varied = dict(zip(self.names, self.values[row]))
        write_all(member._core, {**varied, "t": 0.0, "state": self.starts[row]})
        return member


def _apart(array: Array, out: Array | None) -> Array:
    return array.copy() if out is not None and np.may_share_memory(array, out) else array


class Members:
    """Batches are made on demand, so a grid never exists in full."""

    def __init__(
        self,
        system: System,
        starts: ArrayLike | None,
        vary: Mapping[str, ArrayLike] | None,
        out: Array | None = None,
    ) -> None:
        states = as_states("starts", system.state if starts is None else starts)
        varied = {name: _apart(as_array(values), out) for name, values in (vary or {}).items()}
        if out is not states:  # In place, each member overwrites its own start alone.
            states = _apart(states, out)
        known = {**_COMPONENTS, **PARAMETERS}
        for name in varied:
            if name not in known:
                raise InputError(
                    f"vary takes parameters and parts of the state, not {name!r}"
                    + suggestion(name, known)
                )
        shapes = {"starts": states.shape[:-1], **{name: v.shape for name, v in varied.items()}}
        try:
            self.shape: tuple[int, ...] = np.broadcast_shapes(*shapes.values())
        except ValueError:
            raise InputError(f"these shapes of members do not broadcast: {shapes}") from None
        self.count = math.prod(self.shape)
        self._starts = states
        self._varied = {name: np.broadcast_to(v, self.shape) for name, v in varied.items()}

    def batch(self, part: slice) -> Batch:
        columns = {name: values.flat[part] for name, values in self._varied.items()}
        if self._starts.shape[:-1] == self.shape and columns.keys().isdisjoint(_COMPONENTS):
            starts = self._starts.reshape(-1, 4)[part]
        else:
            every = np.broadcast_to(self._starts, (*self.shape, 4))
            starts = every.flat[4 * part.start : 4 * part.stop].reshape(-1, 4)
        for name in columns.keys() & _COMPONENTS.keys():
            starts[:, _COMPONENTS[name]] = columns.pop(name)
        values = np.empty((len(starts), len(columns)))
        for index, column in enumerate(columns.values()):
            values[:, index] = column
        return Batch(starts, list(columns), values)
