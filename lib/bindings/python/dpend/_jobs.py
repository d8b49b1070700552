"""Running one of the library's ensemble calls over all members: here, on threads or on Dask."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, TypeVar

import numpy as np

from ._arrays import Array
from ._errors import (
    Cause,
    InputError,
    MemberError,
    Status,
    failure,
    pending,
    status_text,
    take_cause,
)
from ._ffi import ffi, lib
from ._members import SMALL, Batch, Members
from ._parallel import on_cluster, on_threads, thread_count
from ._progress import Progress, Reporter
from ._system import System, core_of

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

_END_AT_FIRST_REPORT = ffi.cast("void *", 1)
_GRAIN = 16  # Members that fill the widest vector unit twice.
_NUMBERS_PER_TASK = 2**22


class Options(TypedDict, total=False):
    """The keywords that every ensemble call takes."""

    workers: int | None
    """How many threads. By default, one a core; but 1 if the system has Python callbacks."""
    client: Client | None
    """A Dask client, to run on its cluster instead."""
    progress: Progress
    """True for a bar, or a function that receives the fraction done."""


class Job(NamedTuple):
    """A C call. Dask pickles it, so it holds no C data."""

    call: Callable[..., int]
    """Takes the dp_system, the dp_members, `arguments`, the batch's extras, each output array and
    the dp_status array."""
    arguments: tuple[Any, ...]
    subject: str
    """What a message begins with if the call is refused."""


def unpack(
    system: System, workers: int | None = None, client: Any = None, progress: Progress = False
) -> tuple[int | None, Any, Progress]:
    if workers is None:
        return 1 if client is None and system._core.calls_python else None, client, progress
    if client is not None:
        raise InputError("give workers or client, not both")
    return thread_count(workers), client, progress


def private(system: System) -> System:
    """A copy that threads may read at once."""
    core = core_of(system).copy()
    if core.listener is not None:
        core.set_listener(None)
    return System._around(core)


def _compute(
    job: Job,
    system: System,
    batch: Batch,
    outputs: Sequence[Array],
    statuses: Any,
    briefly: bool = False,
) -> tuple[int, Cause | None]:
    """The status and the cause of any failure. `briefly` ends it after some milliseconds."""
    members, _alive = batch.struct()
    members.progress = lib.on_progress
    if briefly:
        members.user = _END_AT_FIRST_REPORT
    codes = ffi.from_buffer("dp_status[]", statuses)
    status = system._core.invoke(job.call, members, *job.arguments, *batch.extras, *outputs, codes)
    if status >= 0 and pending.exception is None:
        return status, None
    cause = take_cause(status)
    if pending.exception is None and status in (Status.MEMBER, Status.CALLBACK):
        return status, cause
    raise failure(status, cause, job.subject)


def _remote(job: Job, system: System, batch: Batch, shapes: list[tuple[int, ...]]) -> Any:
    count = len(batch.starts)
    outputs, statuses = [np.empty((count, *row)) for row in shapes], np.zeros(count, np.int32)
    return outputs, statuses, _compute(job, private(system), batch, outputs, statuses)[1]


def run(
    job: Job,
    system: System,
    members: Members,
    outputs: Sequence[Array],
    result: T,
    options: Options,
) -> T:
    """Fills `outputs`, whose shapes begin with the members'. Returns `result`, which shows them.

    `system` is a private copy, which this uses up.
    """
    threads, client, progress = unpack(system, **options)
    count = members.count
    statuses = np.zeros(count, np.int32)
    causes: dict[int, Cause | None] = {}

    # Starting threads costs more than many a small job, so that begins here, in one call.
    done = 0
    may_share = threads != 1 and count > _GRAIN
    at_once = not (may_share and system._core.calls_python)
    if 0 < count <= SMALL and client is None and not progress and at_once:
        batch = members.batch(slice(0, count))
        status, cause = _compute(job, system, batch, outputs, statuses, may_share)
        if status == lib.DP_OK:
            system._core.recycle()
            return result
        done = int(np.argmax(statuses != 0)) if status == Status.CALLBACK else count
        causes[0] = cause

    rows = [each.reshape(count, *each.shape[len(members.shape) :]) for each in outputs]
    with Reporter(progress) as report:
        if client is None:
            work = functools.partial(_compute_part, job, system, members, rows, statuses, causes)
            on_threads(work, count, _GRAIN, SMALL, thread_count(threads), report, done)
        else:
            _share_with_cluster(job, system, members, rows, statuses, causes, client, report)
    if statuses.any():
        raise _member_error(statuses.reshape(members.shape), causes, result)
    return result


def _compute_part(
    job: Job,
    system: System,
    members: Members,
    rows: list[Array],
    statuses: Any,
    causes: dict[int, Cause | None],
    part: slice,
) -> None:
    outputs = [each[part] for each in rows]
    causes[part.start] = _compute(job, system, members.batch(part), outputs, statuses[part])[1]


def _share_with_cluster(
    job: Job,
    system: System,
    members: Members,
    rows: list[Array],
    statuses: Any,
    causes: dict[int, Cause | None],
    client: Client,
    report: Reporter,
) -> None:
    shapes = [each.shape[1:] for each in rows]

    def task_for(part: slice) -> Callable[[], Any]:
        return functools.partial(_remote, job, system, members.batch(part), shapes)

    def store(part: slice, computed: Any) -> None:
        outputs, statuses[part], causes[part.start] = computed
        for each, values in zip(rows, outputs):
            each[part] = values

    largest = _NUMBERS_PER_TASK // max(sum(map(math.prod, shapes)), 256)
    on_cluster(task_for, store, members.count, _GRAIN, largest, client, report)


def _member_error(statuses: Any, causes: dict[int, Cause | None], result: Any) -> MemberError:
    """`causes` has the library's record for each slice, by its first member."""
    failed = np.flatnonzero(statuses)
    member, cause = int(failed[0]), Cause(status_text(statuses.flat[failed[0]]))
    for start, named in sorted(causes.items()):
        if named is not None and named.member is not None:
            member, cause = start + named.member, named
            break
    reason = cause.text.removeprefix(f"member {cause.member}: ")  # That counts within its slice.
    index = [int(each) for each in np.unravel_index(member, statuses.shape or (1,))]
    which = "the first" if member == failed[0] else "one"
    error = MemberError(
        f"{len(failed)} of {statuses.size} members did not finish; {which} is {index}: {reason}",
        Status.MEMBER if statuses.min() < 0 else Status.BUDGET_SPENT,
    )
    error._blame(cause._replace(member=member))
    error.partial, error.statuses = result, statuses
    return error
