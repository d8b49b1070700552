"""How far a fit can be trusted: standard errors, one-sided bounds, and doubts about the model."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from .._arrays import Array
from .._errors import MemberError
from .._parameters import PARAMETERS
from .result import Bound
from .sensors import typical_size
from .solver import Estimate, Solver
from .track import Track, rms

_NO_EFFECT = 1e-11  # Relative to a value's whole effect; rounding leaves about 1e-15.
_NO_PART = 1e-5
_SMOOTH = {row.name for row in PARAMETERS if row.group != "contact"}
_SMOOTH -= {"cart_dry", "cart_min", "cart_max"}
_RULED_OUT = 9  # The rise of the misfit, in squared standard deviations, at a bound.
_FAR_BEYOND_NOISE = 3
_NEGLIGIBLE_MISS = 1e-6  # As a share of the motion.
_SHORT_PIECE = 16  # In the recording's paces, which is about three swings.
_TAME_GROWTH = 100  # A right model never loses a piece in which a nudge grows by less.
_MANY_BAD_FRAMES = 0.2


def _in_few_terms(basis: Array) -> Array:
    """The same space in reduced row echelon form, which parts unrelated combinations."""
    basis = basis.copy()
    for n, row in enumerate(basis):
        pivot = np.abs(row).argmax()
        row /= row[pivot]
        others = np.arange(len(basis)) != n
        basis[others] -= np.outer(basis[others, pivot], row)
    return np.where(np.abs(basis) > _NO_PART, basis, 0)


class Uncertainty:
    """From what is left of each value's effect once the starts have made up for it."""

    def __init__(self, solver: Solver, estimate: Estimate) -> None:
        self._solver, self._estimate, width = solver, estimate, solver.shooting.width
        pieces = {p: solver.reduce(p, e.path, anchored=False) for p, e in estimate.pieces.items()}
        rest = solver.stack((piece, each.rest) for piece, each in pieces.items())
        heads = solver.stack((piece, each.head[:, width:]) for piece, each in pieces.items())
        spare = max(estimate.numbers - width * len(pieces) - len(estimate.values), 1)
        self._variance = max(estimate.misfit / spare, 1e-60)
        effects = np.linalg.norm(np.vstack([rest, heads])[:, :-1], axis=0)
        effects = np.where(effects > 0, effects, 1)
        _, strengths, directions = np.linalg.svd(rest[:-1, :-1] / effects)
        seen = strengths > _NO_EFFECT
        root = directions[seen] / strengths[seen, None] / effects
        self.covariance: Array = self._variance * root.T @ root
        self._unseen = _in_few_terms(directions[~seen]) / effects
        self.errors = np.where(self._unseen.any(0), np.inf, np.sqrt(self.covariance.diagonal()))

    def unfixed(self, bounded: Sequence[str]) -> list[dict[str, float]]:
        """The changes that the data cannot see, unless they are only of a calibration."""
        names, free = self._solver.shooting.names, self._solver.shooting.free
        changes = [(row / row[np.abs(row).argmax()]).tolist() for row in self._unseen]
        unfixed = [{name: step for name, step in zip(names, row) if step} for row in changes]
        return [change for change in unfixed if change.keys() & set(free) - set(bounded)]

    def _is_ruled_out(self, index: int, change: float) -> bool:
        """Whether the misfit rises far when one value moves, and the others make up for it."""
        values, pieces = self._estimate.values.copy(), self._estimate.pieces
        values[index] += change
        try:
            trial = self._solver.begin(values, ((p, each.path.start) for p, each in pieces.items()))
        except MemberError:
            return True
        rise = self._least_misfit(trial, index) - self._least_misfit(self._estimate, index)
        return rise > _RULED_OUT * self._variance

    def _least_misfit(self, estimate: Estimate, held: int) -> float:
        """What a linear step of all other values would leave."""
        table = self._solver.stack((piece, each.rest) for piece, each in estimate.pieces.items())
        others, misses = np.delete(table[:, :-1], held, axis=1), table[:, -1]
        sizes = np.linalg.norm(others, axis=0)
        others = others / np.where(sizes > 0, sizes, 1)
        made_up = others @ np.linalg.lstsq(others, misses, rcond=1e-9)[0]
        return estimate.misfit - float(np.sum(made_up**2))

    def _end(self, index: int, longest: float) -> float | None:
        """Where the data begin to rule a value out, within a change of `longest`."""
        if longest == 0 or not self._is_ruled_out(index, longest):
            return None
        allowed, ruled_out = 0.0, longest
        for _ in range(12):
            middle = (allowed + ruled_out) / 2
            is_out = self._is_ruled_out(index, middle)
            allowed, ruled_out = (allowed, middle) if is_out else (middle, ruled_out)
        return float(self._estimate.values[index] + ruled_out)

    def bounds(self) -> Iterator[Bound]:
        """Friction that never slips, or a stop that is never met, has an effect on one side only.

        A standard error knows nothing of that, so each such parameter is tried far to either side.
        """
        shooting, values = self._solver.shooting, self._estimate.values
        units = self._solver.units(self._estimate)
        for index, name in enumerate(shooting.free):
            if name in _SMOOTH or (self._unseen[self._unseen[:, index] != 0] != 0).sum() > 1:
                continue
            error, room = self.errors[index], shooting.ranges[index] - values[index]
            sides = np.array([-1, 1])
            near = [change for change in 30 * error * sides if room[0] < change < room[1]]
            if 30 * error < units[index] and all(
                self._is_ruled_out(index, change) for change in near
            ):
                continue
            far = np.clip(4 * units[index] * sides, *room)
            lowest, highest = (self._end(index, change) for change in far)
            if lowest is not None and highest is None and far[1] < room[1]:
                yield Bound(name, lowest, math.inf)
            elif highest is not None and lowest is None and far[0] > room[0]:
                yield Bound(name, -math.inf, highest)


def doubts_about(track: Track, estimate: Estimate) -> Iterator[str]:
    """The reasons to think that the model does not explain a recording."""
    own = {p: each.path for p, each in estimate.pieces.items() if p.recording == track.index}
    misses = [track.in_radians(piece, path.misses) for piece, path in own.items()]
    # Second differences leave the noise, and take out a smooth fault of the model.
    bends = np.concatenate([np.diff(c[np.isfinite(c)], 2) for each in misses for c in each.T])
    noise = max(typical_size(bends), rms(bends) / 2) / math.sqrt(6)
    miss, motion = rms(np.vstack(misses)), track.spread or 1
    if len(bends) > 20 and miss > max(_FAR_BEYOND_NOISE * noise, _NEGLIGIBLE_MISS * motion):
        yield (
            f"its misses of {miss:.2g} rad far exceed its noise of {noise:.2g} rad, "
            "so the standard errors are too small"
        )
    length = np.median([track.t[piece.stop - 1] - track.t[piece.first] for piece in own])
    growth = np.median([path.growth for path in own.values()])
    if len(own) > 3 and length < _SHORT_PIECE * track.pace and growth < _TAME_GROWTH:
        yield f"it stays in {len(own)} short pieces, of about {length:.2g} s"
    if track.bad.mean() > _MANY_BAD_FRAMES:
        yield f"{track.bad.sum()} of its {len(track.bad)} frames were left out as bad"
