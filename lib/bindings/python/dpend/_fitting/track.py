"""A recording during a fit: its pieces, a guess at each one's start, its noise and bad frames."""

from __future__ import annotations

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from .._arrays import Array
from .._system import System
from .recording import FEWEST_SAMPLES, Recording
from .sensors import CART_X, Sensor, typical_size, wrapped

_SAMPLES_IN_A_SHORT_PIECE = 4
_SAMPLES_FOR_NOISE = 20  # A column with fewer makes them up from its fellow's misses.
_LONGEST_BAD_RUN = 10  # Frames. A longer run is taken for a fault of the model.
_BAD = 6  # Standard deviations. Noise gives one such value in some 1e7.
_CALM = 0.01  # Keeps samples that are close in time from giving a wild slope out of their noise.
_ASTRAY = 0.2  # A miss, as a share of the motion, that no longer guides the search.
_LEAST_NOISE = 1e-9  # As a share of the motion. Misses below it are rounding.


class Piece(NamedTuple):
    """Rows of a recording, which the model follows from a start of their own."""

    recording: int
    first: int
    stop: int

    @property
    def rows(self) -> slice:
        return slice(self.first, self.stop)


def rms(values: Array) -> float:
    return math.sqrt(np.nansum(values**2) / max(np.isfinite(values).sum(), 1))


def _running_median(values: Array, width: int) -> Array:
    from scipy.ndimage import median_filter

    return np.asarray(median_filter(values, width, mode="mirror"))


def _leaps(angle: Array) -> Any:
    """Where an angle lies several of its larger steps away from its neighbours."""
    around = np.arctan2(_running_median(np.sin(angle), 7), _running_median(np.cos(angle), 7))
    return np.abs(wrapped(angle - around)) > 4 * np.quantile(np.abs(wrapped(np.diff(angle))), 0.8)


