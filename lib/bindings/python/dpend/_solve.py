"""One run from start to end, in the manner of scipy.integrate.solve_ivp."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _stepping
from ._arrays import Array, as_times
from ._core import Core, target
from ._errors import Error, InputError, Status
from ._events import Event, Hit, hits_to_stop
from ._ffi import ffi, lib
from ._integrator import Integrator
from ._progress import Progress
from ._settings import write_all
from ._solution import Solution
from ._system import System, core_of

_STEPS_PER_CHECKPOINT = 64

_NOT_NEEDED = {
    "atol": "the error bound is relative to the size of the motion; give tol alone",
    "max_step": "crossings of an angle are never missed; for event functions, see event_resolution",
    "first_step": "the methods choose it; for a fixed-step method, give dt",
    "args": "bind an event's arguments with functools.partial",
}


def solve(
    system: System,
    t_span: Sequence[float] | Array,
    y0: ArrayLike | None = None,
    method: str | Integrator | None = None,
    t_eval: ArrayLike | None = None,
    dense_output: bool = False,
    events: Event | Iterable[Event] | None = None,
    *,
    progress: Progress = False,
    **settings: Any,
) -> Solution:
    """Runs a copy of `system` over `t_span` = (start, end), forward or backward.

    Args:
        y0: The start (theta1, theta2, omega1, omega2). By default, the system's state.
        method: One of `METHODS` or an `Integrator`. By default, the system's.
        t_eval: The times to report, in order. By default, the start and the end of each step.
        dense_output: Whether `Solution.sol` can give the state at other times later.
        events: Any number of `Flip`, `Crossing` and `event(t, y)`, as in `System.add_event`.
        progress: True for a bar, or a function that receives the fraction done.
        settings: Any of `System`'s, for this run alone. `rtol` means `tol`.

    A failure raises an `Error`, whose `partial` is the solution up to there.
    """
    core = core_of(system).copy()
    start, end = _span(t_span)
    if start != core.time():
        _override(settings, "t", "t_span", start)
    elif "t" in settings:
        raise TypeError("give t_span or t, not both")
    if y0 is not None:
        _override(settings, "state", "y0", y0)
    if method is not None:
        settings["method"] = method
    if settings:
        _apply(core, settings)

    output = _EachStep(core, end) if t_eval is None else _ChosenTimes(core, t_eval, start, end)
    watch = None if events is None else _Watch(core, events)
    checkpoints = [core.copy()] if dense_output else []
    evaluations = core.count(lib.DP_COUNT_EVALUATIONS)
    steps = _STEPS_PER_CHECKPOINT if dense_output else _stepping.PIECE
    next_checkpoint = core.count(lib.DP_COUNT_STEPS) + steps if dense_output else 0

    def piece() -> int:
        nonlocal next_checkpoint
        status = output.piece()
        if dense_output and (taken := core.count(lib.DP_COUNT_STEPS)) >= next_checkpoint:
            checkpoints.append(core.copy())
            next_checkpoint = taken + steps
        return status

    def finish(status: Status) -> Solution:
        nfev = core.count(lib.DP_COUNT_EVALUATIONS) - evaluations
        solution = Solution(System._around(core), *output.rows(), status, nfev)
        solution._checkpoints = [System._around(each) for each in checkpoints]
        if watch is not None:
            solution.t_events, solution.y_events = watch.results()
            for each in [core, *checkpoints]:
                watch.detach(each)
        return solution

    try:
        most = 1 if t_eval is None else steps
        status = _stepping.run(core, watch.around(piece) if watch else piece, end, progress, most)
    except Error as error:
        if error.partial is None and error.status != Status.ARGUMENT:
            error.partial = finish(error.status)
        raise
    return finish(status)


def _span(t_span: Sequence[float] | Array) -> tuple[float, float]:
    try:
        start, end = map(float, t_span)
    except (TypeError, ValueError):
        raise InputError("t_span must be (start, end); output times go in t_eval") from None
    if not (math.isfinite(start) and math.isfinite(end)):
        raise InputError(f"t_span = ({start}, {end}): must be finite")
    return start, end


def _override(settings: dict[str, Any], name: str, source: str, value: Any) -> None:
    if name in settings:
        raise TypeError(f"give {source} or {name}, not both")
    settings[name] = value


def _apply(core: Core, settings: dict[str, Any]) -> None:
    for name in settings.keys() & _NOT_NEEDED.keys():
        raise TypeError(f"solve has no {name}: {_NOT_NEEDED[name]}")
    if "rtol" in settings:
        _override(settings, "tol", "rtol", settings.pop("rtol"))
    write_all(core, settings)


class _ChosenTimes:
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
        self._states = np.empty((len(times), 4))
        self._sampler = _stepping.Sampler(core, times, self._states)

    def piece(self) -> int:
        if self._sampler.done:
            return self._core.call(lib.dp_advance_to, self._end)
        status = self._sampler.piece()
        more = status == Status.OK and self._times.item(-1) != self._end
        return Status.BUDGET_SPENT if more else status

    def rows(self) -> tuple[Array, Array]:
        return self._times[: self._sampler.filled], self._states[: self._sampler.filled]


class _EachStep:
    """Records the state after each piece, which is one step long."""

    def __init__(self, core: Core, end: float) -> None:
        self._core, self._end = core, end
        self._t, self._state = ffi.new("double *"), ffi.new("dp_state *")
        self._state_bytes = ffi.buffer(self._state)
        self._times, self._states = array("d"), bytearray()
        self._record()

    def _record(self) -> None:
        pointer = self._core.pointer
        lib.dp_get_time(pointer, self._t)
        lib.dp_get_state(pointer, self._state)
        if not self._times or self._times[-1] != self._t[0]:
            self._times.append(self._t[0])
            self._states += self._state_bytes

    def piece(self) -> int:
        status = self._core.call(lib.dp_advance_to, self._end)
        self._record()
        return status

    def rows(self) -> tuple[Array, Array]:
        return np.frombuffer(self._times), np.frombuffer(self._states).reshape(-1, 4)


class _Watch:
    """Adds solve's events to a handle, and collects their hits."""

    def __init__(self, core: Core, events: Event | Iterable[Event]) -> None:
        self._listener = target(core.listener)
        self._hits: dict[int, array[float]] = {}
        self._left: dict[int, int] = {}
        self._unfinished = self._finished = False
        for event in events if isinstance(events, Iterable) else [events]:
            hits = hits_to_stop(event)
            event_id = core.add_event(event, stop=hits > 0)
            self._hits[event_id], self._left[event_id] = array("d"), hits
        core.set_listener(self._hear)

    def _hear(self, hit: Hit) -> None:
        if hit.event in self._hits:
            self._hits[hit.event].extend((hit.t, *hit.state))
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
        tables = [np.frombuffer(hits).reshape(-1, 5) for hits in self._hits.values()]
        return [table[:, 0].copy() for table in tables], [table[:, 1:].copy() for table in tables]

    def detach(self, core: Core) -> None:
        for event_id in self._hits:
            core.remove_event(event_id)
        core.set_listener(self._listener)
