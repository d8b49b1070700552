"""Statuses, and the exceptions that they become."""

from __future__ import annotations

import enum
import threading
from collections.abc import Mapping
from typing import Any, TypeVar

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


class Error(Exception):
    """A failure, with the library's message."""

    partial: Any = None
    """What `solve`, `System.sample` or an ensemble had computed by then."""

    def __init__(self, message: str, status: Status = Status.ARGUMENT) -> None:
        super().__init__(message)
        self.status = status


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
    cause: str | None = None
    """Why a const call failed."""


pending = _Pending()


def text(string: Any) -> str:
    decoded: str = ffi.string(string).decode(errors="replace")
    return decoded


def status_text(status: int) -> str:
    return text(lib.dp_status_text(status))


def failure(status: int, message: str) -> BaseException:
    """The exception for a failed call: a callback's own, if that was the cause."""
    raised, pending.exception = pending.exception, None
    if raised is not None:
        return raised
    return _CLASSES.get(status, InputError)(message, Status(status))


def take_cause(status: int) -> str:
    """Why the const call that has just returned `status` failed."""
    cause, pending.cause = pending.cause, None
    return cause or status_text(status)


def check(status: int, subject: str) -> None:
    """Raises if a call that leaves no message has failed."""
    if status < 0:
        raise failure(status, f"{subject}: {status_text(status)}")


def choose(what: str, name: Any, choices: Mapping[Any, T]) -> T:
    """The value of a named choice."""
    try:
        return choices[name]
    except (KeyError, TypeError):
        names = ", ".join(map(repr, choices))
        raise InputError(f"{what} = {name!r}: must be one of {names}") from None
