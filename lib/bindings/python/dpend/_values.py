"""The records that mirror the C library's structs. Units are SI, or any other consistent set."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ._arrays import Array

Value = TypeVar("Value", float, Array)


class State(NamedTuple):
    """Absolute, unwrapped angles (rad) and their rates (rad/s)."""

    theta1: float
    theta2: float
    omega1: float = 0.0
    omega2: float = 0.0


def _component(index: int) -> Any:
    def get(array: StateArray) -> float:
        if array.shape != (4,):
            raise AttributeError("only a whole state has named parts")
        return float(array[index])

    return property(get)


class StateArray(np.ndarray[tuple[int], np.dtype[np.float64]]):
    """The `y` of an event function: an array as in solve_ivp, with the names of a `State`."""

    theta1: float = _component(0)
    theta2: float = _component(1)
    omega1: float = _component(2)
    omega2: float = _component(3)
    _fields = State._fields

    def _asdict(self) -> dict[str, float]:
        return State(*self.tolist())._asdict()

    def _replace(self, **parts: float) -> State:
        return State(*self.tolist())._replace(**parts)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: Any = False, /) -> Any:
        """What is computed from a state is a plain array or number."""
        return array[()] if array.ndim == 0 else array.view(np.ndarray)


class Canonical(NamedTuple):
    """Absolute angles (rad) and their conjugate momenta (kg m^2/s)."""

    theta1: float
    theta2: float
    p1: float = 0.0
    p2: float = 0.0


class Load(NamedTuple):
    """What a force callback applies.

    `q1` and `q2` are couples on each link alone (N m); an elbow motor u is q1 = -u, q2 = u. The
    force (`fx1`, `fy1`) acts on link 1 at the distance `at1` from its joint, by default at its
    centre of mass; likewise for link 2.
    """

    q1: float = 0.0
    q2: float = 0.0
    fx1: float = 0.0
    fy1: float = 0.0
    fx2: float = 0.0
    fy2: float = 0.0
    at1: float | None = None
    at2: float | None = None


@dataclass(frozen=True)
class Energy(Generic[Value]):
    """Energies (J). The potential is the springs', and gravity's from the pivot's height."""

    kinetic: Value
    potential: Value
    total: Value
    lagrangian: Value
    above_rest: Value


@dataclass(frozen=True)
class Momentum(Generic[Value]):
    """Of both links: angular about the pivot (kg m^2/s), and linear (kg m/s)."""

    angular: Value
    linear_x: Value
    linear_y: Value


@dataclass(frozen=True)
class Point(Generic[Value]):
    """A position (m) and velocity (m/s), relative to the pivot."""

    x: Value
    y: Value
    vx: Value
    vy: Value


@dataclass(frozen=True)
class Points(Generic[Value]):
    """The far end of each link, and each centre of mass."""

    elbow: Point[Value]
    tip: Point[Value]
    centre1: Point[Value]
    centre2: Point[Value]


@dataclass(frozen=True)
class Reactions:
    """The force on link 1 from the pivot, and on link 2 from link 1 (N)."""

    pivot_x: float
    pivot_y: float
    elbow_x: float
    elbow_y: float


@dataclass(frozen=True)
class Ledger:
    """Where the energy variation came from (J). The other fields add up to `variation`."""

    variation: float
    dissipation: float
    drive: float
    callbacks: float
    edits: float
    error: float


@dataclass(frozen=True)
class Counts:
    """The work done since a system was created."""

    steps: int
    rejected: int
    evaluations: int


def state_from(struct: Any) -> State:
    return State(struct.theta1, struct.theta2, struct.omega1, struct.omega2)


def state_array_from(struct: Any) -> StateArray:
    return np.array((struct.theta1, struct.theta2, struct.omega1, struct.omega2)).view(StateArray)


def points_from(fields: Any) -> Points[Any]:
    """From the 16 numbers, or 16 arrays, of a dp_points."""
    return Points(*(Point(*fields[first : first + 4]) for first in range(0, 16, 4)))
