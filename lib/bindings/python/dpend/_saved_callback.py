"""Lets data be pickled although it refers to functions that pickle cannot name."""

from __future__ import annotations

import contextlib
import io
import pickle
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from ._errors import Error, Status


class SavedCallback:
    """Stands for a lambda, a local function or one of `__main__` in a `Solution` that was pickled.

    It holds the function by value if it can, and loads it at the first call. So the solution's data
    can be read anywhere, and only a call that needs a lost function raises.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.name: str = getattr(function, "__qualname__", type(function).__qualname__)
        self._interpreter = sys.implementation.cache_tag
        self._pickled: bytes | None = None
        self._function: Callable[..., Any] | None = None
        with contextlib.suppress(Exception):  # It may hold an open file or a lock.
            import cloudpickle

            self._pickled = cloudpickle.dumps(function)

    def __call__(self, *arguments: Any) -> Any:
        if self._function is None:
            # Bytecode runs only on the version of Python that wrote it.
            if self._pickled is None or self._interpreter != sys.implementation.cache_tag:
                raise Error(
                    f"the callback {self.name} could not travel in this solution's pickle; "
                    "define it at the top level of a module",
                    Status.CALLBACK,
                )
            self._function = pickle.loads(self._pickled)
        return self._function(*arguments)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_function": None}


class _PortablePickler(pickle.Pickler):
    """Refuses whatever pickle would look for in `__main__`, which each program has its own of."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and value.__module__ == "__main__":
            raise pickle.PicklingError
        return NotImplemented


def picklable(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function itself if any program can unpickle it, or else a stand-in."""
    try:
        _PortablePickler(io.BytesIO()).dump(function)
    except Exception:
        return SavedCallback(function)
    return function
