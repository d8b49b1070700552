"""Long calls, cut into pieces so that Ctrl-C and progress get a turn. The bits do not change."""

from __future__ import annotations

import math
from collections.abc import Callable

from ._arrays import Array, doubles
from ._core import Core
from ._errors import Status
from ._ffi import ffi, lib
from ._progress import Progress, Reporter, stop_if_cancelled

STEPS_PER_PIECE = 10_000
"""Steps in one C call: some milliseconds of work."""

_TIMES_PER_PIECE = 65_536
"""Output times in one C call, which checks them all."""

Piece = Callable[[], int]

_STATUSES = {status.value: status for status in Status}  # Faster than calling the enum.


def run(
    core: Core, piece: Piece, end: float, progress: Progress, steps: int = STEPS_PER_PIECE
) -> Status:
    """Repeats `piece`, a call that leads to the time `end`, within the user's budget."""
    if not progress:
        return _repeat(core, piece, steps)
    start = core.time()
    with Reporter(progress) as report:

        def piece_with_report() -> int:
            status = piece()
            done = status == Status.OK or end == start
            report(1.0 if done else (core.time() - start) / (end - start))
            return status

        return _repeat(core, piece_with_report, steps)


def _repeat(core: Core, piece: Piece, steps: int) -> Status:
    left = core.budget
    last = left + core.count(lib.DP_COUNT_STEPS) if left < math.inf else left
    while True:
        core.allow(min(steps, left))
        status = piece()
        if left < math.inf:
            left = last - core.count(lib.DP_COUNT_STEPS)
        if status != lib.DP_BUDGET_SPENT or left <= 0:
            return _STATUSES[status]
        stop_if_cancelled()


def advance_to(core: Core, t: float, progress: Progress) -> Status:
    return run(core, lambda: core.call(lib.dp_advance_to, t), t, progress)


def resume(core: Core) -> Status:
    return _repeat(core, lambda: core.call(lib.dp_resume), STEPS_PER_PIECE)


def advance_by(
    core: Core, duration: float, progress: Progress, move: tuple[float, float] | None = None
) -> Status:
    """`move` is the displacement of a carried pivot."""
    started = False

    def piece() -> int:
        nonlocal started
        if started:
            return core.call(lib.dp_resume)
        started = True
        if move is not None:
            return core.call(lib.dp_carry, *move, duration)
        return core.call(lib.dp_advance_by, duration)

    return run(core, piece, core.time() + duration if progress else math.nan, progress)


class Sampler:
    """Fills `states` with the state at each of `times`, a piece at a time."""

    __slots__ = ("_core", "_count", "_states", "_times", "_window", "filled")

    def __init__(self, core: Core, times: Array, states: Array) -> None:
        self._core = core
        self._times, self._states = doubles(times), ffi.from_buffer("dp_state[]", states)
        self._count = self._window = len(times)  # The first call refuses any bad time.
        self.filled = 0

    @property
    def done(self) -> bool:
        return self.filled == self._count

    def piece(self) -> int:
        first, stored = self.filled, ffi.new("size_t *")
        count, self._window = min(self._window, self._count - first), _TIMES_PER_PIECE
        try:
            status = self._core.call(
                lib.dp_sample, count, self._times + first, self._states + first, stored
            )
        finally:
            self.filled += stored[0]
        return Status.BUDGET_SPENT if status == Status.OK and not self.done else status
