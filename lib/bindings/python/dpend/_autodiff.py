"""A rollout as JAX and PyTorch see it: a function of the starts and of one table of values."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, check_rows
from ._errors import InputError, MemberError, Status
from ._jobs import Options, private
from ._members import confined, rounding_of
from ._rollouts import Linearisation, as_knots, check_sequence, ids_of, linearise, rollout
from ._system import System

T = TypeVar("T")

FIRST_DERIVATIVES_ONLY = "a rollout has first derivatives only"


class Plan:
    """All that is not differentiated. `starts` has rows, and `values` is (..., H, len(names))."""

    def __init__(
        self,
        system: System,
        times: ArrayLike,
        inputs: Mapping[str, Any],
        vary: Mapping[str, Any],
        options: Options,
    ) -> None:
        self.system, self.knots, self.options = private(system), as_knots(times).copy(), options
        self.width = len(self.system.state_names)
        constants = [name for name in vary if name not in self.system.state_names]
        ids_of("vary", constants, self.system._core.parameter_ids())
        if both := inputs.keys() & vary.keys():
            raise InputError(f"{min(both)} is both an input and varied")
        self.names = [*inputs, *constants]
        self.rounding = 0.0
        """Of the starts, if they were narrower than the type in which they arrive."""
        self._refuse_early()
        if self.system.method not in ("auto", "taylor"):
            raise InputError(
                f"method = {self.system.method!r}: the derivatives are those of the method taylor",
                Status.UNSUPPORTED,
            )

    def key(self) -> Hashable:
        """Equal for plans that compute the same. A system with callbacks has no derivatives."""
        core, options = self.system._core, tuple(sorted(self.options.items()))
        stored = self.system.save() if not core.has_callbacks else core
        return stored, self.system.instruction_set, self.knots.tobytes(), tuple(self.names), options

    def _refuse_early(self) -> None:
        """Raises for bad names, times and systems now, and not from within compiled code."""
        zeros = dict.fromkeys(self.names, np.zeros(len(self.knots) - 1))
        try:
            # A member that starts at NaN ends at once.
            linearise(self.system, self.knots, np.full(self.width, np.nan), zeros)
        except MemberError:
            return

    def pack(
        self, xp: Any, starts: Any, inputs: Mapping[str, Any], vary: Mapping[str, Any]
    ) -> tuple[Any, Any]:
        """`starts` and `values`, made by the framework `xp`, which can then undo the broadcast."""
        intervals = len(self.knots) - 1
        check_rows("starts", tuple(starts.shape), self.system.state_names)
        for name, sequence in inputs.items():
            check_sequence(name, tuple(sequence.shape), intervals)
        shapes = {"starts": tuple(starts.shape[:-1])}
        shapes |= {name: tuple(sequence.shape[:-1]) for name, sequence in inputs.items()}
        shapes |= {name: tuple(values.shape) for name, values in vary.items()}
        try:
            shape = np.broadcast_shapes(*shapes.values())
        except ValueError:
            raise InputError(f"these shapes of members do not broadcast: {shapes}") from None

        parts = [vary.get(name, starts[..., n]) for n, name in enumerate(self.system.state_names)]
        starts = xp.stack([xp.broadcast_to(part, shape) for part in parts], -1)
        columns = [inputs[name] if name in inputs else vary[name][..., None] for name in self.names]
        if not columns:
            return starts, xp.broadcast_to(starts[..., None, :0], (*shape, intervals, 0))
        return starts, xp.stack([xp.broadcast_to(c, (*shape, intervals)) for c in columns], -1)

    def _run(self, call: Callable[..., T], starts: ArrayLike, values: ArrayLike) -> T:
        inputs = dict(zip(self.names, np.moveaxis(np.asarray(values), -1, 0)))
        if rounding := max(self.rounding, rounding_of(starts)):
            first = {name: each[..., 0] for name, each in inputs.items() if each.shape[-1]}
            starts = confined(self.system, starts, first, rounding)
        try:
            return call(self.system, self.knots, starts, inputs, **self.options)
        except MemberError as error:  # An exception would lose the other members.
            warnings.warn(f"{error}. Their states are NaN.", RuntimeWarning, stacklevel=2)
            partial: T = error.partial
            return partial

    def states(self, starts: ArrayLike, values: ArrayLike) -> Array:
        return self._run(rollout, starts, values)

    def linearised(self, starts: ArrayLike, values: ArrayLike) -> Linearisation:
        return self._run(linearise, starts, values)
