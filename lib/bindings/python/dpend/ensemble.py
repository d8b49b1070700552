"""Many pendulums at once: across vector lanes, cores and machines, always with the same bits.

Each member is a copy of `system`, at `start_time`, with its own start and parameters:

- `starts` has shape (..., 4), at time 0. By default it is the system's state, at the system's time.
  With a cart or a formula's states, the number of `state_names` stands for 4 in every shape.
- `vary` maps names of parameters, or of states such as "theta1", to arrays.

These broadcast against each other, and the result has their shape. `Options` says where it runs.
If some members fail or spend the budget, a `MemberError` carries the results of the rest.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_times, c_states, doubles, output
from ._crowd import CrowdFrame, carry, crowd
from ._ffi import lib
from ._grid import cell_centres
from ._indicators import ChaosMap, Indicators, chaos_map, indicators, lyapunov
from ._inputs import as_number, as_seconds
from ._jobs import Job, Options, private, run, unpack
from ._members import SMALL, Batch, Members, Vary, at_rest, confined
from ._parallel import on_cluster, on_threads, thread_count
from ._progress import Reporter, stop_if_cancelled
from ._rollouts import Gradient, Linearisation, gradient, linearise, rollout, sensitivities
from ._sections import Bifurcation, Sections, bifurcation, section, stroboscopic
from ._system import System, core_of, links_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Bifurcation",
    "ChaosMap",
    "CrowdFrame",
    "FlipMap",
    "Gradient",
    "Indicators",
    "Linearisation",
    "Options",
    "Sections",
    "advance",
    "bifurcation",
    "can_flip",
    "carry",
    "chaos_map",
    "confine",
    "crowd",
    "first_flip",
    "flip_map",
    "gradient",
    "indicators",
    "linearise",
    "lyapunov",
    "rollout",
    "sample",
    "section",
    "sensitivities",
    "stroboscopic",
    "sweep",
]

# Pickles and help then use the public names.
for _record in Bifurcation, ChaosMap, Gradient, Indicators, Linearisation, Sections:
    _record.__module__ = __name__


def _advance(system: Any, members: Any, duration: float, ends: Array, statuses: Any) -> Any:
    return lib.dp_ensemble_advance(system, members, duration, c_states(ends), statuses)


def _sample(system: Any, members: Any, times: Array, samples: Array, statuses: Any) -> Any:
    when = len(times), doubles(times)
    return lib.dp_ensemble_sample(system, members, *when, c_states(samples), statuses)


def _first_flip(system: Any, members: Any, duration: float, times: Array, statuses: Any) -> Any:
    return lib.dp_ensemble_first_flip(system, members, duration, doubles(times), statuses)


def advance(
    system: System,
    duration: float,
    starts: ArrayLike | None = None,
    *,
    vary: Vary = None,
    start_time: float | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Array:
    """Each member's state after `duration`, with shape (..., 4). `out` may be `starts`."""
    system = private(system)
    members = Members(system, starts, vary, out, start_time=start_time)
    job = Job(_advance, (as_seconds("duration", duration),), "duration")
    ends = output(out, (*members.shape, members.width))
    return run(job, system, members, [ends], ends, options)


def sample(
    system: System,
    times: ArrayLike,
    starts: ArrayLike | None = None,
    *,
    vary: Vary = None,
    start_time: float | None = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Array:
    """Each member's states at `times`, leading away from the start: shape (..., len(times), 4)."""
    system, times = private(system), as_times("times", times).copy()
    members = Members(system, starts, vary, out, start_time=start_time)
    samples = output(out, (*members.shape, len(times), members.width))
    return run(Job(_sample, (times,), "times"), system, members, [samples], samples, options)


def first_flip(
    system: System,
    duration: float,
    starts: ArrayLike | None = None,
    *,
    vary: Vary = None,
    start_time: float | None = None,
    **options: Unpack[Options],
) -> Array:
    """The time at which either link first passes the upright: infinity if not within `duration`."""
    system = private(system)
    members = Members(system, starts, vary, start_time=start_time)
    job = Job(_first_flip, (as_seconds("duration", duration),), "duration")
    times = np.empty(members.shape)
    return run(job, system, members, [times], times, options)


def confine(
    system: System, starts: ArrayLike, *, vary: Vary = None, rounding: float = math.inf
) -> Array:
    """Each start, moved onto any stop that it is past by at most `rounding` times its angles."""
    return confined(private(system), starts, vary, as_number("rounding", rounding))


def can_flip(system: System, state: ArrayLike) -> bool:
    """False if `state` lacks the energy ever to bring a link upright."""
    return bool(core_of(system).get(lib.dp_can_flip, "int32_t *", links_of(system, "state", state)))


@dataclass(frozen=True)
class FlipMap:
    """`times[j, i]` is how long rest at (`theta1[i]`, `theta2[j]`) takes to flip, or infinity."""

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
    start_time: float = 0.0,
    **options: Unpack[Options],
) -> FlipMap:
    """`first_flip` from rest, at the centres of `size` (width, height) cells over these ranges."""
    across, up = cell_centres(size, theta1, theta2)
    vary = {"theta1": across, "theta2": up[:, np.newaxis]}
    rest = at_rest(private(system))
    times = first_flip(system, duration, rest, vary=vary, start_time=start_time, **options)
    return FlipMap(
        across, up, times - as_seconds("start_time", start_time), as_seconds("duration", duration)
    )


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
    vary: Vary = None,
    start_time: float | None = None,
    **options: Unpack[Options],
) -> Any:
    """`function(member)` for every member, in nested lists of the members' shape.

    Each call gets a system of its own, on any thread. The first exception ends the sweep.
    """
    system = System._around(core_of(system).copy())
    members = Members(system, starts, vary, start_time=start_time)
    threads, client, progress = unpack(system, **options)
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
