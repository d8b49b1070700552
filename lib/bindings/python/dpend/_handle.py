"""The life of a C handle, and the lock that lets threads share it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import Error, InputError, Status, failure, take_cause, text
from ._ffi import ffi, lib

T = TypeVar("T")


class Handle:
    """Owns a C object. Threads take turns at it, and its own callbacks may only read it."""

    __slots__ = ("_busy", "_get_message", "_pointer", "lock")

    def __init__(self, kind: str, create: Any, first: Any, destroy: Any, get_message: Any) -> None:
        created, message = ffi.new(kind), ffi.new("char[]", lib.DP_MESSAGE_SIZE)
        status = create(first, created, lib.DP_MESSAGE_SIZE, message)
        if status < 0:
            raise failure(status, text(message))
        self._pointer = ffi.gc(created[0], destroy)
        self._get_message = get_message
        self._busy = False
        self.lock = threading.RLock()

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
                raise Error("a callback cannot change the object that called it", Status.BUSY)
            return self.hold(work, *arguments)

    def call(self, function: Any, *arguments: Any) -> int:
        """Calls a C function that changes the handle. For use within `edit`."""
        status: int = function(self.pointer, *arguments)
        if status < 0:
            raise failure(status, text(self._get_message(self._pointer)))
        return status

    def read(self, function: Any, *arguments: Any, subject: str | None = None) -> int:
        """Calls a C function that takes a const handle."""
        with self.lock:
            status: int = self.hold(function, self.pointer, *arguments)
        if status < 0:
            subject = subject or function.__name__.removeprefix("dp_")
            raise failure(status, f"{subject}: {take_cause(status)}")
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
