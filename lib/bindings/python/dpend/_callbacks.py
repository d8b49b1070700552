"""The functions that C calls. Each user pointer is a cffi handle to a Python object."""

from __future__ import annotations

import math
from collections.abc import Callable
from types import TracebackType
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from ._arrays import LINK_STATES, as_vector
from ._errors import cause_from, pending
from ._events import CONTACT_KINDS, ContactHit, Hit
from ._ffi import ffi, lib
from ._integrator import Attempt
from ._progress import stop_if_cancelled
from ._values import Load, State, state_array_of_row, state_from, state_of_row

Force: TypeAlias = Callable[[float, State], Load | ArrayLike]
Listener: TypeAlias = Callable[[Hit], object]

_FAILED = 1
_KIND_NAMES = {flag: kind for kind, flag in CONTACT_KINDS.items()}


def _keep(_: type, exception: BaseException, traceback: TracebackType | None) -> None:
    if pending.exception is None:
        pending.exception = exception.with_traceback(traceback)


def _callback(function: Callable[..., int]) -> None:
    # Unlike a try block, cffi's handler also catches a Ctrl-C that lands on a function's entry.
    ffi.def_extern(error=_FAILED, onerror=_keep)(function)


def _seen(state: Any) -> tuple[tuple[str, ...], list[float]]:
    """The names and numbers of the row that begins with `state`. NaN follows its end."""
    row = ffi.cast("double *", state)
    names = LINK_STATES if math.isnan(row[4]) else pending.names
    return names, ffi.unpack(row, len(names))


def _state_at(hit: Any, system: Any, names: tuple[str, ...]) -> State:
    """A hit holds four numbers. The system has the rest, for as long as it is there."""
    links = state_from(hit.state)
    if not names[4:]:
        return links
    row, t = ffi.new("double[]", len(names)), ffi.new("double *")
    lib.dp_get_time(system, t)
    lib.dp_get_row(system, lib.DP_LAGRANGIAN, len(names), row)
    return state_of_row(names, [*links, *list(row)[4:]]) if t[0] == hit.t else links


def hit_from(struct: Any, system: Any, names: tuple[str, ...]) -> Hit:
    """`struct` is the latest hit of `system`, a C pointer."""
    state = _state_at(struct, system, names)
    fields = struct.t, state, struct.event, struct.link, struct.direction
    if struct.direction == lib.DP_EITHER:
        contact = ffi.new("dp_contact *")
        if lib.dp_get_contact(system, contact) == lib.DP_OK:
            return ContactHit(*fields, _KIND_NAMES[contact.kind], contact.joint, contact.impulse)
    return Hit(*fields)


@_callback
def on_force(t: float, state: Any, load: Any, user: Any) -> int:
    if pending.exception is not None:  # An ensemble goes on to its other members.
        return _FAILED
    result = ffi.from_handle(user)(t, state_of_row(*_seen(state)))
    if isinstance(result, Load):
        load.q1, load.q2, load.fx1, load.fy1, load.fx2, load.fy2, at1, at2 = result
        if at1 is not None:
            load.at1 = at1
        if at2 is not None:
            load.at2 = at2
    else:
        load.q1, load.q2 = as_vector("a force's result, unless it is a Load,", result, 2)
    return 0


@_callback
def on_event(t: float, state: Any, value: Any, user: Any) -> int:
    result = ffi.from_handle(user)(t, state_array_of_row(*_seen(state)))
    try:
        value[0] = result
    except TypeError:
        raise TypeError(f"an event function must return a number, not {result!r}") from None
    return 0


@_callback
def on_hit(hit: Any, user: Any) -> int:
    listener, system, names = ffi.from_handle(user)
    listener(hit_from(hit, system, names))
    return 0


@_callback
def on_attempt(attempt: Any, user: Any) -> int:
    if pending.exception is not None:
        return _FAILED
    return Attempt(attempt)._run(ffi.from_handle(user).attempt)


@_callback
def on_interpolate(attempt: Any, user: Any) -> int:
    return Attempt(attempt)._run(ffi.from_handle(user).interpolate)


@_callback
def on_progress(finished: int, user: Any) -> int:
    stop_if_cancelled()  # On the main thread, merely running Python code lets Ctrl-C in.
    return 0 if user == ffi.NULL else _FAILED  # Any user pointer asks for the call to end here.


@_callback
def on_monitor(done: float, user: Any) -> int:
    if pending.exception is not None:
        return _FAILED
    stop_if_cancelled()
    ffi.from_handle(user).report(done)
    return 0


@_callback
def on_failure(record: Any, user: Any) -> int:
    pending.cause = cause_from(record)
    return 0
