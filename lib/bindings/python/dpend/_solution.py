"""The result of `solve`."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _stepping, _storage
from ._arrays import Array, as_array
from ._core import Core
from ._errors import InputError, Status, status_text
from ._system import System
from ._values import Energy, Momentum, Points


def sample_through_events(core: Core, times: Array) -> Array:
    """Samples a private handle, whatever its events and budget."""
    core.set_listener(None)
    core.budget = np.inf
    states = np.empty((len(times), 4))
    sampler = _stepping.Sampler(core, times, states)
    while not sampler.done:
        _stepping.run(core, sampler.piece, times[-1], progress=False)
    return states


class Solution:
    """A trajectory, with the fields of solve_ivp's result and more.

    Arrays with a name, such as `theta1` or `energy`, have one value for each time in `t`. Those
    that need the model are computed when first read.
    """

    t: Array
    states: Array
    """A row (theta1, theta2, omega1, omega2) for each time."""
    t_events: list[Array] | None
    """For each of solve's events, the times of its hits. None if it was given no events."""
    y_events: list[Array] | None
    """For each event, a row of state for each hit."""
    status: Status
    """0 at the end of the span, 1 at a terminal event, 2 if the budget was spent."""
    nfev: int
    """Evaluations of the derivative. A Taylor series counts as one."""

    def __init__(self, end: System, t: Array, states: Array, status: Status, nfev: int) -> None:
        self.t, self.states, self.status, self.nfev = t, states, status, nfev
        self.t_events = self.y_events = None
        self._end = end
        self._checkpoints: list[System] = []

    @property
    def success(self) -> bool:
        """Whether the run reached the end of the span or a terminal event."""
        return self.status in (Status.OK, Status.STOPPED_AT_EVENT)

    @property
    def message(self) -> str:
        return status_text(self.status)

    @property
    def system(self) -> System:
        """A new copy of the system where the run ended: to go on from, or to read the ledger."""
        return self._end.copy()

    @property
    def y(self) -> Array:
        """The states as solve_ivp lays them out, with shape (4, len(t))."""
        return self.states.T

    @property
    def theta1(self) -> Array:
        return self.states[:, 0]

    @property
    def theta2(self) -> Array:
        return self.states[:, 1]

    @property
    def omega1(self) -> Array:
        return self.states[:, 2]

    @property
    def omega2(self) -> Array:
        return self.states[:, 3]

    @cached_property
    def canonicals(self) -> Array:
        """A row (theta1, theta2, p1, p2) for each time."""
        return self._end.canonical_of(self.states)

    @property
    def p1(self) -> Array:
        return self.canonicals[:, 2]

    @property
    def p2(self) -> Array:
        return self.canonicals[:, 3]

    @cached_property
    def energy(self) -> Energy[Array]:
        return self._end.energy_of(self.states)

    @cached_property
    def momentum(self) -> Momentum[Array]:
        return self._end.momentum_of(self.states)

    @cached_property
    def points(self) -> Points[Array]:
        return self._end.points_of(self.states)

    def sol(self, t: ArrayLike) -> Array:
        """The state at any times within the run, with shape (4, ...). It needs `dense_output`."""
        if not self._checkpoints:
            raise InputError("sol needs a run with dense_output=True")
        times = as_array(t)
        start, end = self._checkpoints[0].t, self._end.t
        if not np.all((times >= min(start, end)) & (times <= max(start, end))):
            raise InputError(f"t must lie within the run, from {start} to {end}")
        sense = 1.0 if end >= start else -1.0
        order = np.argsort(sense * times, axis=None)
        ordered = times.reshape(-1)[order]
        # A checkpoint's time is rounded, so each serves the times strictly beyond it.
        owners = np.searchsorted(sense * self._checkpoint_times[1:], sense * ordered)
        states = np.empty((times.size, 4))
        for owner, first, count in zip(*np.unique(owners, return_index=True, return_counts=True)):
            part = slice(first, first + count)
            core = self._checkpoints[owner]._core.copy()
            states[order[part]] = sample_through_events(core, ordered[part])
        return states.T.reshape(4, *times.shape)

    @cached_property
    def _checkpoint_times(self) -> Array:
        return np.array([system.t for system in self._checkpoints])

    def __repr__(self) -> str:
        span = f" from {self.t[0]:g} to {self.t[-1]:g}" if len(self.t) else ""
        return f"<Solution at {len(self.t)} times{span}: {self.message}>"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "format": _storage.PICKLE_FORMAT,
            "system": self._end,
            "checkpoints": self._checkpoints,
            "status": int(self.status),
            **{name: getattr(self, name) for name in _STORED},
        }

    def __setstate__(self, stored: dict[str, Any]) -> None:
        _storage.check_format(stored)
        self._end, self._checkpoints = stored["system"], stored["checkpoints"]
        self.status = Status(stored["status"])
        vars(self).update({name: stored[name] for name in _STORED})


_STORED = ("t", "states", "t_events", "y_events", "nfev")
