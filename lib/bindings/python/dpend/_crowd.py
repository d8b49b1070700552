"""Many pendulums on moving pivots, a frame at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, as_states, doubles
from ._errors import InputError
from ._ffi import ffi, lib
from ._inputs import as_seconds
from ._jobs import Job, Options, private, run
from ._members import Members, Vary, at_rest
from ._surfaces import SURFACE_WIDTH, TOUCH_WIDTH, Surfaces, packed
from ._system import System
from ._values import State

if TYPE_CHECKING:
    from typing_extensions import Unpack

_WIDTH = ffi.sizeof("dp_carried") // 8


class CrowdFrame(NamedTuple):
    """The outcome of a crowd's frame among surfaces. Each shape begins with the members'."""

    points: Array
    """(..., 2, 2): (x, y) of the elbow and of the tip."""
    pivot_impulses: Array
    """(..., 2)"""
    places: Array
    """(..., surfaces, links, 2). This and the rest are as in `Touch`, and 0 without a touch."""
    impulses: Array
    speeds: Array
    """(..., surfaces, links), as is the next."""
    depths: Array


def crowd(starts: ArrayLike) -> Array:
    """A crowd for `carry`: each start, then its pivot's vx and vy, which begin at 0.

    The array is all that the members remember, so a copy of it rolls back.
    """
    states = as_states("starts", starts)
    return np.concatenate([states, np.zeros((*states.shape[:-1], _WIDTH - 4))], axis=-1)


def _carry(
    system: Any,
    members: Any,
    duration: float,
    before: Array,
    moves: Array,
    after: Array,
    points: Array,
    statuses: Any,
) -> Any:
    after[...] = before.reshape(after.shape)
    arrays = doubles(moves), ffi.from_buffer("dp_carried[]", after), doubles(points)
    return lib.dp_ensemble_carry(system, members, duration, *arrays, statuses)


def _carry_among(
    system: Any, members: Any, duration: float, before: Array, moves: Array, *arrays: Any
) -> Any:
    turns, surfaces, after, points, touches, impulses, statuses = arrays
    after[...] = before.reshape(after.shape)
    return lib.dp_ensemble_carry_among(
        *(system, members, duration, doubles(moves), doubles(turns)),
        *(surfaces.shape[-1] // SURFACE_WIDTH, ffi.from_buffer("dp_surface[]", surfaces)),
        *(ffi.from_buffer("dp_carried[]", after), doubles(points)),
        *(ffi.from_buffer("dp_touch[]", touches), doubles(impulses), statuses),
    )


@overload
def carry(
    system: System,
    duration: float,
    crowd: Array,
    moves: ArrayLike = ...,
    *,
    vary: Vary = ...,
    start_time: float = ...,
    **options: Unpack[Options],
) -> Array: ...
@overload
def carry(
    system: System,
    duration: float,
    crowd: Array,
    moves: ArrayLike = ...,
    *,
    surfaces: Surfaces,
    turns: ArrayLike | None = ...,
    vary: Vary = ...,
    start_time: float = ...,
    **options: Unpack[Options],
) -> CrowdFrame: ...
def carry(
    system: System,
    duration: float,
    crowd: Array,
    moves: ArrayLike = (0.0, 0.0),
    *,
    surfaces: Surfaces | None = None,
    turns: ArrayLike | None = None,
    vary: Vary = None,
    start_time: float = 0.0,
    **options: Unpack[Options],
) -> Array | CrowdFrame:
    """`System.carry` for each member of `crowd`, in place. `moves` has their (dx, dy).

    Returns the points to draw, with shape (..., 2, 2): (x, y) of the elbow and of the tip, from the
    pivot. A member that fails stays as it was.

    Given `surfaces` or `turns`, it returns a `CrowdFrame`. With turns, vary those of min1, max1 and
    rest1 that are in use, and add the turns to them after the frame.
    """
    fits = isinstance(crowd, np.ndarray) and crowd.dtype == np.float64 and crowd.flags.carray
    if not (fits and crowd.shape[-1:] == (_WIDTH,)):
        raise InputError(
            f"crowd must be a writable, C-contiguous float64 array of shape (..., {_WIDTH}), as "
            "ensemble.crowd makes"
        )
    moves = as_array("moves", moves).copy()
    if moves.shape[-1:] != (2,):
        raise InputError(f"moves must have shape (..., 2), but has shape {moves.shape}")
    if parts := [name for name in vary or () if name in State._fields]:
        raise InputError(f"{parts[0]} cannot be varied in a crowd: write it into the array")
    system = private(system)
    extras = {"crowd": as_array("crowd", crowd).copy(), "moves": moves}  # A job may be begun twice.
    among = surfaces is not None or turns is not None
    if among:
        extras["turns"] = as_array("turns", 0.0 if turns is None else turns)[..., np.newaxis].copy()
        extras["surfaces"] = packed(() if surfaces is None else surfaces)
    members = Members(system, at_rest(system), vary, crowd, start_time=start_time, extras=extras)
    if members.shape != crowd.shape[:-1]:
        raise InputError(
            f"moves, surfaces and vary are for members of shape {members.shape}, but the crowd has "
            f"{crowd.shape[:-1]}"
        )
    points = np.empty((*members.shape, 2, 2))
    job = Job(_carry_among if among else _carry, (as_seconds("duration", duration),), "carry")
    if not among:
        return run(job, system, members, [crowd, points], points, options)
    count = extras["surfaces"].shape[-1] // SURFACE_WIDTH
    touches = np.empty((*members.shape, count, 2, TOUCH_WIDTH))
    pulls = np.empty((*members.shape, 2))
    fields = touches[..., :2], touches[..., 2:4], touches[..., 4], touches[..., 5]
    frame = CrowdFrame(points, pulls, *fields)
    return run(job, system, members, [crowd, points, touches, pulls], frame, options)
