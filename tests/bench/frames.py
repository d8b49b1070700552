"""What a game pays: single steps and 60 Hz frames, against RK4 loops that call libm."""

from functools import partial
from typing import Any

import numpy as np

from native import DEFAULT_START, Array, System, c, check
from timing import Stopwatch, duration_text, in_turn, ratio_text, table

FRAME = 1 / 60
COUNT = 10_000
REPEATS = 1000


def loop_steps(loop: Any, dt: float, starts: Array) -> Stopwatch:
    y = np.empty_like(starts)
    run = partial(loop, dt, COUNT // len(y), len(y), y.ctypes.data)
    return Stopwatch(run, partial(np.copyto, y, starts))


def row(work: str, mine: Stopwatch, dt: float, starts: Array) -> list[str]:
    loops = [loop_steps(loop, dt, starts) for loop in (c.bench_textbook, c.bench_tutorial)]
    seconds, *peers = in_turn([mine, *loops], REPEATS)
    cells = [f"{duration_text(peer / COUNT)}: {ratio_text(peer, seconds)}" for peer in peers]
    return [work, duration_text(seconds / COUNT), *cells]


def scattered_starts() -> Array:
    """Twenty seconds scatter a crowd over the default pendulum's whole range of motion."""
    starts = DEFAULT_START + np.outer(np.arange(COUNT), [1e-5, 0, 0, 0])
    System(1e-8).advance_all(starts, 20, starts)
    return starts


def against_rk4_loops() -> str:
    rk4, precise, crowd = System(method="rk4"), System(), System(1e-8)
    restart = partial(precise.start, DEFAULT_START)
    step = Stopwatch(
        lambda: check(c.bench_steps(rk4.handle, COUNT)), partial(rk4.start, DEFAULT_START)
    )
    frame = Stopwatch(lambda: check(c.bench_frames(precise.handle, COUNT, None)), restart)

    starts = scattered_starts()
    crowd_frame = Stopwatch(partial(crowd.advance_all, starts, FRAME, starts.copy()))

    costs = np.empty((5, COUNT))
    for run in costs:
        restart()
        check(c.bench_frames(precise.handle, COUNT, run.ctypes.data))

    one = DEFAULT_START[np.newaxis]
    rows = [
        row("one `rk4` step by `dp_step`", step, 1e-3, one),
        row("one frame at full precision, mean", frame, 1e-3, one),
        row("one frame of 10,000 pendulums at 1e-8, each", crowd_frame, FRAME, starts),
    ]
    return (
        table(["work", "dpend", "a textbook RK4 step", "a tutorial RK4 step"], rows)
        + f"\n\nThe worst of {COUNT:,} frames takes {duration_text(costs.min(axis=0).max())}. "
        + f"A handle takes {c.bench_handle_bytes():,} bytes."
    )
