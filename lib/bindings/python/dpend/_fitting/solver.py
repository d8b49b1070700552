"""Least squares over pieces of recordings, in a time that is proportional to their number.

A piece's start acts on that piece alone. So each start is fitted on its own for the present values,
and then eliminated by QR, which leaves a small problem in the values (variable projection).
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from .._arrays import Array
from .._errors import MemberError
from .shooting import Path, Shooting
from .track import Piece

MOST_STEPS, _MOST_STEPS_OF_A_START = 100, 8
_ROUGH_GAIN = 2e-3  # Of the misfit. A rough search ends once it could gain less.
_FINE_GAIN = 0.01  # Of one measurement's share of it: a step of a tenth of a standard error.
_LONGEST_STEP = 0.5  # In the units of the values.
_ROUNDING = 1e-9  # A generous bound on the Jacobian's relative error.


class Reduced(NamedTuple):
    """A piece's problem in few rows. A row is [derivatives, miss], weighted."""

    path: Path
    misfit: float
    numbers: int
    head: Array
    """The rows that fix the start, one for each state."""
    rest: Array
    """The rows that are free of it, without its columns."""


class Estimate(NamedTuple):
    values: Array
    pieces: dict[Piece, Reduced]
    converged: bool = False

    @property
    def misfit(self) -> float:
        return sum(each.misfit for each in self.pieces.values())

    @property
    def numbers(self) -> int:
        return sum(each.numbers for each in self.pieces.values())


def triangle(table: Array) -> Array:
    factor = np.zeros((table.shape[1],) * 2)
    factor[: len(table)] = np.linalg.qr(table, mode="r")
    return factor


