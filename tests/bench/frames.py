"""What a game pays: single steps and 60 Hz frames, against RK4 loops that call libm."""

from functools import partial
from typing import Any

import numpy as np

from native import DEFAULT_START, Array, System, c, check
from timing import duration_text, least_time, ratio_text, table

FRAME = 1 / 60
COUNT = 10_000
REPEATS = 200


def loop_step(loop: Any, dt: float, starts: Array) -> float:
    y = np.empty_like(starts)
    run = partial(loop, dt, COUNT // len(y), len(y), y.ctypes.data)
    return least_time(run, REPEATS, partial(np.copyto, y, starts)) / COUNT


def row(work: str, seconds: float, dt: float, starts: Array) -> list[str]:
    peers = [loop_step(loop, dt, starts) for loop in (c.bench_textbook, c.bench_tutorial)]
    cells = [f"{duration_text(peer)}: {ratio_text(peer, seconds)}" for peer in peers]
    return [work, duration_text(seconds), *cells]


def scattered_starts() -> Array:
    """Twenty seconds scatter a crowd over the default pendulum's whole range of motion."""
    starts = DEFAULT_START + np.outer(np.arange(COUNT), [1e-5, 0, 0, 0])
    System(1e-8).advance_all(starts, 20, starts)
    return starts


def against_rk4_loops() -> str:
    rk4, precise, crowd = System(method="rk4"), System(), System(1e-8)
    restart = partial(precise.start, DEFAULT_START)
    step = least_time(
        lambda: check(c.bench_steps(rk4.handle, COUNT)), REPEATS, partial(rk4.start, DEFAULT_START)
    )
    frame = least_time(lambda: check(c.bench_frames(precise.handle, COUNT, None)), REPEATS, restart)

    starts = scattered_starts()
    crowd_frame = least_time(partial(crowd.advance_all, starts, FRAME, starts.copy()), REPEATS)

    costs = np.empty((5, COUNT))
    for run in costs:
        restart()
        check(c.bench_frames(precise.handle, COUNT, run.ctypes.data))

    one = DEFAULT_START[np.newaxis]
    rows = [
        row("one `rk4` step by `dp_step`", step / COUNT, 1e-3, one),
        row("one frame at full precision, mean", frame / COUNT, 1e-3, one),
        row("one frame of 10,000 pendulums at 1e-8, each", crowd_frame / COUNT, FRAME, starts),
    ]
    return (
        table(["work", "dpend", "a textbook RK4 step", "a tutorial RK4 step"], rows)
        + f"\n\nThe worst of {COUNT:,} frames takes {duration_text(costs.min(axis=0).max())}. "
        + f"A handle takes {c.bench_handle_bytes():,} bytes."
    )
