"""Events, and the record of one firing."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ._errors import InputError, choose
from ._ffi import lib
from ._values import State

EventFunction: TypeAlias = Callable[..., float]
"""Takes the time, a `StateArray`, and in `solve` any `args`."""


@dataclass(frozen=True, kw_only=True)
class Flip:
    """Either link passes the upright. The fields are those of `Crossing`."""

    direction: int = 0
    terminal: bool | int = False


@dataclass(frozen=True)
class Crossing:
    """The absolute angle of `link` (1 or 2) passes `angle` (rad), modulo a turn.

    `direction` is 1 for rising crossings only, -1 for falling ones, and 0 for both. A `terminal`
    event stops the run; in `solve`, a number n stops it at the n-th hit.
    """

    link: int
    angle: float = 0.0
    direction: int = 0
    terminal: bool | int = False


ContactKind: TypeAlias = Literal["impact", "stick", "release"]

CONTACT_KINDS: dict[ContactKind, int] = {
    "impact": lib.DP_IMPACT,
    "stick": lib.DP_STICK,
    "release": lib.DP_RELEASE,
}


@dataclass(frozen=True)
class Contact:
    """A joint or the cart hits a stop, comes to be held by a stop or dry friction, or moves again.

    `kinds` is one of these, or several. Each firing is a `ContactHit`.
    """

    kinds: ContactKind | Collection[ContactKind] = ("impact", "stick", "release")
    terminal: bool | int = False


Event: TypeAlias = Flip | Crossing | Contact | EventFunction


@dataclass(frozen=True)
class Hit:
    """One firing of the event whose id is `event`. `link` is 0 for an event function."""

    t: float
    state: State
    event: int
    link: int
    direction: int


@dataclass(frozen=True)
class ContactHit(Hit):
    """One firing of a `Contact`. `state` is that just after it."""

    kind: ContactKind
    joint: int
    """1 for the pivot, 2 for the elbow, 3 for the cart."""
    impulse: float
    """Of an impact, toward larger angles of the joint (N m s) or cart_x (N s). Otherwise 0."""


def flags_of(event: Contact) -> int:
    kinds = [event.kinds] if isinstance(event.kinds, str) else event.kinds
    return sum({choose("kinds", kind, CONTACT_KINDS) for kind in kinds})


def direction_of(event: Event) -> int:
    """As in solve_ivp, only the sign counts."""
    direction = getattr(event, "direction", 0)
    if math.isnan(direction):
        raise InputError("an event's direction must not be NaN")
    return int(direction > 0) - int(direction < 0)


def hits_to_stop(event: Event) -> int:
    """How many hits end a run, or 0 if none do."""
    terminal = getattr(event, "terminal", None) or 0
    if isinstance(terminal, str | bytes) or terminal < 0 or terminal != int(terminal):
        raise InputError(f"terminal = {terminal!r}: must be a bool or a positive whole number")
    return int(terminal)
