"""Sections of many orbits: at an angle, or once a period of a drive."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, c_states, doubles
from ._errors import InputError, MemberError
from ._events import Crossing, direction_of
from ._ffi import lib
from ._inputs import as_count, as_number, as_seconds
from ._jobs import Job, Options, private, run
from ._members import Members, Vary
from ._system import System

if TYPE_CHECKING:
    from typing_extensions import Unpack

_FIRST_ROOM = 1024
_MOST_POINTS = 10**8


@dataclass(frozen=True)
class Sections:
    """The points of each member, along the last axis of `t`. NaN follows a member's last."""

    t: Array
    states: Array
    """The state at each time, with unwrapped angles."""
    momenta: Array
    """(p1, p2) at each time."""


def _with_momenta(system: System, members: Members, t: Array, states: Array) -> Sections:
    """Each member's come from its own masses."""
    canonicals, found = np.full(states.shape, np.nan), np.isfinite(states[..., 0])
    batch = members.batch(slice(0, members.count))
    if all(each >= lib.DP_FORMULA_PARAMETER for each in batch.parameter_ids):
        canonicals[found] = system.canonical_of(states[found])
    else:
        for row, index in enumerate(np.ndindex(members.shape)):
            if (own := found[index]).any():
                canonicals[index][own] = batch.member(system, row).canonical_of(states[index][own])
    return Sections(t, states, canonicals[..., 2:4].copy())


def _cross(
    system: Any, members: Any, where: tuple[Any, ...], times: Array, states: Array, statuses: Any
) -> Any:
    outputs = times.shape[-1], doubles(times), c_states(states)
    return lib.dp_ensemble_section(system, members, *where, *outputs, statuses)


def _more_room(times: Array, start_time: float, duration: float) -> int:
    """Goes by the member that filled its row soonest."""
    room, used = times.shape[-1], float(np.nanmin(np.abs(times[..., -1] - start_time)))
    expected = room * abs(duration) / used if used > 0 else math.inf
    if expected * times[..., 0].size > _MOST_POINTS:
        raise InputError(
            f"duration = {duration}: a member crosses about {expected:.2g} times, too many to "
            "keep; shorten it, or give count"
        )
    return math.ceil(1.5 * expected)


def section(
    system: System,
    duration: float,
    starts: ArrayLike | None = None,
    *,
    link: int = 1,
    angle: float = 0.0,
    direction: int = 1,
    count: int | None = None,
    vary: Vary = None,
    start_time: float | None = None,
    **options: Unpack[Options],
) -> Sections:
    """Where each member meets `Crossing(link, angle, direction)` within `duration`.

    With `count`, a member ends at that many crossings. Without it all are kept, and the call begins
    again if there are more than it had room for.
    """
    model, duration = private(system), as_seconds("duration", duration)
    members = Members(model, starts, vary, start_time=start_time)
    where = link, as_number("angle", angle), direction_of(Crossing(link, angle, direction))
    job = Job(_cross, ((*where, duration),), "section")
    guess = int(min(_FIRST_ROOM, 16 + 2 * abs(duration)))
    room = guess if count is None else as_count("count", count, least=1)
    while True:
        t = np.empty((*members.shape, room))
        states = np.empty((*t.shape, members.width))
        error = None
        try:
            run(job, private(model), members, [t, states], None, options)
        except MemberError as caught:
            error = caught
        if count is not None or np.isnan(t[..., -1]).all():
            break
        room = _more_room(t, members.start_time, duration)
    kept = room if count is not None else int(np.isfinite(t).sum(axis=-1).max(initial=0))
    sections = _with_momenta(model, members, t[..., :kept], states[..., :kept, :])
    if error is not None:
        error.partial = sections
        raise error
    return sections


def _strobe(
    system: Any, members: Any, skip: int, count: int, periods: Array, states: Array, statuses: Any
) -> Any:
    when = doubles(np.ascontiguousarray(periods)), skip, count
    return lib.dp_ensemble_strobe(system, members, *when, c_states(states), statuses)


def stroboscopic(
    system: System,
    period: ArrayLike,
    count: int,
    starts: ArrayLike | None = None,
    *,
    skip: int = 0,
    vary: Vary = None,
    start_time: float | None = None,
    **options: Unpack[Options],
) -> Sections:
    """Each member at the end of `count` periods of a drive, after `skip` in which it settles.

    `period` may differ between members.
    """
    periods = as_array("period", period, is_time=True)[..., np.newaxis]
    if not (np.isfinite(periods) & (periods > 0)).all():
        raise InputError(f"period = {period!r}: must be positive and finite")
    skip, count = as_count("skip", skip), as_count("count", count, least=1)
    cycles = skip + 1.0 + np.arange(count)
    model = private(system)
    members = Members(model, starts, vary, start_time=start_time, extras={"period": periods})
    states = np.empty((*members.shape, len(cycles), members.width))
    t = np.broadcast_to(members.start_time + periods * cycles, states.shape[:-1]).copy()
    try:
        run(Job(_strobe, (skip, count), "period"), private(model), members, [states], None, options)
    except MemberError as error:
        error.partial = _with_momenta(model, members, t, states)
        raise
    return _with_momenta(model, members, t, states)


@dataclass(frozen=True)
class Bifurcation:
    """`states[..., i, n]` is the state after the n-th period that was kept, at `values[i]`."""

    parameter: str
    values: Array
    states: Array


def bifurcation(
    system: System,
    parameter: str,
    values: ArrayLike,
    period: ArrayLike,
    starts: ArrayLike | None = None,
    *,
    skip: int = 200,
    count: int = 100,
    vary: Vary = None,
    start_time: float | None = None,
    **options: Unpack[Options],
) -> Bifurcation:
    """A bifurcation diagram: `stroboscopic`, at each of the `values` of a `parameter`.

    Starts of shape (n, 1, 4) try n starts at every value, which finds attractors that coexist.
    """
    values = as_array("values", values).copy()
    if values.ndim != 1:
        raise InputError(f"values must have one dimension, but has shape {values.shape}")
    if parameter in (vary or {}):
        raise InputError(f"{parameter} is both the diagram's parameter and in vary")
    vary = {**(vary or {}), parameter: values}
    try:
        sections = stroboscopic(
            system, period, count, starts, skip=skip, vary=vary, start_time=start_time, **options
        )
    except MemberError as error:
        error.partial = Bifurcation(parameter, values, error.partial.states)
        raise
    return Bifurcation(parameter, values, sections.states)
