"""What happens during a long call: progress reports and cancellation."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, TypeAlias

from ._inputs import as_flag

Progress: TypeAlias = bool | Callable[[float], object]


class Reporter:
    """Passes the fraction done to the user's function, or to a bar on standard error."""

    def __init__(self, progress: Progress) -> None:
        self._function = progress if callable(progress) else None
        self._bar: Any = None
        if self._function is None and as_flag("progress", progress):
            from tqdm.auto import tqdm

            self._bar = tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")

    def __call__(self, fraction: float) -> None:
        fraction = min(max(fraction, 0.0), 1.0)
        if self._function is not None:
            self._function(fraction)
        elif self._bar is not None:
            self._bar.update(fraction - self._bar.n)

    def __enter__(self) -> Reporter:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()


class Monitor:
    """Whom a handle's long calls report to. A call with no `progress` still lets Ctrl-C in."""

    __slots__ = ("_reporter",)

    def __init__(self) -> None:
        self._reporter: Reporter | None = None

    def report(self, fraction: float) -> None:
        if self._reporter is not None:
            self._reporter(fraction)

    def watch(self, progress: Progress, call: Callable[..., int], *arguments: Any) -> int:
        """Makes a long call, which gives a status."""
        if progress is False:
            return call(*arguments)
        with Reporter(progress) as reporter:
            self._reporter = reporter
            try:
                status = call(*arguments)
            finally:
                self._reporter = None
            if status == 0:
                reporter(1.0)
        return status


class _Worker(threading.local):
    """Ctrl-C reaches the main thread alone, which then sets this event for its workers."""

    cancelled: threading.Event | None = None


worker = _Worker()


def stop_if_cancelled() -> None:
    if worker.cancelled is not None and worker.cancelled.is_set():
        raise CancelledError
