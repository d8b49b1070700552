"""The planes that a carried pendulum can hit, and what a frame among them reports."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, doubles
from ._errors import InputError, Status
from ._ffi import ffi, lib

TOUCH_WIDTH = ffi.sizeof("dp_touch") // 8
SURFACE_WIDTH = ffi.sizeof("dp_surface") // 8
_VECTORS = {"point": 0, "normal": 2, "velocity": 4}
_NUMBERS = {"restitution": 6, "friction": 7, "radius": 8, "at": 9}


class Surface(NamedTuple):
    """A plane, with everything behind it solid. In a crowd, each number may be an array."""

    point: ArrayLike
    """(x, y) of a point on it, from the pivot at the frame's start."""
    normal: ArrayLike
    """It points into the open, and has any length."""
    restitution: ArrayLike = 0.0
    friction: ArrayLike = 0.0
    velocity: ArrayLike = (0.0, 0.0)
    """Through the world."""
    radius: ArrayLike = 0.0
    """Each place that it stops is a ball of this radius."""
    link: int | None = None
    """By default it stops the elbow and the tip. With 1 or 2, only the place `at` on that link."""
    at: ArrayLike | None = None
    """From the link's joint."""


Surfaces: TypeAlias = Surface | Iterable[Surface]


class Touch(NamedTuple):
    """What one surface did to one link in a frame."""

    surface: int
    """Its index among those given."""
    link: int
    point: tuple[float, float]
    """From the pivot at the frame's start."""
    impulse: tuple[float, float]
    """On the link. The surface's body takes the opposite."""
    speed: float
    """Of the hardest impact, along the normal. 0 if it only lay or slid."""
    depth: float
    """How far the place is still inside."""


class Frame(NamedTuple):
    """The outcome of a frame among surfaces."""

    status: Status
    touches: list[Touch]
    pivot_impulse: tuple[float, float]
    """What the pendulum gave to whatever carries it."""


def _row_of(surface: Surface) -> Array:
    if not isinstance(surface, Surface):
        raise TypeError(f"surfaces must be dpend.Surface, not {type(surface).__name__}")
    if (surface.link is None) != (surface.at is None) or surface.link not in (None, 1, 2):
        raise InputError("a surface takes a link, 1 or 2, together with the place `at` on it")
    given = surface._replace(at=0.0 if surface.at is None else surface.at)._asdict()
    columns = {index: as_array(name, given[name]) for name, index in _NUMBERS.items()}
    for name, index in _VECTORS.items():
        vector = as_array(name, given[name])
        if vector.shape[-1:] != (2,):
            raise InputError(f"a surface's {name} must be (x, y), but has shape {vector.shape}")
        columns |= {index: vector[..., 0], index + 1: vector[..., 1]}
    row = np.zeros((*_common_shape(columns.values()), SURFACE_WIDTH))
    for index, column in columns.items():
        row[..., index] = column
    row.view(np.int32)[..., -2] = surface.link or lib.DP_BOTH_ENDS
    return row


def _common_shape(arrays: Iterable[Array]) -> tuple[int, ...]:
    shapes = {array.shape for array in arrays}
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise InputError(f"the surfaces' shapes do not broadcast: {sorted(shapes)}") from None


def packed(surfaces: Surfaces) -> Array:
    """The bytes of each member's dp_surface array, along the last axis."""
    rows = [_row_of(each) for each in ([surfaces] if isinstance(surfaces, Surface) else surfaces)]
    if not rows:
        return np.empty(0)
    shape = _common_shape(rows)
    return np.concatenate([np.broadcast_to(row, shape) for row in rows], axis=-1)


class FrameCall:
    """The arguments of dp_carry_among that follow the duration, and what it leaves in them."""

    def __init__(self, surfaces: Surfaces) -> None:
        row = packed(surfaces)
        if row.ndim != 1:
            raise InputError("only a crowd's surfaces may hold arrays")
        count = len(row) // SURFACE_WIDTH
        self._touches, self._impulse = np.zeros((2 * count, TOUCH_WIDTH)), np.zeros(2)
        self.arguments: Sequence[Any] = (
            count,
            ffi.from_buffer("dp_surface[]", row),
            ffi.from_buffer("dp_touch[]", self._touches),
            doubles(self._impulse),
        )

    def outcome(self, status: Status) -> Frame:
        touches = [
            Touch(index // 2, index % 2 + 1, (x, y), (along_x, along_y), speed, depth)
            for index, (x, y, along_x, along_y, speed, depth) in enumerate(self._touches.tolist())
            if along_x or along_y or depth
        ]
        pull_x, pull_y = self._impulse.tolist()
        return Frame(status, touches, (pull_x, pull_y))
