"""Measurements as the user gives them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array, as_array, as_times, as_vector
from .._errors import InputError

FEWEST_SAMPLES = 3  # Of each angle in a piece: two only fix its start.


def _with_gaps(name: str, values: Any) -> Array:
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(float), np.nan)
    return as_array(name, values).copy()


def _refuse_row(wrong: Any, cause: str) -> None:
    if wrong.any():
        raise InputError(f"row {wrong.argmax()}: {cause}")


class Recording:
    """Measurements at the n increasing times `t`, for `fit`. NaN is a gap.

    Give either `angles`, with or without `rates`, or the markers `elbow` and `tip`. Each has shape
    (n, 2).

    - `angles` are theta1 and theta2 in radians, and may be wrapped. The fit finds the encoders' two
      `offsets`, which is what they read when hanging straight down, unless you give them.
    - Markers are x and y in pixels or any other unit, with y up or down. The fit finds the pivot,
      the scale and the camera's tilt. The camera must face the plane of the swing, and be within
      about 45 degrees of upright.
    - `cart` is the position of a cart, m, with shape (n,), from the zero of the model's cart_x.
      Markers are then in a picture that does not move with the cart.
    - `inputs` maps parameters, such as "torque1", to their n values. Each is held from its own time
      to the next, so the last may be left out.
    """

    def __init__(
        self,
        t: ArrayLike,
        angles: ArrayLike | None = None,
        rates: ArrayLike | None = None,
        *,
        elbow: ArrayLike | None = None,
        tip: ArrayLike | None = None,
        cart: ArrayLike | None = None,
        inputs: Mapping[str, ArrayLike] | None = None,
        offsets: ArrayLike | None = None,
    ) -> None:
        self.t = as_times("t", t).copy()
        _refuse_row(~np.isfinite(self.t), "t must be finite")
        _refuse_row(np.append(False, self.t[1:] <= self.t[:-1]), "t must increase")
        self.angles, self.rates = self._series("angles", angles), self._series("rates", rates)
        self.elbow, self.tip = self._series("elbow", elbow), self._series("tip", tip)
        self.cart = self._series("cart", cart, ())
        self.offsets = None if offsets is None else as_vector("offsets", offsets, 2)
        self.inputs = {name: self._held(name, values) for name, values in (inputs or {}).items()}
        self._check_kind()

    def _series(self, name: str, values: Any, row: tuple[int, ...] = (2,)) -> Array | None:
        if values is None:
            return None
        series, shape = _with_gaps(name, values), (len(self.t), *row)
        if series.shape != shape:
            raise InputError(
                f"there are {len(self.t)} times, so {name} must have shape {shape}, "
                f"but has shape {series.shape}"
            )
        infinite = np.isinf(series).any(axis=tuple(range(1, series.ndim)))
        _refuse_row(infinite, f"{name} measured is infinite; a gap is NaN")
        return series

    def _held(self, name: str, values: ArrayLike) -> Array:
        held, count = as_array(f"inputs[{name!r}]", values), len(self.t)
        if held.shape not in ((count,), (count - 1,)):
            raise InputError(
                f"inputs[{name!r}] must have a value for each of the {count} times, "
                f"but has shape {held.shape}"
            )
        held = held[: count - 1].copy()
        _refuse_row(~np.isfinite(held), f"the input {name} must be finite; it can have no gaps")
        return held

    def _check_kind(self) -> None:
        if self.angles is not None and self.elbow is None and self.tip is None:
            counts = dict(zip(("theta1", "theta2"), np.isfinite(self.angles).sum(axis=0)))
        elif self.elbow is None or self.tip is None or self.angles is not None:
            raise InputError("a recording needs either angles, or both the markers elbow and tip")
        elif self.rates is not None or self.offsets is not None:
            raise InputError("rates and offsets go with angles, and not with markers")
        else:
            counts = {"both markers": np.isfinite(self.elbow + self.tip).all(axis=1).sum()}
        if self.cart is not None:
            counts["cart"] = np.isfinite(self.cart).sum()
        for name, count in counts.items():
            if count < FEWEST_SAMPLES:
                raise InputError(f"there are {count} values of {name}; a fit needs at least 3")

    def __repr__(self) -> str:
        kinds = [
            n for n in ("angles", "rates", "elbow", "tip", "cart") if getattr(self, n) is not None
        ]
        return f"<Recording of {', '.join([*kinds, *self.inputs])} at {len(self.t)} times>"


def as_recording(name: str, given: Any) -> Recording:
    """From a Recording, or from a pair of times and angles or states."""
    if isinstance(given, Recording):
        return given
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise InputError(
            f"{name} must be a Recording or a pair (t, measured); one recording is [(t, measured)]"
        )
    t, measured = as_times(f"t of {name}", given[0]), _with_gaps(f"measured of {name}", given[1])
    if measured.shape not in ((len(t), 2), (len(t), 4)):
        raise InputError(
            f"{name} has {len(t)} times, so measured must have shape ({len(t)}, 2) or "
            f"({len(t)}, 4), but has shape {measured.shape}"
        )
    try:
        return Recording(t, *np.split(measured, measured.shape[1] // 2, axis=1))
    except InputError as error:
        raise InputError(f"{name}, {error}") from None
