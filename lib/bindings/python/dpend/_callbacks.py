"""The functions that C calls. Each user pointer is a cffi handle to a Python object."""

from __future__ import annotations

from collections.abc import Callable
from types import TracebackType
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from ._arrays import as_vector
from ._errors import pending, text
from ._events import CONTACT_KINDS, ContactHit, Hit
from ._ffi import ffi, lib
from ._integrator import Attempt
from ._progress import stop_if_cancelled
from ._values import Load, State, state_array_from, state_from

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


def hit_from(struct: Any, system: Any) -> Hit:
    """`struct` is the latest hit of `system`, a C pointer."""
    fields = struct.t, state_from(struct.state), struct.event, struct.link, struct.direction
    if struct.direction == lib.DP_EITHER:
        contact = ffi.new("dp_contact *")
        if lib.dp_get_contact(system, contact) == lib.DP_OK:
            return ContactHit(*fields, _KIND_NAMES[contact.kind], contact.joint, contact.impulse)
    return Hit(*fields)


@_callback
def on_force(t: float, state: Any, load: Any, user: Any) -> int:
    if pending.exception is not None:  # An ensemble goes on to its other members.
        return _FAILED
    result = ffi.from_handle(user)(t, state_from(state))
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
    result = ffi.from_handle(user)(t, state_array_from(state))
    try:
        value[0] = result
    except TypeError:
        raise TypeError(f"an event function must return a number, not {result!r}") from None
    return 0


@_callback
def on_hit(hit: Any, user: Any) -> int:
    listener, system = ffi.from_handle(user)
    listener(hit_from(hit, system))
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
def on_report(message: Any, user: Any) -> int:
    pending.cause = text(message)
    return 0