class Track:
    def __init__(self, index: int, recording: Recording, sensor: Sensor, system: System) -> None:
        self.index, self.t, self.inputs, self.sensor = index, recording.t, recording.inputs, sensor
        self._first_guess, self.width = np.array(system.state), len(system.state_names)
        self._has_cart, self._link = "cart_x" in system.state_names, system.l1
        self._fewest = _SAMPLES_IN_A_SHORT_PIECE + self.width - 4  # One more for each unknown.
        self.cart, self.measured, self._radians = recording.cart, sensor.measured, sensor.radians
        if self.cart is not None:  # It is the first column, and a link's length counts as a radian.
            self.measured = np.column_stack([self.cart, sensor.measured])
            self._radians = np.append(1 / self._link, sensor.radians)
        self._angles = sensor.as_angles(sensor.guess)
        self.bad = self._suspects()
        """The frames that are left out."""
        self._known = np.isfinite(self._angles[:, :2]) & ~self.bad[:, None]
        self._rows = np.flatnonzero(np.isfinite(self.measured).any(axis=1))
        self._curves = [
            (self.t[known], np.unwrap(angle[known]))
            for angle, known in zip(self._angles.T, self._known.T)
        ]
        angles = np.column_stack([np.interp(self.t[self._rows], *c) for c in self._curves])
        if self.cart is not None:
            known = np.flatnonzero(np.isfinite(self.cart))
            known = known[~_leaps(self.cart[known] / (np.ptp(self.cart[known]) or 1))]
            self._cart_curve = self.t[known], self.cart[known]
        self.spread = min(float(np.sqrt(angles.var(axis=0).sum())), 1.0)
        """How far the angles move, rad."""
        self.pace = self._time_to_move(angles)
        """How long they take to, s."""
        rates = sensor.measured.shape[1] - len(sensor.radians)
        self.per_radian = np.append(1 / self._radians, [1 / self.pace] * rates)
        """What a radian amounts to in each column."""
        self.limit = _ASTRAY * (self.spread or 1)
        """Beyond this miss, rad, the model has lost the motion."""
        self.noise = self.per_radian * self.limit / 4
        """The size of the misses in each column."""

    def _suspects(self) -> Any:
        """The frames that look bad before there is a model to judge by."""
        suspects, known = self.sensor.impossible.copy(), np.isfinite(self._angles[:, :2])
        for angle, rows in zip(self._angles.T, map(np.flatnonzero, known.T)):
            suspects[rows] |= _leaps(angle[rows])
        enough = (known & ~suspects[:, None]).sum(axis=0).min() >= 2 * FEWEST_SAMPLES
        return suspects & enough

    def _time_to_move(self, angles: Array) -> float:
        lag, t = 1, self.t[self._rows]
        while 2 * lag < len(t):
            if np.mean(np.hypot(*(angles[lag:] - angles[:-lag]).T)) > self.spread:
                break
            lag = math.ceil(1.3 * lag)
        return float(np.median(t[lag:] - t[:-lag]))

    def depth_of_short_pieces(self) -> int:
        """How often to halve it, until a wrong model cannot lose its way in a piece."""
        by_time = math.log2((self.t[self._rows[-1]] - self.t[self._rows[0]]) / (2 * self.pace))
        by_samples = math.log2(min(len(t) for t, _ in self._curves) / self._fewest)
        depth = max(min(math.ceil(by_time), math.floor(by_samples)), 0)
        while not self.pieces(depth):
            depth -= 1
        return depth

    def _between(self, cuts: list[int]) -> list[Piece]:
        """The pieces between places in `_rows`, less those that lie in gaps."""
        return [
            Piece(self.index, int(self._rows[first]), int(self._rows[stop - 1]) + 1)
            for first, stop in itertools.pairwise(cuts)
            if self._known[self._rows[first:stop]].sum(axis=0).min() >= FEWEST_SAMPLES
        ]

    def pieces(self, depth: int) -> list[Piece]:
        """The recording halved `depth` times."""
        t = self.t[self._rows]
        cuts = np.searchsorted(t, t[0] + (t[-1] - t[0]) * (np.arange(1, 2**depth) / 2**depth))
        return self._between([0, *cuts, len(t)])

    def halves(self, piece: Piece) -> list[Piece]:
        """Nothing, if it is short already."""
        first, stop = np.searchsorted(self._rows, [piece.first, piece.stop]).tolist()
        halves = self._between([first, (first + stop) // 2, stop])
        is_short = self.t[piece.stop - 1] - self.t[piece.first] < self.pace
        return halves if len(halves) == 2 and not is_short else []

    def first_rows(self, piece: Piece) -> int:
        """How many rows of a piece are enough to fit its start."""
        by_time = np.searchsorted(self.t[piece.rows], self.t[piece.first] + self.pace)
        counts = self._known[piece.rows].cumsum(axis=0).min(axis=1)
        by_samples = np.searchsorted(counts, self._fewest) + 1
        return int(min(max(by_time, by_samples), piece.stop - piece.first))

    def _value_and_rate(self, t: Array, values: Array, now: float) -> tuple[float, float]:
        """From a parabola through the nearest samples."""
        low, high = np.searchsorted(t, [now - self.pace / 4, now + self.pace / 4])
        around = slice(max(low - FEWEST_SAMPLES, 0), high + FEWEST_SAMPLES)
        distance = np.abs(t[around] - now)
        near = distance <= max(self.pace / 4, np.sort(distance)[:FEWEST_SAMPLES][-1])
        powers = np.vander((t[around][near] - now) / self.pace, 3, increasing=True)
        normal = powers.T @ powers + np.diag([0, _CALM, _CALM / 10]) ** 2
        value, slope, _ = np.linalg.solve(normal, powers.T @ values[around][near])
        return value, slope / self.pace

    def guess_state(self, row: int) -> Array:
        """From the measurements. A state that none shows starts as in the first guess."""
        state, now = self._first_guess.copy(), self.t[row]
        for link, curve in enumerate(self._curves):
            state[link:4:2] = self._value_and_rate(*curve, now)
        if self._angles.shape[1] == 4 and not self.bad[row]:
            rates = self._angles[row, 2:]
            state[2:4] = np.where(np.isnan(rates), state[2:4], rates)
        if self.cart is not None:
            state[CART_X : CART_X + 2] = self._value_and_rate(*self._cart_curve, now)
        return state

    def stiffness(self, states: Array) -> Array:
        """One over a large change of each state: a radian, or for a formula's, its own size."""
        known = [1, 1, self.pace, self.pace] + [
            1 / self._link,
            self.pace / self._link,
        ] * self._has_cart
        sizes = np.abs(states[:, len(known) :]).max(axis=0)
        return np.append(known, 1 / np.maximum(sizes, 1))

    def in_radians(self, piece: Piece, misses: Array) -> Array:
        """The misses of the columns that are not rates, with NaN for bad frames."""
        places = misses[:, : len(self._radians)] * self._radians
        return np.where(self.bad[piece.rows, None], np.nan, places)

    def learn_noise(self, by_piece: dict[Piece, Array]) -> bool:
        """Finds the bad frames in some pieces, and the noise of the rest. True if that is news.

        A bad frame stands out from its neighbours' misses. A fault of the model changes smoothly.
        """
        rows = np.concatenate([np.arange(piece.first, piece.stop) for piece in by_piece])
        misses = np.vstack([*by_piece.values()])
        least = _LEAST_NOISE * (self.spread or 1) * self.per_radian
        bad = self.sensor.impossible[rows]
        for column, floor in zip(misses.T, least):
            known = np.flatnonzero(np.isfinite(column) & ~self.sensor.impossible[rows])
            if len(known) > 2 * _LONGEST_BAD_RUN:
                jumps = column[known] - _running_median(column[known], 2 * _LONGEST_BAD_RUN + 1)
                bad[known] |= np.abs(jumps) > _BAD * max(typical_size(column[known]), floor)
        ends = np.cumsum([len(each) for each in by_piece.values()])
        for piece, own in zip(by_piece, np.split(bad, ends)):
            if 3 * own.sum() > len(own):  # Then it is the piece's start that is wrong.
                own[:] = self.sensor.impossible[piece.rows]
        noise, good = np.empty_like(self.noise), misses[~bad]
        for column, own in enumerate(good.T):
            alike = self.per_radian == self.per_radian[column]
            pooled = rms(good[:, alike])
            count = int(np.isfinite(own).sum())
            lent = max(_SAMPLES_FOR_NOISE - count, 0)
            noise[column] = math.sqrt((np.nansum(own**2) + lent * pooled**2) / (count + lent))
        noise = noise.clip(min=least)
        is_news = (bad != self.bad[rows]).any() or not np.allclose(noise, self.noise, 0.05, 0)
        self.bad[rows], self.noise = bad, noise
        return bool(is_news)
