"""A crowd's frame by dp_ensemble_carry, against a handle each and against an RK4 loop."""

import time
from ctypes import c_void_p
from functools import partial

import numpy as np

from frames import COUNT, FRAME, REPEATS, loop_steps, scattered_starts
from native import DEFAULT_TOLERANCE, Array, System, c, check
from timing import Stopwatch, duration_text, in_turn, ratio_text, table

MEMBERS, FRAMES = 1000, 180
# The same as in handles.c.
JOINT = (("spring2", 3.0), ("min2", -0.5), ("max2", 0.5), ("restitution", 0.8))


def pivot_speeds() -> Array:
    """Along x, in each frame. Every member runs to and fro at its own pace."""
    top, pace = np.random.default_rng(1).uniform([1, 2], [3, 5], (MEMBERS, 2)).T
    return np.asarray(top * np.sin(np.outer(FRAME * np.arange(1, FRAMES + 1), pace)))


def with_handles(tolerance: float) -> tuple[float, Array]:
    """Seconds a frame, and where the tips end."""
    accelerations = np.diff(pivot_speeds(), axis=0, prepend=0) / FRAME
    handles, points = (c_void_p * MEMBERS)(), np.empty((MEMBERS, 16))
    check(c.bench_handles_create(MEMBERS, tolerance, handles))
    start = time.perf_counter()
    for frame, pushes in enumerate(accelerations, 1):
        check(
            c.bench_handles_frame(
                MEMBERS, handles, frame * FRAME, pushes.ctypes.data, points.ctypes.data
            )
        )
    seconds = time.perf_counter() - start
    c.bench_handles_destroy(MEMBERS, handles)
    return seconds / FRAMES, points[:, 4:6]


def with_crowd(tolerance: float) -> tuple[float, Array]:
    system = System(tolerance, parameters=JOINT)
    moves = pivot_speeds()[..., np.newaxis] * [FRAME, 0]
    crowd, points = np.zeros((MEMBERS, 6)), np.empty((MEMBERS, 4))
    start = time.perf_counter()
    for move in moves:
        system.carry_all(crowd, FRAME, move, points)
    return (time.perf_counter() - start) / FRAMES, points[:, 2:]


def against_handles() -> str:
    rows = []
    for tolerance in (1e-8, DEFAULT_TOLERANCE):
        (mine, tips), (peer, peer_tips) = (
            min((run(tolerance) for _ in range(3)), key=lambda result: result[0])
            for run in (with_crowd, with_handles)
        )
        # The handles' pivots accelerate evenly where the crowd's jolt, so the two differ a little.
        gap = np.median(np.hypot(*(tips - peer_tips).T))
        rows.append(
            [
                f"{tolerance:g}",
                duration_text(mine),
                duration_text(peer),
                ratio_text(peer, mine),
                f"{gap:.2g} m",
            ]
        )
    header = [f"a frame of {MEMBERS:,} flails, at tolerance", "a crowd", "a handle each", "ratio"]
    return table([*header, "median gap between their tips after 3 s"], rows)


def against_rk4_loop() -> str:
    system, starts = System(1e-8), scattered_starts()
    first, crowd = np.hstack([starts, np.zeros((COUNT, 2))]), np.empty((COUNT, 6))
    moves = np.random.default_rng(1).uniform(-FRAME, FRAME, (COUNT, 2))
    loop, rows = loop_steps(c.bench_textbook, FRAME, starts), []
    for work, extras in {
        "plain": (None, None),
        "with moves and points": (moves, np.empty((COUNT, 4))),
    }.items():
        run = partial(system.carry_all, crowd, FRAME, *extras)
        watches = [Stopwatch(run, partial(np.copyto, crowd, first)), loop]
        mine, peer = (seconds / COUNT for seconds in in_turn(watches, REPEATS))
        rows.append([work, duration_text(mine), duration_text(peer), ratio_text(peer, mine)])
    return table(
        [
            f"a frame of {COUNT:,} members at 1e-8, each",
            "dpend",
            "a plain textbook RK4 step",
            "ratio",
        ],
        rows,
    )
