"""Many pendulums on moving pivots, a frame at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, as_states, doubles
from ._errors import InputError
from ._ffi import ffi, lib
from ._inputs import as_seconds
from ._jobs import Job, Options, private, run
from ._members import Members, Vary
from ._system import System
from ._values import State

if TYPE_CHECKING:
    from typing_extensions import Unpack

_WIDTH = ffi.sizeof("dp_carried") // 8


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


def carry(
    system: System,
    duration: float,
    crowd: Array,
    moves: ArrayLike = (0.0, 0.0),
    *,
    vary: Vary = None,
    start_time: float = 0.0,
    **options: Unpack[Options],
) -> Array:
    """`System.carry` for each member of `crowd`, in place. `moves` has their (dx, dy).

    Returns the points to draw, with shape (..., 2, 2): (x, y) of the elbow and of the tip, from the
    pivot. A member that fails stays as it was.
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
    members = Members(system, np.zeros(4), vary, crowd, start_time=start_time, extras=extras)
    if members.shape != crowd.shape[:-1]:
        raise InputError(
            f"moves and vary are for members of shape {members.shape}, but the crowd has "
            f"{crowd.shape[:-1]}"
        )
    points = np.empty((*members.shape, 2, 2))
    job = Job(_carry, (as_seconds("duration", duration),), "carry")
    return run(job, system, members, [crowd, points], points, options)
