"""C calls that can be neither cancelled nor resumed, made so that Ctrl-C need not wait for them."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from ._core import Core
from ._progress import Progress, Reporter, stop_if_cancelled

_SECONDS_PER_REPORT = 0.1


def read_patiently(
    source: Core,
    function: Any,
    *arguments: Any,
    subject: str,
    progress: Progress = False,
    fraction_done: Callable[[], float] = lambda: 0.0,
) -> int:
    """`Handle.read` on a copy, by a thread that is left to finish if the caller is interrupted."""
    core, outcome = source.copy(), Future[int]()
    core.allow(core.budget)

    def work() -> None:
        try:
            outcome.set_result(core.read(function, *arguments, subject=subject))
        except BaseException as error:
            outcome.set_exception(error)

    with Reporter(progress) as report:
        if core.calls_python:  # Callbacks stay on the caller's thread, and let Ctrl-C in.
            work()
        else:
            threading.Thread(target=work, name="dpend-search", daemon=True).start()
        while not wait([outcome], _SECONDS_PER_REPORT).done:
            report(fraction_done())
            stop_if_cancelled()
        status = outcome.result()
        report(1.0)
    return status