class Solver:
    """A `rough` one ends early, and gives little weight to misses that are far off."""

    def __init__(self, shooting: Shooting, rough: bool, steps: int = MOST_STEPS) -> None:
        self.shooting, self.rough, self._steps = shooting, rough, steps
        self._width = shooting.width

    def reduce(self, piece: Piece, path: Path, anchored: bool = True) -> Reduced:
        """An `anchored` start resists a step of a radian, so that it is always determined."""
        track = self.shooting.tracks[piece.recording]
        used = np.isfinite(path.misses) & ~track.bad[piece.rows, None]
        table = np.concatenate([path.derivatives, path.misses[..., None]], axis=-1)
        table = (table / track.noise[:, None])[used]
        squares = table[:, -1] ** 2
        if self.rough:  # Cauchy's loss.
            far = np.maximum(track.limit / 3 * track.per_radian / track.noise, 4) ** 2
            far = np.broadcast_to(far, used.shape)[used]
            table /= np.sqrt(1 + squares / far)[:, None]
            squares = far * np.log1p(squares / far)
        n = self._width
        anchor = np.eye(n, table.shape[1]) * track.stiffness(path.states)[:, None]
        factor = triangle(np.vstack([table, anchor * anchored]))
        return Reduced(path, float(squares.sum()), len(table), factor[:n], factor[n:, n:])

    def _at(self, values: Array, piece: Piece, start: Array) -> Reduced:
        return self.reduce(piece, self.shooting.follow(values, piece, start))

    def _is_worth(self, gain: float, misfit: float, count: int) -> bool:
        return gain > misfit * (_ROUGH_GAIN if self.rough else _FINE_GAIN / max(count, 1))

    def _stepped(self, values: Array, piece: Piece, fitted: Reduced, share: float) -> Reduced:
        step = np.linalg.solve(fitted.head[:, : self._width], fitted.head[:, -1])
        try:
            return self._at(values, piece, fitted.path.start - share * step)
        except MemberError:
            return fitted

    def settle(self, values: Array, piece: Piece, start: Array) -> Reduced:
        """Fits one start by Gauss-Newton steps. It raises a MemberError if `start` cannot run."""
        best, share = self._at(values, piece, start), 1.0
        for _ in range(_MOST_STEPS_OF_A_START):
            if not self._is_worth(share * (best.head[:, -1] ** 2).sum(), best.misfit, best.numbers):
                break
            trial = self._stepped(values, piece, best, share)
            if trial.misfit > best.misfit:
                # Chaos magnifies a step's error of second order, but in one direction only. A step
                # back along that direction alone mends it.
                trial = self._mended(values, piece, trial)
            if trial.misfit < best.misfit:
                best, share = trial, min(2 * share, 1)
            else:
                share /= 4
        return best

    def _mended(self, values: Array, piece: Piece, fitted: Reduced) -> Reduced:
        left = np.linalg.svd(fitted.head[:, : self._width])[0][:, 0]
        head = fitted.head.copy()
        head[:, -1] = left * (left @ head[:, -1])
        mended = self._stepped(values, piece, fitted._replace(head=head), 1)
        return mended if mended.misfit < fitted.misfit else fitted

    def begin(self, values: Array, starts: Iterable[tuple[Piece, Array]]) -> Estimate:
        return Estimate(values, {p: self.settle(values, p, start) for p, start in starts})

    def reweigh(self, estimate: Estimate) -> Estimate:
        """After a change of the noise or the bad frames."""
        pieces = {p: self.reduce(p, each.path) for p, each in estimate.pieces.items()}
        return estimate._replace(pieces=pieces)

    def stack(self, rows: Iterable[tuple[Piece, Array]]) -> Array:
        """Rows that are free of starts, as one triangle over all values and the miss."""
        by_recording: dict[int, list[Array]] = {}
        for piece, each in rows:
            by_recording.setdefault(piece.recording, []).append(each)
        tables = []
        for recording, own in by_recording.items():
            factor = triangle(np.vstack(own))
            tables.append(np.zeros((len(factor), len(self.shooting.guess) + 1)))
            tables[-1][:, [*self.shooting.columns(recording), -1]] = factor
        return triangle(np.vstack(tables))

    def units(self, estimate: Estimate) -> Array:
        """A large change of each value. For a parameter guessed as 0, its effect tells."""
        shooting, count = self.shooting, len(self.shooting.free)
        effects, typical = np.zeros(count), 0.0
        for piece, each in estimate.pieces.items():
            pace = shooting.tracks[piece.recording].pace
            typical += ((each.head[:, :4] / [1, 1, pace, pace]) ** 2).sum() / 100
            by_values = np.vstack([each.head[:, self._width :], each.rest])
            effects += (by_values[:, :count] ** 2).sum(0)
        by_effect = np.sqrt(typical / np.where(effects > 0, effects, typical))
        guess = shooting.guess[:count]
        sizes = np.maximum(np.abs(guess), np.abs(estimate.values[:count]))
        own = np.where(guess != 0, sizes, np.maximum(sizes, by_effect))
        return np.concatenate([own, *(track.sensor.units for track in shooting.tracks)])

    def moved(self, estimate: Estimate, step: Array) -> Estimate | None:
        """With other values, and starts that make up for them. None if that is no valid model."""
        starts = []
        for piece, (path, _, _, head, _) in estimate.pieces.items():
            effect = head[:, self._width : -1] @ step[self.shooting.columns(piece.recording)]
            starts.append((piece, path.start - np.linalg.solve(head[:, : self._width], effect)))
        try:
            return self.begin(np.clip(estimate.values + step, *self.shooting.ranges.T), starts)
        except MemberError:
            return None

    def _step(self, values: Array, units: Array, table: Array, damping: float) -> Array:
        """Levenberg's, within the values' ranges. What must be positive is at most halved."""
        from scipy.optimize import lsq_linear

        lowest, highest = self.shooting.ranges.T
        lowest = np.where(lowest > 0, np.maximum(lowest, values / 2), lowest)
        low = np.maximum((lowest - values) / units, -_LONGEST_STEP)
        high = np.minimum((highest - values) / units, _LONGEST_STEP)
        matrix = np.vstack([table[:, :-1] * units, damping * np.eye(len(units))])
        target = np.append(-table[:, -1], np.zeros(len(units)))
        size = float(np.linalg.norm(target)) or 1.0
        found = lsq_linear(matrix / size, target / size, (low, high), "bvls", tol=1e-14)
        return np.asarray(found.x * units)

    def solve(self, estimate: Estimate, tick: Callable[[], object] = lambda: None) -> Estimate:
        """Improves the values until they have settled."""
        damping = 0.0
        for _ in range(self._steps if len(estimate.values) else 0):
            table = self.stack((piece, each.rest) for piece, each in estimate.pieces.items())
            units, size = self.units(estimate), float(np.linalg.norm(table[:, -1]))
            # Without this much, rounding would drive what the data do not fix.
            least = math.sqrt(_ROUNDING * np.linalg.norm(table[:, :-1] * units) * size) + 1e-150
            step = self._step(estimate.values, units, table, max(damping, least))
            gain = size**2 - float(np.sum((table @ np.append(step, 1)) ** 2))
            if not self._is_worth(gain, estimate.misfit, estimate.numbers):
                break
            trial = self.moved(estimate, step)
            gained = -math.inf if trial is None else estimate.misfit - trial.misfit
            if gained < gain / 4:  # This about halves the step.
                damping = max(2 * damping, math.sqrt(gain) / float(np.linalg.norm(step / units)))
            elif gained > gain / 2:
                damping /= 3
            estimate = trial if trial is not None and gained > 0 else estimate
            tick()
        else:
            return estimate._replace(converged=len(estimate.values) == 0)
        return estimate._replace(converged=True)
