"""Settings as attributes of a system."""

from __future__ import annotations

from typing import Any, Generic, Protocol, TypeVar, overload

from numpy.typing import ArrayLike

from ._core import Core
from ._ffi import lib
from ._parameters import PARAMETERS
from ._settings import read, write
from ._values import State

Read = TypeVar("Read")
Written = TypeVar("Written")
Class = TypeVar("Class", bound=type)


class _HasCore(Protocol):
    _core: Core


class Setting(Generic[Read, Written]):
    """An attribute of a system that lives in the C handle."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, system: None, owner: type) -> Setting[Read, Written]: ...
    @overload
    def __get__(self, system: _HasCore, owner: type) -> Read: ...
    def __get__(self, system: _HasCore | None, owner: type) -> Any:
        if system is None:
            return self
        with system._core.lock:
            return read(system._core, self._name)

    def __set__(self, system: _HasCore, value: Written) -> None:
        system._core.edit(write, system._core, self._name, value)


class Number(Setting[float, float]):
    pass


class CurrentState(Setting[State, ArrayLike]):
    """It is read in every frame, so it takes the shortest way."""

    @overload
    def __get__(self, system: None, owner: type) -> Setting[State, ArrayLike]: ...
    @overload
    def __get__(self, system: _HasCore, owner: type) -> State: ...
    def __get__(self, system: _HasCore | None, owner: type) -> Any:
        if system is None:
            return self
        core = system._core
        row = core.row(lib.DP_LAGRANGIAN)
        return tuple.__new__(State, row) if len(row) == 4 else super().__get__(system, owner)


def with_parameters(owner: Class) -> Class:
    """Gives a class an attribute, with its help, for each row of the library's table."""
    for row in PARAMETERS:
        unit = f", {row.unit}" if row.unit else ""
        attribute = Number(f"{row.help[:1].upper()}{row.help[1:]}{unit}. Default {row.initial:g}.")
        attribute.__set_name__(owner, row.name)
        setattr(owner, row.name, attribute)
    return owner
