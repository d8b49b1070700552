"""How a state shows in the measurements: on encoders, or as markers in a camera's picture.

Each sensor has unknowns of its own, its calibration, which the fit finds along with the model.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._arrays import Array
from .recording import Recording

CART_X = 4  # Its place in a state.

_NORMAL_MAD = 1.4826  # The standard deviation of a normal number, over its median size.
_UNSURE_LENGTH = 0.3  # The relative error of the guess at l1 / l2.
_SCATTER = 0.01  # Of a marker, in links: it only weighs the guess against the arc.
_POINTS_FOR_A_CIRCLE = 2000
_OFF_THE_LINK = 0.2  # A marker this share of a link from where it can be is on something else.


def wrapped(angles: Array) -> Array:
    return np.asarray(angles - math.tau * np.rint(angles / math.tau))


def typical_size(values: Array) -> float:
    """The standard deviation about 0, whatever a few wild values are. NaN is left out."""
    sizes = np.abs(values[np.isfinite(values)])
    return _NORMAL_MAD * float(np.median(sizes)) if len(sizes) else 0.0


class Seen(NamedTuple):
    """The model less the measurements, and the derivatives of that."""

    misses: Array
    by_state: Array
    by_calibration: Array
    by_parameters: dict[str, Array]


class Camera(NamedTuple):
    """How a recording's markers lie in its picture."""

    pivot: tuple[float, float]
    """In the markers' coordinates; with a cart, where cart_x is 0."""
    scale: float
    """The markers' units in a metre."""
    tilt: float
    """How far the true vertical is turned counter-clockwise in the picture, rad."""
    y_down: bool


class Encoders:
    def __init__(self, recording: Recording) -> None:
        columns = [each for each in (recording.angles, recording.rates) if each is not None]
        self.measured: Array = np.hstack(columns)
        self._given = recording.offsets
        self.names = [] if self._given is not None else ["offset1", "offset2"]
        self.guess, self.units = np.zeros(len(self.names)), np.ones(len(self.names))
        self.radians = np.ones(2)
        """The angle that one unit of a miss amounts to, in the columns that are not rates."""
        self.impossible = np.zeros(len(self.measured), dtype=bool)

    def hold_offsets(self) -> None:
        self._given, self.names = self._given or [0, 0], []
        self.guess = self.units = np.zeros(0)

    def offsets(self, calibration: Array) -> Array:
        return calibration if self._given is None else np.array(self._given, dtype=float)

    def as_angles(self, calibration: Array) -> Array:
        """The measured angles, and any rates."""
        return np.hstack([self.measured[:, :2] - self.offsets(calibration), self.measured[:, 2:]])

    def see(self, rows: slice, states: Array, _: Mapping[str, float], calibration: Array) -> Seen:
        width = self.measured.shape[1]
        misses = states[:, :width] - self.measured[rows]
        misses[:, :2] = wrapped(misses[:, :2] + self.offsets(calibration))
        return Seen(misses, np.eye(width, states.shape[1]), np.eye(width, len(self.names)), {})


def _fit_circle(points: Any, radius: float) -> tuple[complex, float]:
    """The centre and radius. A short arc leans on the guess at the radius, and hangs below."""
    from scipy.optimize import least_squares

    middle = complex(np.median(points.real), np.median(points.imag))
    points = (points[:: math.ceil(len(points) / _POINTS_FOR_A_CIRCLE)] - middle) / radius

    def misses(circle: Array) -> Array:
        off = np.abs(points - complex(*circle[:2])) - circle[2]
        return np.append(off / _SCATTER, (circle[2] - 1) / _UNSURE_LENGTH)

    centres = (0, 1), (0, 0), (0, -1), (1, 0), (-1, 0)
    fits = [least_squares(misses, [*centre, 1], loss="cauchy", max_nfev=50) for centre in centres]
    best = min(fits, key=lambda fit: fit.cost + (fit.x[1] < 0))
    return middle + radius * complex(*best.x[:2]), radius * float(best.x[2])


