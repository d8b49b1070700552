"""Fitting a model to recordings.

A wrong model soon loses a chaotic swing, and the misfit is then full of false minima. So the fit
begins on short pieces, each with its own start, and joins them in pairs while the model keeps up.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array
from ._errors import InputError, IntegrationError, MemberError
from ._fit_result import Fit, FittedRecording, uncertainty
from ._recording import Piece, Recording
from ._rollouts import ids_of
from ._shooting import Estimate, Path, Shooting
from ._system import System, core_of

_ROUGH, _FINE = 1e-3, 1e-8  # The relative gain in the misfit at which a search ends.
_PIECES_WHILE_JOINING = 32  # Of each recording. The work grows with their cube.
_ASTRAY = 0.2  # A miss, as a share of the motion, that no longer guides the search.
_MOST_GROWTH = 1e8  # Of a nudge within a piece. Beyond it the Jacobian runs out of digits.
_SAMPLES_FOR_NOISE = 20  # A column with fewer makes them up from its fellow's misses.


def _rms(misses: Array) -> float:
    return math.sqrt(np.nansum(misses**2) / max(np.isfinite(misses).sum(), 1))


class _Search:
    """`estimate` and `paths` are the best so far. Each recording is halved `depths` times."""

    def __init__(self, shooting: Shooting) -> None:
        self.shooting, self.recordings = shooting, shooting.recordings
        self.depths = self._deepest = [each.depth_of_short_pieces() for each in self.recordings]
        self.estimate = Estimate(shooting.guess, {})
        self.estimate = shooting.solve(self._on(self._pieces(self.depths)), _ROUGH)
        self.paths = shooting.paths(self.estimate)
        self._limits = []
        for each in self.recordings:
            typical = np.median([_rms(misses[:, :2]) for misses in self._misses(each)])
            self._limits.append(max(_ASTRAY * each.spread, 4 * float(typical)))
        self._adopt(self._without(self.estimate, self._astray(self.paths)))

    def _misses(self, recording: Recording) -> list[Array]:
        return [path.misses for p, path in self.paths.items() if p.recording == recording.index]

    def _pieces(self, depths: list[int], most: float = _PIECES_WHILE_JOINING) -> list[Piece]:
        each = [recording.pieces(depth) for recording, depth in zip(self.recordings, depths)]
        return [piece for all_ in each for piece in all_[:: math.ceil(len(all_) / most) or 1]]

    def _fitted_at(self, piece: Piece) -> Piece | None:
        """The fitted piece that begins where `piece` does, unless it is longer."""
        return next((p for p in self.estimate.starts if p[:2] == piece[:2] and p <= piece), None)

    def _on(self, pieces: list[Piece]) -> Estimate:
        """The present estimate, on other pieces."""
        starts, guess = self.estimate.starts, self.shooting.guess_start
        fitted = {piece: self._fitted_at(piece) for piece in pieces}
        moved = {new: starts[old] if old else guess(new) for new, old in fitted.items()}
        return Estimate(self.estimate.values, moved)

    def _without(self, estimate: Estimate, lost: set[Piece]) -> Estimate:
        starts = {piece: start for piece, start in estimate.starts.items() if piece not in lost}
        return self.shooting.solve(Estimate(estimate.values, starts), _ROUGH) if lost else estimate

    def _adopt(self, estimate: Estimate) -> None:
        """It also takes each column's noise from the misses."""
        self.estimate, self.paths = estimate, self.shooting.paths(estimate)
        for recording, noise in zip(self.recordings, self.shooting.noise):
            misses = np.vstack(self._misses(recording))
            for column, own in enumerate(misses.T):
                pooled = _rms(misses[:, :2] if column < 2 else misses[:, 2:])
                count = int(np.isfinite(own).sum())
                lent = max(_SAMPLES_FOR_NOISE - count, 0)
                noise[column] = math.sqrt((np.nansum(own**2) + lent * pooled**2) / (count + lent))
            noise.clip(min=1e-9 * (recording.spread or 1), out=noise)

    def _reach(self, piece: Piece, path: Path, before: int) -> int:
        """How many rows the model follows, and always more than `before`."""
        least = min(math.ceil(1.15 * before), len(path.misses))
        astray = np.abs(path.misses[least:, :2]) > self._limits[piece.recording]
        return least + int(np.append(astray.any(axis=1), True).argmax())

    def _extend_to(self, pieces: list[Piece]) -> Estimate:
        """Fits other pieces, each at first only as far as the model follows it."""
        estimate = self._on(pieces)
        reach = {p: old.stop - p.first if (old := self._fitted_at(p)) else 3 for p in pieces}
        while True:
            paths = self.shooting.paths(estimate)
            reach = {piece: self._reach(piece, paths[piece], reach[piece]) for piece in paths}
            parts = {p._replace(stop=p.first + reach[p]): estimate.starts[p] for p in paths}
            found = self.shooting.solve(Estimate(estimate.values, parts), _ROUGH)
            if parts.keys() == paths.keys():
                return found
            estimate = Estimate(found.values, dict(zip(paths, found.starts.values())))

    def _astray(self, paths: dict[Piece, Path]) -> set[Piece]:
        return {p for p in paths if _rms(paths[p].misses[:, :2]) > self._limits[p.recording]}

    def _lost(self, paths: dict[Piece, Path]) -> set[Piece]:
        growth = {piece: np.abs(path.derivatives[:, :2, :2]).max() for piece, path in paths.items()}
        return self._astray(paths) | {piece for piece in paths if growth[piece] > _MOST_GROWTH}

    def join(self) -> None:
        """Doubles the pieces of each recording, until it is whole or the model would lose it."""
        growing = set(range(len(self.depths)))
        while growing := {n for n in growing if self.depths[n] > 0}:
            depths = [depth - (n in growing) for n, depth in enumerate(self.depths)]
            try:
                trial = self._extend_to(self._pieces(depths))
            except MemberError:
                break
            lost = self._lost(self.shooting.paths(trial))
            tried, failed = (Counter(p.recording for p in each) for each in (trial.starts, lost))
            # A few are lost to a gap or a poor guess, and may be found again in a longer piece.
            if too_long := {n for n in failed if 4 * failed[n] > tried[n]}:
                growing -= too_long & growing or growing
            else:
                self.depths = depths
                self._adopt(self._without(trial, lost))

    def _halves(self, piece: Piece, halvings: int) -> list[Piece]:
        depth = min(self.depths[piece.recording] + halvings, self._deepest[piece.recording] + 1)
        finer = self.recordings[piece.recording].pieces(depth)
        return [each for each in finer if piece.first <= each.first < piece.stop] or [piece]

    def finish(self) -> None:
        """Takes in the pieces that were left out, and halves those that the model cannot follow."""
        pieces = self._pieces(self.depths, math.inf)
        for halvings in itertools.count(1):
            trial = self._extend_to(pieces)
            lost, before = self._lost(self.shooting.paths(trial)), pieces
            pieces = [h for p in before for h in (self._halves(p, halvings) if p in lost else [p])]
            if pieces == before:
                break
        self._adopt(trial)
        self._adopt(self.shooting.solve(trial, _FINE))


