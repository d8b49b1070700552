"""Many pendulums at once: across vector lanes, cores and machines, always with the same bits.

Each member is a copy of `system`, at time 0, with its own start and parameters:

- `starts` has shape (..., 4). By default it is the system's state.
- `vary` maps names of parameters, or "theta1", "theta2", "omega1" and "omega2", to arrays.

These broadcast against each other, and the result has their shape. `Options` says where it runs.
If some members fail or spend the budget, a `MemberError` carries the results of the rest.
"""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_state, as_times, doubles, output
from ._errors import InputError, MemberError, Status, failure, pending, status_text, take_cause
from ._ffi import ffi, lib
from ._inputs import as_seconds
from ._members import SMALL, Batch, Members
from ._parallel import on_cluster, on_threads, thread_count
from ._progress import Progress, Reporter, stop_if_cancelled
from ._system import System, core_of

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack

__all__ = [
    "FlipMap",
    "Options",
    "advance",
    "can_flip",
    "first_flip",
    "flip_map",
    "sample",
    "sweep",
]

_Vary: TypeAlias = Mapping[str, ArrayLike] | None

_CALLS = {
    "advance": lib.dp_ensemble_advance,
    "sample": lib.dp_ensemble_sample,
    "first_flip": lib.dp_ensemble_first_flip,
}
_END_AT_FIRST_REPORT = ffi.cast("void *", 1)
_GRAIN = 16  # Members that fill the widest vector unit twice.
_NUMBERS_PER_TASK = 2**22


class Options(TypedDict, total=False):
    """The keywords that every call here takes."""

    workers: int | None
    """How many threads. By default, one a core; but 1 if the system has Python callbacks."""
    client: Client | None
    """A Dask client, to run on its cluster instead."""
    progress: Progress
    """True for a bar, or a function that receives the fraction done."""


def _unpack(
    system: System, workers: int | None = None, client: Any = None, progress: Progress = False
) -> tuple[int | None, Any, Progress]:
    if workers is not None and client is not None:
        raise InputError("give workers or client, not both")
    if workers is None:
        return 1 if system._core.calls_python else None, client, progress
    return thread_count(workers), client, progress


def _private(system: System) -> System:
    """A copy that threads may read at once, with the user's budget in force."""
    core = core_of(system).copy()
    core.allow(core.budget)
    if core.listener is not None:
        core.set_listener(None)
    return System._around(core)


def _compute(
    kind: str,
    system: System,
    batch: Batch,
    when: Any,
    results: Array,
    statuses: Any,
    briefly: bool = False,
) -> tuple[int, str]:
    """The status and the cause of any failure. `briefly` ends it after some milliseconds."""
    members, _alive = batch.struct()
    members.progress = lib.on_progress
    if briefly:
        members.user = _END_AT_FIRST_REPORT
    times = (len(when), doubles(when)) if kind == "sample" else (when,)
    status = _CALLS[kind](
        system._core.pointer,
        members,
        *times,
        ffi.from_buffer("double[]" if kind == "first_flip" else "dp_state[]", results),
        ffi.from_buffer("dp_status[]", statuses),
    )
    if status >= 0 and pending.exception is None:
        return status, ""
    cause = take_cause(status)
    if pending.exception is None and status in (Status.MEMBER, Status.CALLBACK):
        return status, cause
    raise failure(status, f"{'times' if kind == 'sample' else 'duration'}: {cause}")


def _remote(kind: str, system: System, batch: Batch, when: Any, row: tuple[int, ...]) -> Any:
    count = len(batch.starts)
    results, statuses = np.empty((count, *row)), np.zeros(count, np.int32)
    return results, statuses, _compute(kind, _private(system), batch, when, results, statuses)[1]


def _run(
    kind: str,
    system: System,
    members: Members,
    when: Any,
    row: tuple[int, ...],
    out: Array | None,
    options: Options,
) -> Array:
    """`system` is a private copy, which this uses up."""
    threads, client, progress = _unpack(system, **options)
    count, results = members.count, output(out, (*members.shape, *row))
    rows, statuses = results.reshape(count, *row), np.zeros(count, np.int32)
    causes: dict[int, str] = {}

    # Starting threads costs more than many a small job, so that begins here, in one call.
    done = 0
    may_share = threads != 1 and count > _GRAIN
    may_repeat = not system._core.calls_python
    if 0 < count <= SMALL and client is None and not progress and (may_repeat or not may_share):
        batch = members.batch(slice(0, count))
        status, cause = _compute(kind, system, batch, when, rows, statuses, briefly=may_share)
        if status == lib.DP_OK:
            system._core.recycle()
            return results
        done = int(np.argmax(statuses != 0)) if status == Status.CALLBACK else count
        causes[0] = cause

    def work(part: slice) -> None:
        batch = members.batch(part)
        causes[part.start] = _compute(kind, system, batch, when, rows[part], statuses[part])[1]

    def task_for(part: slice) -> Callable[[], Any]:
        return functools.partial(_remote, kind, system, members.batch(part), when, row)

    def store(part: slice, computed: Any) -> None:
        rows[part], statuses[part], causes[part.start] = computed

    with Reporter(progress) as report:
        if client is None:
            on_threads(work, count, _GRAIN, SMALL, thread_count(threads), report, done)
        else:
            largest = _NUMBERS_PER_TASK // max(math.prod(row), 256)
            on_cluster(task_for, store, count, _GRAIN, largest, client, report)
    if statuses.any():
        raise _member_error(statuses.reshape(members.shape), causes, results)
    return results


