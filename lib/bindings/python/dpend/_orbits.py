"""Periodic orbits, and their families."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, as_vector, copy_of
from ._errors import Error, InputError, IntegrationError, Status
from ._ffi import ffi, lib
from ._inputs import as_count, as_number, as_seconds
from ._progress import Progress
from ._settings import suggestion
from ._system import System, core_of, links_of
from ._values import State, state_from

_DEFAULT_STEPS = 50


@dataclass(frozen=True, eq=False)
class Orbit:
    """A periodic orbit."""

    state: State
    """A point on it, at the system's time."""
    period: float
    energy: float
    """The total at that point."""
    turns: tuple[int, int]
    """The whole turns that each link makes in a period."""
    monodromy: Array
    """The transition matrix over a period, in angles and rates."""
    multipliers: NDArray[np.complex128]
    """Its eigenvalues, largest first."""
    stable: bool
    """Whether no multiplier lies outside the unit circle."""


def _orbit_from(struct: Any) -> Orbit:
    return Orbit(
        state_from(struct.state),
        struct.period,
        struct.energy,
        (int(struct.turns[0]), int(struct.turns[1])),
        copy_of(struct.monodromy).reshape(4, 4),
        copy_of(struct.multipliers).view(np.complex128),
        bool(struct.stable),
    )


def periodic_orbit(
    system: System,
    guess: ArrayLike,
    period: float,
    energy: float | None = None,
    *,
    turns: tuple[int, int] | None = None,
) -> Orbit:
    """The periodic orbit near the state `guess`, or else `NoSolutionError`.

    Under a drive, `period` is exact: the drive's, or a multiple of it. Otherwise it is a guess too.
    A system that conserves energy gives the orbit at `energy`, by default the guess's. `turns` are
    by default those of the guess's own motion.
    """
    orbit = ffi.new("dp_orbit *")
    core_of(system).analyse(
        lib.dp_find_orbit,
        links_of(system, "guess", guess),
        as_seconds("period", period),
        math.nan if energy is None else as_number("energy", energy),
        ffi.NULL if turns is None else as_vector("turns", turns, 2),
        orbit,
        subject="periodic_orbit",
    )
    return _orbit_from(orbit)


@dataclass(frozen=True, eq=False)
class Family:
    """`orbits[i]` is the orbit at `values[i]` of `by`. The values turn back at a fold."""

    by: str
    values: Array
    orbits: list[Orbit]
    bifurcations: list[int]
    """The indices of the orbits at which the stability changes."""


def _origin(system: System, orbit: Orbit, by: str) -> tuple[int, float]:
    """The id of what is followed, and its value at the start."""
    ids = core_of(system).parameter_ids()
    if by == "energy":
        if by in ids:
            raise InputError("by = 'energy' could mean the formula's parameter too; rename that")
        return lib.DP_BY_ENERGY, orbit.energy
    if by not in ids:
        hint = suggestion(str(by), ["energy", *ids])
        raise InputError(f"by = {by!r}: must be 'energy' or a parameter{hint}")
    return ids[by], system.parameters[by]


def follow_orbit(
    system: System,
    orbit: Orbit,
    by: str,
    limit: float,
    *,
    step: float | None = None,
    most: int = 5000,
    progress: Progress = False,
) -> Family:
    """The family of `orbit`, round any folds, until "energy" or the parameter `by` reaches `limit`.

    Orbits lie at most about `step` apart in it: by default, a fiftieth of the way. A family that
    ends sooner raises `NoSolutionError`, and one of over `most` orbits `IntegrationError`. Their
    `partial` is the family so far.
    """
    if not isinstance(orbit, Orbit):
        raise TypeError(f"orbit must be a result of periodic_orbit, not {orbit!r}")
    (by_id, origin), limit = _origin(system, orbit, by), as_number("limit", limit)
    way = limit - origin or 1.0
    step = abs(way) / _DEFAULT_STEPS if step is None else as_number("step", step)
    start = ffi.new("dp_orbit *", [list(orbit.state), orbit.period, orbit.energy, 0, orbit.turns])
    found, count = ffi.new("dp_orbit[]", as_count("most", most, least=1)), ffi.new("size_t *")

    def family() -> Family:
        structs = [found[index] for index in range(count[0])]
        marks = [index for index, each in enumerate(structs) if each.bifurcates]
        values = np.array([each.value for each in structs])
        return Family(by, values, list(map(_orbit_from, structs)), marks)

    try:
        status = core_of(system).analyse(
            lib.dp_follow_orbit,
            *(start, by_id, limit, step, len(found), found, count),
            subject="follow_orbit",
            progress=progress,
        )
        if status != Status.OK:
            message = f"most = {most} orbits lead only to {by} = {found[count[0] - 1].value:g}"
            raise IntegrationError(message, Status(status))
    except Error as error:
        error.partial = family()
        raise
    return family()
