"""A run in pieces, between which `solve` records its rows. The bits do not change."""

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
    try:
        return _spend_budget(core, piece, steps)
    finally:
        core.allow(core.budget)


def _spend_budget(core: Core, piece: Piece, steps: int) -> Status:
    left = core.budget
    last = left + core.count(lib.DP_COUNT_STEPS) if left < math.inf else left
    while True:
        core.allow(min(steps, left))
        status = piece()
        if left < math.inf:
            left = last - core.count(lib.DP_COUNT_STEPS)
        if status != lib.DP_BUDGET_SPENT or left <= 0:
            return Status(status)
        stop_if_cancelled()


class Sampler:
    """Fills `states` with the state at each of `times`, a piece at a time."""

    __slots__ = ("_core", "_count", "_states", "_times", "_window", "filled")

    def __init__(self, core: Core, times: Array, states: Array) -> None:
        self._core = core
        self._times, self._states = doubles(times), doubles(states)
        self._count = self._window = len(times)  # The first call refuses any bad time.
        self.filled = 0

    @property
    def done(self) -> bool:
        return self.filled == self._count

    def piece(self) -> int:
        first, stored = self.filled, ffi.new("size_t *")
        count, self._window = min(self._window, self._count - first), _TIMES_PER_PIECE
        width = len(self._core.names)
        arrays = self._times + first, width, self._states + first * width
        try:
            status = self._core.call(lib.dp_sample_rows, count, *arrays, stored)
        finally:
            self.filled += stored[0]
        return Status.BUDGET_SPENT if status == Status.OK and not self.done else status