def _find_rail(points: Any, radius: float, slides: Array) -> complex:
    """How the picture shifts as the cart moves by a link, which `slides` count in."""
    from scipy.optimize import least_squares

    known = np.flatnonzero(np.isfinite(points))
    known = known[:: math.ceil(len(known) / _POINTS_FOR_A_CIRCLE)]
    points, slides = points[known] / radius, slides[known]

    def misses(x: Array) -> Array:
        off = np.abs(points - complex(*x[:2]) - complex(*x[2:4]) * slides) - x[4]
        return np.append(off / _SCATTER, (x[2:] - (1, 0, 1)) / _UNSURE_LENGTH)

    centre, _ = _fit_circle(points - slides, 1)
    best = least_squares(misses, [centre.real, centre.imag, 1, 0, 1], loss="cauchy", max_nfev=200)
    return radius * complex(*best.x[2:4])


class Markers:
    """Points are complex numbers here, with y up. A link points along -i exp(i theta)."""

    names = ("pivot_x", "pivot_y", "scale", "tilt")

    def __init__(self, recording: Recording, model: Mapping[str, float], y_down: bool) -> None:
        self.y_down = y_down
        pairs = [each for each in (recording.elbow, recording.tip) if each is not None]
        self.measured: Array = np.hstack(pairs) * ([1, -1] * 2 if y_down else 1)
        self._elbow, self._tip = (self.measured[:, ::2] + 1j * self.measured[:, 1::2]).T
        lower = float(np.nanmedian(np.abs(self._tip - self._elbow))) or 1.0
        upper, rail, self._cart = lower * model["l1"] / model["l2"], 0j, np.zeros(len(recording.t))
        self._has_cart = recording.cart is not None
        if recording.cart is not None:
            known = np.isfinite(recording.cart)
            self._cart = np.interp(recording.t, recording.t[known], recording.cart[known])
            rail = _find_rail(self._elbow, upper, self._cart / model["l1"]) / model["l1"]
        elbows = self._elbow - rail * self._cart
        pivot, upper = _fit_circle(elbows[np.isfinite(elbows)], upper)
        scale = abs(rail) or upper / model["l1"]
        self.guess = np.array([pivot.real, pivot.imag, scale, np.angle(rail)])
        self.units = np.array([upper, upper, self.guess[2], 1])
        self.radians = np.full(4, 1 / max(upper, lower))
        self.impossible = (np.abs(np.abs(elbows - pivot) / upper - 1) > _OFF_THE_LINK) | (
            np.abs(np.abs(self._tip - self._elbow) / lower - 1) > _OFF_THE_LINK
        )
        if self.impossible.mean() > 0.5:  # Then the circle is what is wrong.
            self.impossible[:] = False

    def camera(self, calibration: Array) -> Camera:
        x, y, scale, tilt = calibration.tolist()
        return Camera((x, -y if self.y_down else y), scale, tilt, self.y_down)

    def as_angles(self, calibration: Array) -> Array:
        x, y, scale, tilt = calibration
        pivots = complex(x, y) + scale * np.exp(1j * tilt) * self._cart
        links = np.column_stack([self._elbow - pivots, self._tip - self._elbow])
        return wrapped(np.angle(1j * links) - tilt)

    def see(
        self, rows: slice, states: Array, model: Mapping[str, float], calibration: Array
    ) -> Seen:
        def of_markers(upper: Any, lower: Any) -> Array:
            """The four columns, from what each link adds."""
            tip = upper + lower
            return np.stack([upper.real, upper.imag, tip.real, tip.imag], axis=1)

        x, y, scale, tilt = calibration
        along = -1j * scale * np.exp(1j * (states[:, :2].T + tilt))
        upper, lower, none = model["l1"] * along[0], model["l2"] * along[1], 0 * along[0]
        by_state = np.zeros((len(states), 4, states.shape[1]))
        by_state[..., 0], by_state[..., 1] = of_markers(1j * upper, 0), of_markers(none, 1j * lower)
        shifts = of_markers(none + 1, 0), of_markers(none + 1j, 0)
        if self._has_cart:
            rail = none + scale * np.exp(1j * tilt)
            by_state[..., CART_X], upper = of_markers(rail, 0), upper + rail * states[:, CART_X]
        places = of_markers(upper, lower)
        return Seen(
            places + np.array([x, y, x, y]) - self.measured[rows],
            by_state,
            np.stack([*shifts, places / scale, of_markers(1j * upper, 1j * lower)], axis=-1),
            {"l1": of_markers(along[0], 0), "l2": of_markers(none, along[1])},
        )


Sensor: TypeAlias = Encoders | Markers
