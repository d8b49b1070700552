"""NumPy arrays as C arrays. Contiguous float64 data is never copied."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._ffi import ffi
from ._inputs import TIME_TYPES, as_number, as_seconds, in_seconds, refuse_masked

Array = NDArray[np.float64]

LINK_STATES = ("theta1", "theta2", "omega1", "omega2")

_FLOAT64 = np.dtype(np.float64)
_PLAIN = frozenset([float, int, np.float64, np.ndarray])


def _refuse_masked_parts(name: str, values: Any) -> None:
    if not isinstance(values, list | tuple):
        refuse_masked(name, values)
    elif not _PLAIN.issuperset(map(type, values)):
        for part in values:
            _refuse_masked_parts(name, part)


def _as_floats(name: str, array: NDArray[Any], is_time: bool) -> Array:
    kind = array.dtype.kind
    if kind in "mM" and is_time:
        array = in_seconds(name, array)
    elif kind in "mMc":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    elif kind == "O" and any(isinstance(item, TIME_TYPES) for item in array.flat):
        convert = as_seconds if is_time else as_number
        array = np.reshape([convert(name, item) for item in array.flat], array.shape)
    return np.asarray(array, dtype=np.float64, order="C")


def as_array(name: str, values: ArrayLike, *, is_time: bool = False) -> Array:
    """Times may also be timedeltas."""
    if type(values) not in _PLAIN:
        _refuse_masked_parts(name, values)
    array = np.asarray(values, order="C")
    if array.dtype is not _FLOAT64:
        array = _as_floats(name, array, is_time)
    return array if array.flags.aligned else array.copy()


def as_vector(name: str, values: ArrayLike, length: int) -> list[float]:
    """A list, which cffi takes for a small array or struct."""
    array = as_array(name, values)
    if array.shape != (length,):
        raise InputError(f"{name} must be {length} numbers, but has shape {array.shape}")
    numbers: list[float] = array.tolist()
    return numbers


def as_state(name: str, values: ArrayLike) -> Any:
    return ffi.new("dp_state *", as_vector(name, values, 4))


def check_rows(name: str, shape: tuple[int, ...], names: tuple[str, ...]) -> None:
    width = len(names)
    if shape[-1:] != (width,):
        listed = f"; the states are {', '.join(names)}" if width > 4 else ""
        hint = "; transpose it" if shape[:1] == (width,) else listed
        raise InputError(f"{name} must have shape (..., {width}), but has shape {shape}{hint}")


def as_states(name: str, values: ArrayLike, names: tuple[str, ...] = LINK_STATES) -> Array:
    array = as_array(name, values)
    check_rows(name, array.shape, names)
    return array


def as_row(name: str, values: ArrayLike, names: tuple[str, ...]) -> list[float]:
    """One whole state."""
    return as_vector(f"{name} ({', '.join(names)})" if names[4:] else name, values, len(names))


def as_times(name: str, values: ArrayLike) -> Array:
    array = as_array(name, values, is_time=True)
    if array.ndim != 1:
        raise InputError(f"{name} must have one dimension, but has shape {array.shape}")
    return array


def output(out: Array | None, shape: tuple[int, ...]) -> Array:
    """The caller's array if C can fill it, or a new one if there is none."""
    if out is None:
        return np.empty(shape)
    fits = isinstance(out, np.ndarray) and out.shape == shape and out.dtype == np.float64
    if not (fits and out.flags.carray):
        raise InputError(f"out must be a writable, C-contiguous float64 array of shape {shape}")
    if type(out) is not np.ndarray:
        refuse_masked("out", out)
    return out


def doubles(array: Array) -> Any:
    return ffi.from_buffer("double[]", array)


def c_states(array: Array) -> Any:
    """Also for wider rows, where the call is told their width."""
    return ffi.from_buffer("dp_state[]", array)


def copy_of(c_array: Any) -> Array:
    return np.frombuffer(ffi.buffer(c_array), dtype=np.float64).copy()