def _member_error(statuses: Any, causes: dict[int, str], results: Array) -> MemberError:
    """`causes` has the library's message for each slice, by its first member."""
    failed = np.flatnonzero(statuses)
    member, cause = int(failed[0]), status_text(statuses.flat[failed[0]])
    for start in sorted(causes):
        if named := re.fullmatch(r"member (\d+): (.+)", causes[start]):
            member, cause = start + int(named[1]), named[2]
            break
    index = [int(each) for each in np.unravel_index(member, statuses.shape or (1,))]
    which = "the first" if member == failed[0] else "one"
    error = MemberError(
        f"{len(failed)} of {statuses.size} members did not finish; {which} is {index}: {cause}",
        Status.MEMBER if statuses.min() < 0 else Status.BUDGET_SPENT,
    )
    error.partial, error.statuses = results, statuses
    return error


def advance(
    system: System,
    duration: float,
    starts: ArrayLike | None = None,
    *,
    vary: _Vary = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Array:
    """Each member's state after `duration`, with shape (..., 4). `out` may be `starts`."""
    system = _private(system)
    members = Members(system, starts, vary, out)
    return _run("advance", system, members, as_seconds("duration", duration), (4,), out, options)


def sample(
    system: System,
    times: ArrayLike,
    starts: ArrayLike | None = None,
    *,
    vary: _Vary = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Array:
    """Each member's states at `times`, which lead away from 0, with shape (..., len(times), 4)."""
    system, times = _private(system), as_times("times", times).copy()
    members = Members(system, starts, vary, out)
    return _run("sample", system, members, times, (len(times), 4), out, options)


def first_flip(
    system: System,
    duration: float,
    starts: ArrayLike | None = None,
    *,
    vary: _Vary = None,
    **options: Unpack[Options],
) -> Array:
    """The time at which either link first passes the upright: infinity if not within `duration`."""
    system = _private(system)
    members = Members(system, starts, vary)
    return _run("first_flip", system, members, as_seconds("duration", duration), (), None, options)


def can_flip(system: System, state: ArrayLike) -> bool:
    """False if `state` lacks the energy ever to bring a link upright."""
    return bool(core_of(system).get(lib.dp_can_flip, "int32_t *", as_state("state", state)))


@dataclass(frozen=True)
class FlipMap:
    """`times[j, i]` is the first flip from rest at (`theta1[i]`, `theta2[j]`), or infinity."""

    theta1: Array
    theta2: Array
    times: Array
    duration: float


def flip_map(
    system: System,
    duration: float,
    size: int | tuple[int, int] = 256,
    *,
    theta1: tuple[float, float] = (-math.pi, math.pi),
    theta2: tuple[float, float] = (-math.pi, math.pi),
    **options: Unpack[Options],
) -> FlipMap:
    """`first_flip` from rest, at the centres of `size` (width, height) cells over these ranges."""
    width, height = np.broadcast_to(size, 2)
    if min(width, height) < 1 or width % 1 or height % 1:
        raise InputError(f"size = {size}: must be a whole number of at least 1")
    across, up = (
        (low + high) / 2 + (np.arange(cells) - (cells - 1) / 2) * ((high - low) / cells)
        for (low, high), cells in ((theta1, width), (theta2, height))
    )
    vary = {"theta1": across, "theta2": up[:, np.newaxis]}
    times = first_flip(system, duration, np.zeros(4), vary=vary, **options)
    return FlipMap(across, up, times, as_seconds("duration", duration))


def _apply(function: Callable[[System], Any], system: System, batch: Batch) -> list[Any]:
    results = []
    for row in range(len(batch.starts)):
        stop_if_cancelled()
        results.append(function(batch.member(system, row)))
    return results


def sweep(
    system: System,
    function: Callable[[System], Any],
    starts: ArrayLike | None = None,
    *,
    vary: _Vary = None,
    **options: Unpack[Options],
) -> Any:
    """`function(member)` for every member, in nested lists of the members' shape.

    Each call gets a system of its own, on any thread. The first exception ends the sweep.
    """
    system = System._around(core_of(system).copy())
    members = Members(system, starts, vary)
    threads, client, progress = _unpack(system, **options)
    results = np.empty(members.count, dtype=object)

    def task_for(part: slice) -> Callable[[], list[Any]]:
        return functools.partial(_apply, function, system, members.batch(part))

    def store(part: slice, computed: list[Any]) -> None:
        for index, result in enumerate(computed, part.start):
            results[index] = result

    def work(part: slice) -> None:
        store(part, task_for(part)())

    with Reporter(progress) as report:
        if client is None:
            on_threads(work, members.count, 1, SMALL, thread_count(threads), report)
        else:
            on_cluster(task_for, store, members.count, 1, SMALL, client, report)
    return results.reshape(members.shape).tolist()
