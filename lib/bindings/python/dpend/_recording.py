"""Measurements for `fit`: checking them, cutting them into pieces, and guessing a piece's start."""

from __future__ import annotations

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, as_array, as_times
from ._errors import InputError

_FEWEST_SAMPLES = 3  # Of each angle in a piece: two only fix its start.
_SAMPLES_IN_A_SHORT_PIECE = 4


class Piece(NamedTuple):
    """Rows of a recording, which the model follows from a start of their own."""

    recording: int
    first: int
    stop: int


def wrapped(angles: Array) -> Array:
    return np.asarray(angles - math.tau * np.rint(angles / math.tau))


def _checked(name: str, pair: Any) -> tuple[Array, Array]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"{name} must be a pair (t, measured); one recording is [(t, measured)]")
    t, measured = as_times(f"t of {name}", pair[0]), pair[1]
    if np.ma.isMaskedArray(measured):
        measured = np.ma.filled(measured.astype(float), np.nan)
    measured = as_array(f"measured of {name}", measured)
    if measured.shape not in ((len(t), 2), (len(t), 4)):
        raise InputError(
            f"{name} has {len(t)} times, so measured must have shape ({len(t)}, 2) or "
            f"({len(t)}, 4), but has shape {measured.shape}"
        )
    for wrong, cause in (
        (~np.isfinite(t), "t must be finite"),
        (np.append(False, t[1:] <= t[:-1]), "t must increase"),
        (np.isinf(measured).any(axis=1), "measured is infinite; a gap is NaN"),
    ):
        if wrong.any():
            raise InputError(f"{name}, row {wrong.argmax()}: {cause}")
    for link, count in enumerate(np.isfinite(measured[:, :2]).sum(axis=0), 1):
        if count < _FEWEST_SAMPLES:
            raise InputError(f"{name} has {count} values of theta{link}; a fit needs at least 3")
    return t.copy(), measured.copy()


class Recording:
    def __init__(self, index: int, pair: Any) -> None:
        self.index = index
        self.t, self.measured = _checked(f"recordings[{index}]", pair)
        self.known = np.isfinite(self.measured)
        self._rows = np.flatnonzero(self.known.any(axis=1))
        self._curves = [
            (self.t[known], np.unwrap(angle[known]))
            for angle, known in zip(self.measured.T[:2], self.known.T)
        ]
        angles = np.column_stack([np.interp(self.t[self._rows], *c) for c in self._curves])
        self.spread = min(float(np.sqrt(angles.var(axis=0).sum())), 1.0)
        """How far the angles move, rad."""
        self.pace = self._time_to_move(angles)
        """How long they take to, s."""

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
        by_samples = math.log2(min(len(t) for t, _ in self._curves) / _SAMPLES_IN_A_SHORT_PIECE)
        depth = max(min(math.ceil(by_time), math.floor(by_samples)), 0)
        while not self.pieces(depth):
            depth -= 1
        return depth

    def pieces(self, depth: int) -> list[Piece]:
        """The recording halved `depth` times, less the parts that lie in gaps."""
        t = self.t[self._rows]
        cuts = np.searchsorted(t, t[0] + (t[-1] - t[0]) * (np.arange(1, 2**depth) / 2**depth))
        return [
            Piece(self.index, int(self._rows[first]), int(self._rows[stop - 1]) + 1)
            for first, stop in itertools.pairwise([0, *cuts, len(t)])
            if self.known[self._rows[first:stop], :2].sum(axis=0).min() >= _FEWEST_SAMPLES
        ]

    def guess_state(self, row: int) -> Array:
        """From a parabola through the nearest samples of each angle, or the measured rates."""
        state = np.empty(4)
        for link, (t, angle) in enumerate(self._curves):
            distance = np.abs(t - self.t[row])
            near = distance <= max(self.pace / 4, np.sort(distance)[_FEWEST_SAMPLES - 1])
            parabola = np.polynomial.Polynomial.fit(t[near], angle[near], 2)
            state[link::2] = parabola(self.t[row]), parabola.deriv()(self.t[row])
        if self.measured.shape[1] == 4:
            state[2:] = np.where(self.known[row, 2:], self.measured[row, 2:], state[2:])
        return state

    def misses(self, rows: slice, states: Array) -> Array:
        """The model less the measurements, modulo a turn. Gaps are NaN."""
        misses = states[:, : self.measured.shape[1]] - self.measured[rows]
        misses[:, :2] = wrapped(misses[:, :2])
        return misses
