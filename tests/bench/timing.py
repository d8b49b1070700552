"""Timing, and the tables that report it."""

import math
import time
from collections.abc import Callable, Iterable, Sequence


def least_time(
    work: Callable[[], object], repeats: int, prepare: Callable[[], object] = lambda: None
) -> float:
    """Seconds. The least of several runs is the one that the machine disturbed least."""
    best = math.inf
    for _ in range(repeats):
        prepare()
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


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