def _beside(recording: Recording, paths: dict[Piece, Path]) -> FittedRecording:
    states, pieces = np.full((len(recording.t), 4), np.nan), []
    for piece, path in paths.items():
        if piece.recording == recording.index:
            pieces.append(slice(piece.first, piece.stop))
            states[pieces[-1]] = path.states
    misses = recording.misses(slice(None), states)
    return FittedRecording(recording.t, recording.measured, states, misses, pieces)


def _report(
    system: System, shooting: Shooting, estimate: Estimate, paths: dict[Piece, Path]
) -> Fit:
    heads, rest = shooting.triangles(paths)
    whole = np.vstack([rest, *(head[:, 4:] for head in heads)])
    numbers = sum(int(np.isfinite(path.misses).sum()) for path in paths.values())
    spare = max(numbers - 4 * len(paths) - len(shooting.free), 1)
    scatter = max(np.linalg.norm(whole[:, -1]) / math.sqrt(spare), 1e-30)
    effects = np.linalg.norm(whole[:, :-1], axis=0)
    quality = uncertainty(shooting.free, rest[:-1, :-1] / scatter, effects / scatter)
    recordings = [_beside(each, paths) for each in shooting.recordings]
    values, first = dict(zip(shooting.free, estimate.values.tolist())), recordings[0]
    system.update(**values, t=first.t[first.pieces[0].start], state=first.start)
    return Fit(system, values, *quality, recordings, estimate.converged)


def fit(
    system: System, recordings: Iterable[tuple[ArrayLike, ArrayLike]], free: Sequence[str]
) -> Fit:
    """Fits the parameters named in `free`, and each recording's start, by least squares.

    `system` is the first guess, and does not change. A recording is `(t, measured)`: n increasing
    times, and the angles (n, 2) or states (n, 4). Angles may be wrapped, and NaN is a gap. Each
    column of each recording is weighted by its own noise, which is estimated too.
    """
    ids_of("free", free, core_of(system).parameter_ids())
    system, free = system.copy(), list(free)
    for name in free:
        if free.count(name) > 1:
            raise InputError(f"free names {name} twice")
        if not math.isfinite(guess := system.parameters[name]):
            raise InputError(f"{name} = {guess}: a free parameter needs a finite guess")
    checked = [Recording(*each) for each in enumerate(recordings)]
    if not checked:
        raise InputError("recordings is empty")
    numbers, unknowns = sum(each.known.sum() for each in checked), len(free) + 4 * len(checked)
    if numbers <= unknowns:
        raise InputError(f"{numbers} measured numbers are too few for {unknowns} unknowns")

    shooting = Shooting(system, checked, free)
    try:
        search = _Search(shooting)
        search.join()
        search.finish()
    except MemberError as error:
        message = f"the model cannot follow the recordings: {str(error).partition(': ')[2]}"
        raise IntegrationError(message, error.status) from None
    return _report(system, shooting, search.estimate, search.paths)
