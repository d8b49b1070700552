"""How an ensemble scales with its size and with cores, and how near it comes to the CPU's peak."""

import multiprocessing
import resource
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from native import DEFAULT_START, Array, System, c, check
from timing import duration_text, least_time, table

MEMBERS = 10_000
NOISE = 0.3
FRESH_PROCESS = multiprocessing.get_context("spawn")


def crowd(members: int) -> Array:
    starts = np.tile(DEFAULT_START, (members, 1))
    starts[:, 0] += np.linspace(0, 0.2, members)
    return starts


def time_and_memory(members: int, duration: float) -> tuple[float, int]:
    """Seconds, and the growth of the peak resident memory in kB. No members means a spectrum."""
    system, starts = System(), crowd(max(members, 1))
    ends = starts.copy()
    work: Callable[[], object] = partial(system.advance_all, starts, duration, ends)
    if members == 0:
        work = partial(system.largest_exponent, duration)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return least_time(work, 2), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before


def growth() -> str:
    rows = []
    for members, duration in (
        (MEMBERS, 10),
        (10 * MEMBERS, 10),
        (MEMBERS, 100),
        (0, 2e3),
        (0, 2e4),
    ):
        with FRESH_PROCESS.Pool(1) as pool:
            seconds, memory = pool.apply(time_and_memory, (members, duration))
        work = f"{members:,} members" if members else "a Lyapunov spectrum"
        each = duration_text(seconds / max(members, 1) / duration)
        rows.append([f"{work} for {duration:,.0f} s", duration_text(seconds), each, f"{memory} kB"])
    return table(["work", "time", "a pendulum-second", "growth of peak memory"], rows)


def two_workers(make: Callable[..., Any], system: System, starts: Array, ends: Array) -> float:
    halves = zip(np.split(starts, 2), np.split(ends, 2), strict=True)
    workers = [make(target=system.advance_all, args=(mine, 10, out)) for mine, out in halves]
    start = time.perf_counter()
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    return time.perf_counter() - start


def threads() -> str:
    starts = crowd(2 * MEMBERS)
    run = partial(two_workers, system=System(), starts=starts, ends=starts.copy())
    kinds = (threading.Thread, multiprocessing.get_context("fork").Process)
    threaded, separate = np.min([[run(kind) for kind in kinds] for _ in range(6)], axis=0)
    share = separate / threaded
    verdict = "as fast as" if abs(share - 1) < NOISE else f"{share:.2f} times as fast as"
    return (
        f"Two threads that share one system are {verdict} two independent processes. "
        f"Differences below {NOISE:.0%} are noise."
    )


def operations_in_a_step(order: int) -> int:
    """Multiplications and additions, counted from the kernel's source."""
    full_orders = sum(18 * n + 45 for n in range(1, order))
    unused = 8 * order
    last_order, dense_output, three_sincos, the_rest = 4 * order + 18, 8 * order, 3 * 49, 110
    return full_orders - unused + last_order + dense_output + three_sincos + the_rest


def share_of_peak() -> str:
    rounds, default_order = 100_000, 22
    peak = 56 * rounds / least_time(partial(c.bench_peak, rounds, 1), 200)
    system, starts = System(), crowd(256)
    if system.instruction_set() == "avx512":  # The peak is measured on vectors of four.
        check(c.dp_set_instruction_set(system.handle, b"avx2"))

    def one_by_one() -> None:
        for start in starts:
            system.start(start)
            check(c.dp_advance_to(system.handle, 100))

    one_by_one()
    operations = system.steps() * operations_in_a_step(default_order)
    together = partial(system.advance_all, starts, 100, starts.copy())
    single, ensemble = (operations / least_time(work, 5) for work in (one_by_one, together))
    return (
        f"One core peaks at {peak / 1e9:.1f} billion separate multiplications and additions a "
        f"second on vectors of four. The ensemble kernel then reaches **{ensemble / peak:.0%}** "
        f"of that, and the kernel for one trajectory {single / peak:.0%}."
    )
