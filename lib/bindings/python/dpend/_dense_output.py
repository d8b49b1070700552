"""The state at any time of a finished run."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from . import _stepping
from ._arrays import Array, as_array
from ._core import Core
from ._errors import InputError
from ._system import System


def sample_through_events(core: Core, times: Array) -> Array:
    """Samples a private handle, whatever its events and budget."""
    core.set_listener(None)
    for event_id in list(core.event_functions):
        core.remove_event(event_id)
    core.budget = math.inf
    states = np.empty((len(times), len(core.names)))
    sampler = _stepping.Sampler(core, times, states)
    while not sampler.done:
        _stepping.run(core, sampler.piece, times[-1], progress=False)
    return states


class DenseOutput:
    """`Solution.sol`. It repeats the run from the nearest checkpoint, and is false without any."""

    def __init__(self, checkpoints: list[System], end: float) -> None:
        self._checkpoints, self._end = checkpoints, end

    def __bool__(self) -> bool:
        return bool(self._checkpoints)

    @cached_property
    def _checkpoint_times(self) -> Array:
        if not self:
            raise InputError("sol needs a run with dense_output=True")
        return np.array([system.t for system in self._checkpoints])

    @property
    def t_min(self) -> float:
        """The earliest time of the run."""
        return min(self._checkpoint_times.item(0), self._end)

    @property
    def t_max(self) -> float:
        """The latest time of the run."""
        return max(self._checkpoint_times.item(0), self._end)

    def __call__(self, t: ArrayLike) -> Array:
        """The state at any times within the run, with shape (len(state_names), ...)."""
        start = self._checkpoint_times.item(0)
        times = as_array("t", t, is_time=True)
        if not np.all((times >= self.t_min) & (times <= self.t_max)):
            raise InputError(f"t must lie within the run, from {start} to {self._end}")
        sense = 1.0 if self._end >= start else -1.0
        order = np.argsort(sense * times, axis=None)
        ordered = times.reshape(-1)[order]
        # A checkpoint's time is rounded, so each serves the times strictly beyond it.
        owners = np.searchsorted(sense * self._checkpoint_times[1:], sense * ordered)
        states = np.empty((times.size, len(self._checkpoints[0].state_names)))
        for owner, first, count in zip(*np.unique(owners, return_index=True, return_counts=True)):
            part = slice(first, first + count)
            core = self._checkpoints[owner]._core.copy()
            states[order[part]] = sample_through_events(core, ordered[part])
        return states.T.reshape(states.shape[1], *times.shape)
