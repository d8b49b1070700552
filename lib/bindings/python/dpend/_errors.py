"""Statuses, and the exceptions that they become."""

from __future__ import annotations

import enum
import math
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from ._ffi import ffi, lib

T = TypeVar("T")


class Status(enum.IntEnum):
    """The C library's statuses: 0 is success, positive an early stop, negative a failure."""

    OK = lib.DP_OK
    STOPPED_AT_EVENT = lib.DP_STOPPED_AT_EVENT
    BUDGET_SPENT = lib.DP_BUDGET_SPENT
    NULL = lib.DP_ERROR_NULL
    ARGUMENT = lib.DP_ERROR_ARGUMENT
    PARAMETER = lib.DP_ERROR_PARAMETER
    STATE = lib.DP_ERROR_STATE
    MEMORY = lib.DP_ERROR_MEMORY
    CAPACITY = lib.DP_ERROR_CAPACITY
    UNSUPPORTED = lib.DP_ERROR_UNSUPPORTED
    BUSY = lib.DP_ERROR_BUSY
    CALLBACK = lib.DP_ERROR_CALLBACK
    STEP_TOO_LONG = lib.DP_ERROR_STEP_TOO_LONG
    TOO_MANY_STEPS = lib.DP_ERROR_TOO_MANY_STEPS
    DIVERGED = lib.DP_ERROR_DIVERGED
    NO_SOLUTION = lib.DP_ERROR_NO_SOLUTION
    SNAPSHOT = lib.DP_ERROR_SNAPSHOT
    MEMBER = lib.DP_ERROR_MEMBER
    FORMULA = lib.DP_ERROR_FORMULA


class Cause(NamedTuple):
    """A dp_failure. What does not apply is None."""

    text: str
    field: str | None = None
    member: int | None = None
    t: float | None = None
    line: int | None = None
    column: int | None = None


class Error(Exception):
    """A failure, with the library's message. An attribute that does not apply is None."""

    field: str | None = None
    """The parameter, option, state variable or argument that is at fault, such as "m2"."""
    member: int | None = None
    """The flat index of the ensemble's member that the message is about."""
    t: float | None = None
    """The time at which the motion failed."""
    line: int | None = None
    """The place in the formula, counting from 1."""
    column: int | None = None

    partial: Any = None
    """What `solve`, `System.sample` or an ensemble had computed by then."""

    def __init__(self, message: str, status: Status = Status.ARGUMENT) -> None:
        super().__init__(message)
        self.status = status

    def _blame(self, cause: Cause) -> None:
        _, self.field, self.member, self.t, self.line, self.column = cause


class InputError(Error, ValueError):
    """An argument, parameter, state or snapshot was refused. Nothing has changed."""


class IntegrationError(Error, RuntimeError):
    """The motion could not be followed further. The system keeps its last good state."""


class NoSolutionError(Error, ValueError):
    """Nothing meets the request."""


class MemberError(Error, RuntimeError):
    """Some members of an ensemble failed or spent their budget. `partial` holds the others."""

    statuses: Any = None
    """An array with one `Status` value a member."""


_CLASSES: dict[int, type[Error]] = {
    Status.MEMORY: Error,
    Status.BUSY: Error,
    Status.CALLBACK: IntegrationError,
    Status.STEP_TOO_LONG: IntegrationError,
    Status.TOO_MANY_STEPS: IntegrationError,
    Status.DIVERGED: IntegrationError,
    Status.NO_SOLUTION: NoSolutionError,
    Status.MEMBER: MemberError,
}


class _Pending(threading.local):
    """What callbacks leave here while the C call that failed returns."""

    exception: BaseException | None = None
    """A callback's own."""
    cause: Cause | None = None
    """Why a const call failed."""
    names: tuple[str, ...] = ()
    """The other way: those of the states, for the callbacks of a system with over four."""


pending = _Pending()


def text(string: Any) -> str:
    decoded: str = ffi.string(string).decode(errors="replace")
    return decoded


def status_text(status: int) -> str:
    return text(lib.dp_status_text(status))


def cause_from(struct: Any) -> Cause:
    return Cause(
        text(struct.text),
        text(struct.field) or None,
        None if struct.member < 0 else struct.member,
        None if math.isnan(struct.t) else struct.t,
        struct.line or None,
        struct.column or None,
    )


def failure(status: int, cause: Cause, subject: str = "") -> BaseException:
    """The exception for a failed call: a callback's own, if that was the cause."""
    raised, pending.exception = pending.exception, None
    if raised is not None:
        return raised
    message = f"{subject}: {cause.text}" if subject else cause.text
    error = _CLASSES.get(status, InputError)(message, Status(status))
    error._blame(cause)
    return error


def take_cause(status: int) -> Cause:
    """Why the const call that has just returned `status` failed."""
    cause, pending.cause = pending.cause, None
    return cause or Cause(status_text(status))


def check(status: int, subject: str) -> None:
    """Raises if a call that leaves no message has failed."""
    if status < 0:
        raise failure(status, Cause(status_text(status)), subject)


def choose(what: str, name: Any, choices: Mapping[Any, T]) -> T:
    """The value of a named choice."""
    try:
        return choices[name]
    except (KeyError, TypeError):
        names = ", ".join(map(repr, choices))
        raise InputError(f"{what} = {name!r}: must be one of {names}") from None
