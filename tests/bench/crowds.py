"""A crowd's frame by dp_ensemble_carry, against a handle each, an RK4 loop and Box2D."""

import time
from ctypes import c_double, c_void_p
from functools import partial

import numpy as np

from frames import COUNT, FRAME, REPEATS, loop_steps, scattered_starts
from native import DEFAULT_TOLERANCE, Array, System, c, check
from timing import Stopwatch, duration_text, in_turn, ratio_text, table

MEMBERS, FRAMES = 1000, 180
JOINT = (("spring2", 3.0), ("min2", -0.5), ("max2", 0.5), ("restitution", 0.8))


def pivot_moves() -> Array:
    """In each frame. Every member runs to and fro at its own pace."""
    top, pace = np.random.default_rng(1).uniform([1, 2], [3, 5], (MEMBERS, 2)).T
    speeds = top * np.sin(np.outer(FRAME * np.arange(1, FRAMES + 1), pace))
    return np.asarray(speeds[..., np.newaxis] * [FRAME, 0])


def with_handles(tolerance: float) -> tuple[float, Array]:
    """Seconds a frame, and where the tips end."""
    system, moves = System(tolerance, parameters=JOINT), pivot_moves()
    system.start(np.zeros(4))
    handles, points = (c_void_p * MEMBERS)(), np.empty((MEMBERS, 16))
    check(c.bench_handles_create(MEMBERS, system.handle, handles))
    start = time.perf_counter()
    for move in moves:
        check(c.bench_handles_frame(MEMBERS, handles, FRAME, move.ctypes.data, points.ctypes.data))
    seconds = time.perf_counter() - start
    c.bench_handles_destroy(MEMBERS, handles)
    return seconds / FRAMES, points[:, 4:6]


def with_crowd(tolerance: float) -> tuple[float, Array]:
    system, moves = System(tolerance, parameters=JOINT), pivot_moves()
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
    header = [
        f"a frame of {MEMBERS:,} flails, at tolerance",
        "a crowd",
        "`dp_carry` on a handle each",
        "ratio",
    ]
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


def against_box2d() -> str:
    """Each result is the mean frame's seconds, the worst sinking and the worst joint error."""
    rivals = {
        "`dp_carry_among` on a handle each": lambda found: check(c.bench_flails(0, found)),
        "`dp_ensemble_carry_among`": lambda found: check(c.bench_flails(1, found)),
        "Box2D 2.4, 8 and 3 iterations": partial(c.bench_box2d_flails, 8, 3),
        "Box2D 2.4, 6 and 2 iterations": partial(c.bench_box2d_flails, 6, 2),
    }
    results: dict[str, list[list[float]]] = {name: [] for name in rivals}
    for _ in range(15):
        for name, run in rivals.items():
            found = (c_double * 3)()
            run(found)
            results[name].append(list(found))
    best = {name: min(runs) for name, runs in results.items()}
    peer = min(seconds for name, (seconds, *_) in best.items() if name.startswith("Box2D"))
    rows = [
        [name, duration_text(seconds), ratio_text(peer, seconds), f"{sunk:.1g} m", f"{gap:.1g} m"]
        for name, (seconds, sunk, gap) in best.items()
    ]
    return table(["200 flails on a floor", "a frame", "ratio", "sinking", "joint error"], rows)
