"""The records that mirror the C library's structs. Units are SI, or any other consistent set."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ._arrays import Array

Value = TypeVar("Value", float, Array)


class State(NamedTuple):
    """Absolute, unwrapped angles (rad) and their rates (rad/s).

    That of a system with more states is longer, and has those by their names too.
    """

    theta1: float
    theta2: float
    omega1: float = 0.0
    omega2: float = 0.0


class Canonical(NamedTuple):
    """Absolute angles (rad) and their conjugate momenta (kg m^2/s)."""

    theta1: float
    theta2: float
    p1: float = 0.0
    p2: float = 0.0


class _Wider(tuple[float, ...]):
    """What makes a named tuple longer. Each instance has its own `_fields`."""

    _fields: Any

    def __getattr__(self, name: str) -> float:
        if name not in self._fields:
            raise AttributeError(f"there is no state {name!r}, but {', '.join(self._fields)}")
        return float(self[self._fields.index(name)])

    def _replace(self, /, **parts: float) -> Any:
        if unknown := parts.keys() - set(self._fields):
            raise TypeError(f"there is no state {min(unknown)!r}")
        return _wider(type(self), self._fields, (dict(zip(self._fields, self)) | parts).values())

    __replace__ = _replace

    def __reduce__(self) -> Any:
        rebuild = state_of_row if isinstance(self, State) else canonical_of_row
        return rebuild, (self._fields, tuple(self))

    def __repr__(self) -> str:
        parts = (f"{name}={value!r}" for name, value in zip(self._fields, self))
        return f"{type(self).__bases__[-1].__name__}({', '.join(parts)})"


def _wider(kind: Any, names: tuple[str, ...], values: Iterable[float]) -> Any:
    record = tuple.__new__(kind, values)
    record._fields = names
    return record


_WiderState = type("State", (_Wider, State), {})
_WiderCanonical = type("Canonical", (_Wider, Canonical), {})


# Pickles name the next two functions.


def state_of_row(names: tuple[str, ...], row: Iterable[float]) -> State:
    state: State = _wider(_WiderState, names, row) if names[4:] else State(*row)
    return state


def canonical_of_row(names: tuple[str, ...], row: Iterable[float]) -> Canonical:
    if not names[4:]:
        return Canonical(*row)
    others = ("cart_p" if name == "cart_v" else name for name in names[4:])
    canonical: Canonical = _wider(_WiderCanonical, (*Canonical._fields, *others), row)
    return canonical


class StateArray(np.ndarray[tuple[int], np.dtype[np.float64]]):
    """The `y` of an event function: an array as in solve_ivp, with the names of a `State`."""

    _fields: tuple[str, ...] = State._fields

    def __getattr__(self, name: str) -> float:
        if name not in self._fields:
            raise AttributeError(f"there is no state {name!r}, but {', '.join(self._fields)}")
        if self.shape != (len(self._fields),):
            raise AttributeError("only a whole state has named parts")
        return float(self[self._fields.index(name)])

    def _asdict(self) -> dict[str, float]:
        return dict(zip(self._fields, self.tolist()))

    def _replace(self, **parts: float) -> State:
        return state_of_row(self._fields, self.tolist())._replace(**parts)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: Any = False, /) -> Any:
        """What is computed from a state is a plain array or number."""
        return array[()] if array.ndim == 0 else array.view(np.ndarray)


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
    """Of both links and any cart: angular about the pivot (kg m^2/s), and linear (kg m/s)."""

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


def state_array_of_row(names: tuple[str, ...], row: list[float]) -> StateArray:
    array = np.array(row).view(StateArray)
    array._fields = names
    return array


def points_from(fields: Any) -> Points[Any]:
    """From the 16 numbers, or 16 arrays, of a dp_points."""
    return Points(*(Point(*fields[first : first + 4]) for first in range(0, 16, 4)))
