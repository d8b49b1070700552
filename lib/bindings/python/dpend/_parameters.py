"""The library's table of parameters, read when the package is imported."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from ._errors import text
from ._ffi import ffi, lib


class Parameter(NamedTuple):
    """A row of the library's table. `initial` is the value in a new system."""

    name: str
    initial: float
    lowest: float
    highest: float
    unit: str
    help: str
    group: str


def names_from(name_of: Any) -> Iterator[str]:
    """Every name that a dp_*_name function gives, in the order of their ids."""
    return map(text, itertools.takewhile(bool, map(name_of, itertools.count())))


def _describe(parameter_id: int) -> Parameter:
    row = ffi.new("dp_parameter_info *")
    lib.dp_describe_parameter(parameter_id, row)
    words = map(text, (row.unit, row.help, row.group))
    return Parameter(text(row.name), row.initial, row.lowest, row.highest, *words)


BUILT_IN_IDS = {name: index for index, name in enumerate(names_from(lib.dp_parameter_name))}
"""For `Core.parameter_ids`, which all other code asks."""

PARAMETERS = tuple(map(_describe, BUILT_IN_IDS.values()))
