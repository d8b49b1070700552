"""What `solve` collects on its way: rows of states, and hits of events."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _stepping
from ._arrays import Array, as_times
from ._core import Core
from ._dense_output import sample_through_events
from ._errors import InputError, Status
from ._events import ContactHit, Event, Hit, hits_to_stop
from ._ffi import ffi, lib

_COARSE_CLOCK = 2.0**20
"""From this time on, a double is over 1e-10 s from the next."""


class ChosenTimes:
    """Records the state at each time of `t_eval`."""

    def __init__(self, core: Core, t_eval: ArrayLike, start: float, end: float) -> None:
        self._core, self._end = core, end
        self._times = times = as_times("t_eval", t_eval).copy()
        if len(times):
            first, last = times.item(0), times.item(-1)
            if not (start <= first <= last <= end or start >= first >= last >= end):
                raise InputError(
                    f"t_eval runs from {first} to {last}: it must lie within "
                    f"t_span = ({start}, {end}), in the same order"
                )
        self._states = np.empty((len(times), len(core.names)))
        self._sampler = _stepping.Sampler(core, times, self._states)

    def piece(self) -> int:
        if self._sampler.done:
            return self._core.call(lib.dp_advance_to, self._end)
        status = self._sampler.piece()
        more = status == Status.OK and self._times.item(-1) != self._end
        return Status.BUDGET_SPENT if more else status

    def rows(self) -> tuple[Array, Array]:
        return self._times[: self._sampler.filled], self._states[: self._sampler.filled]


class EachStep:
    """Records the state after each piece, which is one step long."""

    def __init__(self, core: Core, end: float) -> None:
        self._core, self._end = core, end
        self._t, self._state = ffi.new("double *"), ffi.new("double[]", len(core.names))
        self._state_bytes = ffi.buffer(self._state)
        self._times, self._states = array("d"), bytearray()
        self._record(Status.OK)

    def _record(self, status: int) -> None:
        pointer = self._core.pointer
        lib.dp_get_time(pointer, self._t)
        lib.dp_get_row(pointer, lib.DP_LAGRANGIAN, len(self._state), self._state)
        t, between_steps = self._t[0], status == lib.DP_BUDGET_SPENT
        if self._times and self._times[-1] == t:
            # Several steps can end within one tick of a large clock.
            if not between_steps and len(self._times) > 1:
                self._states[-len(self._state_bytes) :] = self._state_bytes
            return
        self._times.append(t)
        if between_steps and abs(t) >= _COARSE_CLOCK:
            # The step ended between two doubles, and the row must hold the state at its own time.
            self._states += sample_through_events(self._core.copy(), np.array([t])).tobytes()
        else:
            self._states += self._state_bytes

    def piece(self) -> int:
        status = self._core.call(lib.dp_advance_to, self._end)
        self._record(status)
        return status

    def rows(self) -> tuple[Array, Array]:
        return np.frombuffer(self._times), np.frombuffer(self._states).reshape(-1, len(self._state))


class EventRecorder:
    """Adds solve's events to a handle, and collects their hits."""

    def __init__(self, core: Core, events: Sequence[Event], args: tuple[Any, ...]) -> None:
        self._listener, self._columns = core.listener, 1 + len(core.names)
        self._hits: dict[int, array[float]] = {}
        self.contacts: list[ContactHit] = []
        self._left: dict[int, int] = {}
        self._unfinished = self._finished = False
        for event in events:
            hits = hits_to_stop(event)
            event_id = core.add_event(event, stop=hits > 0, args=args)
            self._hits[event_id], self._left[event_id] = array("d"), hits
        core.set_listener(self._record)

    def _record(self, hit: Hit) -> None:
        if hit.event in self._hits:
            self._hits[hit.event].extend((hit.t, *hit.state))
            if isinstance(hit, ContactHit):
                self.contacts.append(hit)
            if self._left[hit.event] > 0:
                self._left[hit.event] -= 1
                self._unfinished |= self._left[hit.event] > 0
                self._finished |= self._left[hit.event] == 0
        elif self._listener is not None:
            self._listener(hit)

    def around(self, piece: _stepping.Piece) -> _stepping.Piece:
        """Goes on past a terminal event that has more hits to wait for."""

        def counting_piece() -> int:
            self._unfinished = False
            status = piece()
            if status == Status.STOPPED_AT_EVENT and self._unfinished and not self._finished:
                return Status.BUDGET_SPENT
            return status

        return counting_piece

    def results(self) -> tuple[list[Array], list[Array]]:
        tables = [np.frombuffer(hits).reshape(-1, self._columns) for hits in self._hits.values()]
        return [table[:, 0].copy() for table in tables], [table[:, 1:].copy() for table in tables]

    def detach(self, core: Core) -> None:
        for event_id in self._hits:
            core.remove_event(event_id)
        core.set_listener(self._listener)
