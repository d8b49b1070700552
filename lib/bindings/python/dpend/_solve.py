"""One run from start to end, in the manner of scipy.integrate.solve_ivp."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _stepping
from ._arrays import Array, as_array, as_row
from ._core import Core
from ._errors import Error, InputError, IntegrationError, Status
from ._events import Event, hits_to_stop
from ._ffi import lib
from ._inputs import as_flag, as_seconds
from ._integrator import Integrator
from ._progress import Progress
from ._recorders import ChosenTimes, EachStep, EventRecorder
from ._settings import read, write, write_all
from ._solution import Solution
from ._system import System, core_of

_STEPS_PER_CHECKPOINT = 64
_TIGHTEST_TOLERANCE, _LOOSEST_TOLERANCE = 2.2e-16, 1e-3
_LAST_TIME = 1e60
"""The latest time that the library takes. It stands for infinity."""


def solve(
    system: System,
    t_span: Sequence[float] | Array,
    y0: ArrayLike | None = None,
    method: str | Integrator | None = None,
    t_eval: ArrayLike | None = None,
    dense_output: bool = False,
    events: Event | Iterable[Event] | None = None,
    vectorized: bool = False,
    args: Iterable[Any] | None = None,
    *,
    rtol: ArrayLike | None = None,
    atol: ArrayLike | None = None,
    first_step: float | None = None,
    progress: Progress = False,
    **settings: Any,
) -> Solution:
    """Runs a copy of `system` over `t_span` = (start, end), forward or backward.

    Args:
        t_span: The end may be infinite if one of `events` is terminal.
        y0: The start, with a number for each of `state_names`. By default, the system's state.
        method: One of `METHODS` or an `Integrator`. By default, the system's.
        t_eval: The times to report, in order. By default, the start and the end of each step.
        dense_output: Whether `Solution.sol` can give the state at other times later.
        events: Any number of `Flip`, `Crossing`, `Contact` and `event(t, y)`.
        vectorized: Has no effect, since the right-hand side is built in.
        args: Further arguments for the functions in `events`.
        rtol: Means `tol`, but is brought into its range. Of an array, the least counts.
        atol: Tightens `tol` to its least positive value.
        first_step: The longest that the first step may be.
        progress: True for a bar, or a function that receives the fraction done.
        settings: Any of `System`'s, for this run alone, such as `formula` or `max_step`.

    A failure raises an `Error`, whose `partial` is the solution up to there.
    """
    core = core_of(system).copy()
    event_list = [] if events is None else [*events] if isinstance(events, Iterable) else [events]
    start, end = _span(t_span, event_list)
    is_endless, end = math.isinf(end), math.copysign(_LAST_TIME, end) if math.isinf(end) else end
    dense_output = as_flag("dense_output", dense_output)
    if start != core.time():
        _override(settings, "t", "t_span", start)
    elif "t" in settings:
        raise TypeError("give t_span or t, not both")
    if y0 is not None:
        _override(settings, "state", "y0", y0)
    if method is not None:
        settings["method"] = method
    if rtol is not None:
        _override(settings, "tol", "rtol", _tolerance(_least("rtol", rtol)))
    if settings:
        write_all(core, settings)
    if y0 is not None and core.names[4:]:
        as_row("y0", y0, core.names)
    for name, tolerances in ("rtol", rtol), ("atol", atol):
        if tolerances is not None and np.shape(tolerances) not in ((), (len(core.names),)):
            raise InputError(f"{name} = {tolerances!r}: must be one number, or one for each state")
    if atol is not None and (least := _least("atol", atol, skip_zeros=True)) < read(core, "tol"):
        write(core, "tol", _tolerance(least))

    output = EachStep(core, end) if t_eval is None else ChosenTimes(core, t_eval, start, end)
    event_args = () if args is None else _event_args(args, event_list)
    hits = None if events is None else EventRecorder(core, event_list, event_args)
    opening = None if first_step is None else _FirstStep(core, first_step)
    checkpoints = [core.copy()] if dense_output else []
    evaluations = core.count(lib.DP_COUNT_EVALUATIONS)
    steps = _STEPS_PER_CHECKPOINT if dense_output else _stepping.STEPS_PER_PIECE
    next_checkpoint = core.count(lib.DP_COUNT_STEPS) + steps if dense_output else 0

    def piece() -> int:
        nonlocal next_checkpoint, opening
        if opening is not None:
            core.allow(1)
        status = output.piece()
        if opening is not None and opening.is_taken():
            opening.lift()
            opening, next_checkpoint = None, 0
        if dense_output and (taken := core.count(lib.DP_COUNT_STEPS)) >= next_checkpoint:
            checkpoints.append(core.copy())
            next_checkpoint = taken + steps
        return status

    def finish(status: Status) -> Solution:
        if opening is not None:
            opening.lift()
        nfev = core.count(lib.DP_COUNT_EVALUATIONS) - evaluations
        solution = Solution(System._around(core), *output.rows(), status, nfev)
        solution._checkpoints = [System._around(each) for each in checkpoints]
        if hits is not None:
            solution.t_events, solution.y_events = hits.results()
            solution.contacts = hits.contacts
            for each in [core, *checkpoints]:
                hits.detach(each)
        return solution

    try:
        most = 1 if t_eval is None else steps
        status = _stepping.run(core, hits.around(piece) if hits else piece, end, progress, most)
        if is_endless and status == Status.OK:
            message = "t_span is infinite, but the pendulum came to rest before a terminal event"
            raise IntegrationError(message, Status.TOO_MANY_STEPS)
    except Error as error:
        if error.partial is None and error.status != Status.ARGUMENT:
            error.partial = finish(error.status)
        raise
    return finish(status)


def _span(t_span: Sequence[float] | Array, events: list[Event]) -> tuple[float, float]:
    try:
        start, end = (
            t if type(t) in (int, float) else as_array("t_span", t, is_time=True).item()
            for t in t_span
        )
    except (TypeError, ValueError) as error:
        message = f"t_span must be (start, end); output times go in t_eval ({error})"
        raise InputError(message) from None
    if not math.isfinite(start) or math.isnan(end):
        raise InputError(f"t_span = ({start}, {end}): must be finite")
    if math.isinf(end) and not any(map(hits_to_stop, events)):
        raise InputError(
            f"t_span = ({start}, {end}): must be finite, unless one of events is terminal"
        )
    return float(start), float(end)


def _override(settings: dict[str, Any], name: str, source: str, value: Any) -> None:
    if name in settings:
        raise TypeError(f"give {source} or {name}, not both")
    settings[name] = value


def _least(name: str, tolerances: ArrayLike, skip_zeros: bool = False) -> float:
    values = as_array(name, tolerances)
    if not (values >= 0).all():
        raise InputError(f"{name} = {tolerances!r}: must be numbers that are not negative")
    return float(values.min(where=values > 0 if skip_zeros else True, initial=math.inf))


def _tolerance(wanted: float) -> float:
    return min(max(wanted, _TIGHTEST_TOLERANCE), _LOOSEST_TOLERANCE)


def _event_args(args: Iterable[Any], events: list[Event]) -> tuple[Any, ...]:
    if not isinstance(args, Iterable):
        raise TypeError(f"args must be a tuple; for one argument, write args=({args!r},)")
    given = tuple(args)
    if given and not any(map(callable, events)):
        message = "args has no effect: it goes to event functions alone, and not to the system"
        warnings.warn(message, stacklevel=3)
    return given


class _FirstStep:
    """Lowers `max_step` for the start of a run."""

    def __init__(self, core: Core, first_step: float) -> None:
        self._length = as_seconds("first_step", first_step)
        if not self._length > 0:
            raise InputError(f"first_step = {first_step}: must be positive")
        self._core, self._max_step = core, read(core, "max_step")
        self._start, self._steps = core.time(), core.count(lib.DP_COUNT_STEPS)
        write(core, "max_step", min(self._length, self._max_step))

    def is_taken(self) -> bool:
        """A step counts once it begins, and may end short of the length allowed."""
        moved = abs(self._core.time() - self._start)
        return moved >= self._length or self._core.count(lib.DP_COUNT_STEPS) > self._steps + 1

    def lift(self) -> None:
        write(self._core, "max_step", self._max_step)
