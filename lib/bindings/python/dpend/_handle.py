"""The life of a C handle, and the lock that lets threads share it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from ._arrays import LINK_STATES
from ._errors import Error, InputError, Status, cause_from, failure, pending, take_cause
from ._ffi import ffi

T = TypeVar("T")

_BUSY = "a callback cannot change the object that called it"


class Handle:
    """Owns a C object. Threads take turns at it, and its own callbacks may only read it."""

    __slots__ = ("_busy", "_get_failure", "_pointer", "lock", "names")

    def __init__(self, kind: str, create: Any, first: Any, destroy: Any, get_failure: Any) -> None:
        created = ffi.new(kind)
        status = create(first, created, 0, ffi.NULL)
        if status < 0:
            raise failure(status, take_cause(status))
        self._pointer = ffi.gc(created[0], destroy)
        self._get_failure = get_failure
        self._busy = False
        self.lock = threading.RLock()
        self.names: tuple[str, ...] = LINK_STATES
        """Of the states."""

    @property
    def closed(self) -> bool:
        return self._pointer is None

    @property
    def pointer(self) -> Any:
        """For use under the lock, or on a copy that no other code can reach."""
        if self._pointer is None:
            raise InputError("this object is closed", Status.NULL)
        return self._pointer

    def hold(self, work: Callable[..., T], *arguments: Any) -> T:
        """Runs `work`, which reads this handle, while nothing can change it."""
        with self.lock:
            was_busy = self._busy
            try:
                self._busy = True
                return work(*arguments)
            finally:
                self._busy = was_busy

    def edit(self, work: Callable[..., T], *arguments: Any) -> T:
        """Runs `work`, which changes this handle, with the handle to itself."""
        with self.lock:
            if self._busy:
                raise Error(_BUSY, Status.BUSY)
            return self.hold(work, *arguments)

    def change(self, function: Any, *arguments: Any) -> int:
        """`call` within `edit`, for the calls of a control loop."""
        with self.lock:
            if self._busy:
                raise Error(_BUSY, Status.BUSY)
            try:
                self._busy = True
                plain = self.names is LINK_STATES and self._pointer is not None
                status: int = (
                    function(self._pointer, *arguments)
                    if plain
                    else self.invoke(function, *arguments)
                )
            finally:
                self._busy = False
            if status < 0:
                raise self._recorded_failure(status)
        return status

    def invoke(self, function: Any, *arguments: Any) -> int:
        """Calls C. Copies share their callbacks, so each call tells these what its states are."""
        outer, pending.names = pending.names, self.names
        try:
            return int(function(self.pointer, *arguments))
        finally:
            pending.names = outer

    def call(self, function: Any, *arguments: Any) -> int:
        """Calls a C function that changes the handle. For use within `edit`."""
        plain = self.names is LINK_STATES
        status: int = (
            function(self.pointer, *arguments) if plain else self.invoke(function, *arguments)
        )
        if status < 0:
            raise self._recorded_failure(status)
        return status

    def _recorded_failure(self, status: int) -> BaseException:
        record = ffi.new("dp_failure *")
        self._get_failure(self._pointer, record)
        return failure(status, cause_from(record))

    def read(self, function: Any, *arguments: Any, subject: str | None = None) -> int:
        """Calls a C function that takes a const handle."""
        with self.lock:
            if self.names is LINK_STATES:
                status: int = self.hold(function, self.pointer, *arguments)
            else:
                status = self.hold(self.invoke, function, *arguments)
        if status < 0:
            subject = subject or function.__name__.removeprefix("dp_")
            raise failure(status, take_cause(status), subject)
        return status

    def get(self, function: Any, kind: str, *arguments: Any) -> Any:
        """As `read`, for a function whose last argument receives a value of the type `kind`."""
        result = ffi.new(kind)
        self.read(function, *arguments, result)
        return result[0]

    def close(self) -> None:
        self.edit(self._release)

    def _release(self) -> None:
        pointer, self._pointer = self._pointer, None
        if pointer is not None:
            ffi.release(pointer)
