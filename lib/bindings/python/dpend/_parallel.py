"""Sharing slices of a job among threads, or among the workers of a Dask cluster."""

from __future__ import annotations

import itertools
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any, TypeVar

from ._errors import InputError
from ._progress import Reporter, stop_if_cancelled, worker

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

_SLICES_PER_WORKER = 16  # Members differ in cost, and small slices even that out.
_SECONDS_PER_REPORT = 0.1


def thread_count(workers: int | None) -> int:
    if workers is None or workers == -1:
        allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
        return len(allowed) or os.cpu_count() or 1
    if workers < 1:
        raise InputError(f"workers = {workers}: must be at least 1, or None for all cores")
    return workers


def _slices(count: int, workers: int, grain: int, largest: int, start: int = 0) -> Iterator[slice]:
    size = min((count - start) // (_SLICES_PER_WORKER * workers), largest)
    size = max(size - size % grain, grain)
    return (slice(first, min(first + size, count)) for first in range(start, count, size))


def on_threads(
    work: Callable[[slice], None],
    count: int,
    grain: int,
    largest: int,
    threads: int,
    report: Reporter,
    start: int = 0,
) -> None:
    """Calls `work` on slices of range(start, count): multiples of `grain`, up to `largest`."""
    slices = _slices(count, threads, grain, largest, start)
    threads = min(threads, -((start - count) // grain))
    if threads <= 1:
        for part in slices:
            work(part)
            report(part.stop / count)
        return

    cancelled, lock, done = threading.Event(), threading.Lock(), start

    def drain() -> None:
        nonlocal done
        worker.cancelled, finished = cancelled, 0
        while not cancelled.is_set():
            with lock:
                done += finished
                part = next(slices, None)
            if part is None:
                return
            work(part)
            finished = part.stop - part.start

    with ThreadPoolExecutor(threads, thread_name_prefix="dpend") as pool:
        try:
            running = {pool.submit(drain) for _ in range(threads)}
            while running:
                ended, running = wait(running, _SECONDS_PER_REPORT, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                report(done / count)
                stop_if_cancelled()
        finally:
            cancelled.set()


def on_cluster(
    task_for: Callable[[slice], Callable[[], T]],
    store: Callable[[slice, T], None],
    count: int,
    grain: int,
    largest: int,
    client: Client,
    report: Reporter,
) -> None:
    """As `on_threads`. Each task carries all its input, so Dask can redo a lost worker's."""
    from distributed import as_completed

    threads = max(sum(client.nthreads().values()), 1)
    slices = _slices(count, threads, grain, largest)
    parts: dict[Any, slice] = {}
    queue = as_completed(loop=client.loop)

    def submit(how_many: int) -> None:
        for part in itertools.islice(slices, how_many):
            future = client.submit(task_for(part), pure=False)
            parts[future] = part
            queue.add(future)

    done = 0
    try:
        submit(_SLICES_PER_WORKER * threads)
        for future in queue:
            store(parts[future], future.result())
            part = parts.pop(future)
            done += part.stop - part.start
            report(done / count)
            submit(1)
    finally:
        if parts:
            client.cancel(list(parts))
