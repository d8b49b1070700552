"""NumPy arrays as C arrays. Contiguous float64 data is never copied."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._ffi import ffi

Array = NDArray[np.float64]


def as_array(values: ArrayLike) -> Array:
    array = np.asarray(values, dtype=np.float64, order="C")
    return array if array.flags.aligned else array.copy()


def as_vector(name: str, values: ArrayLike, length: int) -> list[float]:
    """A list, which cffi takes for a small array or struct."""
    array = np.asarray(values, dtype=np.float64)
    if array.shape != (length,):
        raise InputError(f"{name} must be {length} numbers, but has shape {array.shape}")
    numbers: list[float] = array.tolist()
    return numbers


def as_state(name: str, values: ArrayLike) -> Any:
    return ffi.new("dp_state *", as_vector(name, values, 4))


def as_states(name: str, values: ArrayLike) -> Array:
    array = as_array(values)
    if array.shape[-1:] != (4,):
        hint = "; transpose it" if array.shape[:1] == (4,) else ""
        raise InputError(f"{name} must have shape (..., 4), but has shape {array.shape}{hint}")
    return array


def as_times(name: str, values: ArrayLike) -> Array:
    array = as_array(values)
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
    return out


def doubles(array: Array) -> Any:
    return ffi.from_buffer("double[]", array)


def copy_of(c_array: Any) -> Array:
    return np.frombuffer(ffi.buffer(c_array), dtype=np.float64).copy()
