"""Each member's Lyapunov exponent and MEGNO, and maps of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_row, as_vector
from ._errors import InputError
from ._ffi import ffi, lib
from ._grid import cell_centres
from ._inputs import as_seconds
from ._jobs import Job, Options, private, run
from ._members import Members, Vary, at_rest
from ._system import System

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")


class Indicators(NamedTuple):
    """How fast a small displacement of each member's start grew."""

    exponent: Array
    """The largest finite-time Lyapunov exponent, 1/s."""
    megno: Array
    """The mean MEGNO: about 2 or less on a regular orbit, and ever more on a chaotic one."""


def _measure(system: Any, members: Any, duration: float, pairs: Array, statuses: Any) -> Any:
    found = ffi.from_buffer("dp_indicators[]", pairs)
    return lib.dp_ensemble_indicators(system, members, duration, found, statuses)


def _run(
    system: System,
    duration: float,
    members: Members,
    present: Callable[[Array, Array], T],
    options: Options,
) -> T:
    pairs = np.empty((*members.shape, 2))
    job = Job(_measure, (as_seconds("duration", duration),), "indicators")
    return run(job, system, members, [pairs], present(pairs[..., 0], pairs[..., 1]), options)


def indicators(
    system: System,
    duration: float,
    starts: ArrayLike | None = None,
    *,
    vary: Vary = None,
    start_time: float | None = None,
    **options: Unpack[Options],
) -> Indicators:
    """Each member's exponent and MEGNO over `duration`. Both together cost as much as one."""
    system = private(system)
    members = Members(system, starts, vary, start_time=start_time)
    return _run(system, duration, members, Indicators, options)


def lyapunov(
    system: System,
    duration: float,
    starts: ArrayLike | None = None,
    *,
    vary: Vary = None,
    start_time: float | None = None,
    **options: Unpack[Options],
) -> Array:
    """Each member's largest finite-time Lyapunov exponent over `duration`, 1/s."""
    system = private(system)
    members = Members(system, starts, vary, start_time=start_time)
    return _run(system, duration, members, lambda exponent, _: exponent, options)


@dataclass(frozen=True)
class ChaosMap:
    """`exponent[j, i]` and `megno[j, i]` are at the values `x[i]` and `y[j]` of `names`."""

    names: tuple[str, str]
    x: Array
    y: Array
    duration: float
    exponent: Array
    megno: Array


def chaos_map(
    system: System,
    duration: float,
    size: int | tuple[int, int] = 256,
    *,
    window: Mapping[str, tuple[float, float]] | None = None,
    start: ArrayLike | None = None,
    start_time: float = 0.0,
    **options: Unpack[Options],
) -> ChaosMap:
    """`indicators` at the centres of `size` (width, height) cells.

    `window` gives the ranges of any two names that `vary` takes: by default, a full turn of theta1
    and of theta2. `start` supplies the other states: by default, all is at rest at 0.
    """
    if window is None:
        window = dict.fromkeys(("theta1", "theta2"), (-math.pi, math.pi))
    if not isinstance(window, Mapping) or len(window) != 2:
        raise InputError(f"window = {window!r}: must map two names to a (low, high) each")
    across, up = window
    (left, right), (bottom, top) = (as_vector(name, window[name], 2) for name in window)
    x, y = cell_centres(size, (left, right), (bottom, top))
    system, duration = private(system), as_seconds("duration", duration)
    vary = {across: x, up: y[:, np.newaxis]}
    start = at_rest(system) if start is None else as_row("start", start, system.state_names)
    members = Members(system, start, vary, start_time=start_time)

    def present(exponent: Array, megno: Array) -> ChaosMap:
        return ChaosMap((across, up), x, y, duration, exponent, megno)

    return _run(system, duration, members, present, options)
