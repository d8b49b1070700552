"""Single values from the user. What a plain conversion would misread is converted or refused."""

from __future__ import annotations

import datetime
import operator
from typing import Any

import numpy as np

from ._errors import InputError

TIME_TYPES = (np.timedelta64, np.datetime64, datetime.timedelta, datetime.date)


def refuse_masked(name: str, values: Any) -> None:
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked values; drop or fill them first")


def in_seconds(name: str, durations: Any) -> Any:
    """NumPy's durations, of any unit, as floats."""
    if durations.dtype.kind == "M":
        raise TypeError(f"{name} is a date (datetime64); subtract the start to get a duration")
    if np.datetime_data(durations.dtype)[0] in ("Y", "M"):
        raise TypeError(f"{name} is a {durations.dtype}, which has no fixed length in seconds")
    return durations / np.timedelta64(1, "s")


def as_number(name: str, value: Any) -> float:
    if type(value) is float:
        return value
    if isinstance(value, np.ndarray):
        refuse_masked(name, value)
    is_numpy = isinstance(value, np.ndarray | np.generic)
    try:
        if not (is_numpy and value.dtype.kind in "mMc"):
            return float(value + 0.0)  # The sum keeps strings out.
    except TypeError:
        pass
    raise TypeError(f"{name} must be a real number, not {value!r}")


def as_seconds(name: str, value: Any) -> float:
    """A time, which may be a timedelta."""
    if type(value) is float:
        return value
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "mM":
        value = in_seconds(name, value)
    return as_number(name, value)


def as_count(name: str, value: Any, least: int = 0) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if count < least:
        raise InputError(f"{name} = {count}: must be at least {least}")
    return count


def as_flag(name: str, value: Any) -> bool:
    if isinstance(value, str | bytes):
        raise TypeError(f"{name} must be True or False, not the text {value!r}")
    return bool(value)
