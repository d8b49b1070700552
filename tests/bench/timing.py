"""Timing, and the tables that report it."""

import math
import time
from collections.abc import Callable, Iterable, Sequence


class Stopwatch:
    """Keeps the least time of some work: the run that the machine disturbed least."""

    def __init__(
        self, work: Callable[[], object], prepare: Callable[[], object] = lambda: None
    ) -> None:
        self.work, self.prepare, self.seconds = work, prepare, math.inf

    def run(self) -> None:
        self.prepare()
        start = time.perf_counter()
        self.work()
        self.seconds = min(self.seconds, time.perf_counter() - start)


def in_turn(watches: Sequence[Stopwatch], rounds: int) -> list[float]:
    """The least seconds of each. They take turns, so that a slow spell hits them all alike."""
    for _ in range(rounds):
        for watch in watches:
            watch.run()
    return [watch.seconds for watch in watches]


def least_time(
    work: Callable[[], object], repeats: int, prepare: Callable[[], object] = lambda: None
) -> float:
    return in_turn([Stopwatch(work, prepare)], repeats)[0]


def duration_text(seconds: float) -> str:
    scale, unit = next(
        (pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")) if seconds >= pair[0]),
        (1e-9, "ns"),
    )
    return f"{float(f'{seconds / scale:.3g}'):g} {unit}"


def ratio_text(peer: float, ours: float) -> str:
    ratio = peer / ours
    return f"**{ratio:.2f}×**" if ratio < 10 else f"**{ratio:.0f}×**"  # noqa: RUF001


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
