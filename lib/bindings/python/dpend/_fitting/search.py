"""Finding the best fit from a poor guess.

A wrong model soon loses a chaotic swing, and the misfit is then full of false minima. So the search
begins on short pieces, each with its own start, and joins them in pairs while the model keeps up.
That needs only a sample of the pieces. The rest are taken in once the model is known.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable

import numpy as np

from .._errors import MemberError
from .sensors import Encoders
from .shooting import Shooting
from .solver import MOST_STEPS, Estimate, Reduced, Solver
from .track import Piece, rms

_PIECES_WHILE_JOINING = 32  # Of each recording.
_MOST_GROWTH = 1e8  # Of a nudge within a piece. Beyond it the Jacobian runs out of digits.
_AMPLE_GROWTH = 1e5  # Longer pieces add little and settle slowly, so only a whole one may be.
_MOST_ROUNDS_OF_NOISE = 6


class Search:
    """`estimate` is the best so far. Each recording is halved `depths` times."""

    def __init__(
        self, shooting: Shooting, most: int = _PIECES_WHILE_JOINING, steps: int = MOST_STEPS
    ) -> None:
        self.shooting, self.tracks, self._most = shooting, shooting.tracks, most
        self.solver = Solver(shooting, rough=True, steps=steps)
        self.depths = [track.depth_of_short_pieces() for track in self.tracks]
        self._short = list(self.depths)
        starts = [(piece, shooting.guess_start(piece)) for piece in self._sample(self.depths)]
        self.estimate = self.solver.solve(self.solver.begin(shooting.guess, starts))

    def _miss(self, piece: Piece, fitted: Reduced) -> float:
        return rms(self.tracks[piece.recording].in_radians(piece, fitted.path.misses))

    def miss(self) -> float:
        """Of all pieces, rad."""
        return rms(np.array([self._miss(*each) for each in self.estimate.pieces.items()]))

    def typical_miss(self, recording: int) -> float:
        """Of a piece, rad."""
        pieces = self.estimate.pieces.items()
        return float(np.median([self._miss(*p) for p in pieces if p[0].recording == recording]))

    def _sample(self, depths: list[int], most: float | None = None) -> list[Piece]:
        each = [track.pieces(depth) for track, depth in zip(self.tracks, depths)]
        return [
            p for all_ in each for p in all_[:: math.ceil(len(all_) / (most or self._most)) or 1]
        ]

    def _is_lost(self, piece: Piece, fitted: Reduced) -> bool:
        is_astray = self._miss(piece, fitted) > self.tracks[piece.recording].limit
        return is_astray or fitted.path.growth > _MOST_GROWTH

    def _adopt(self, estimate: Estimate) -> bool:
        """It also takes the noise and the bad frames from the misses. True if those change."""
        is_news = False
        for track in self.tracks:
            pieces = estimate.pieces.items()
            if own := {p: each.path.misses for p, each in pieces if p.recording == track.index}:
                is_news |= track.learn_noise(own)
        self.estimate = self.solver.reweigh(estimate)
        return is_news

    def _without_the_lost(self, estimate: Estimate) -> Estimate:
        kept = {p: each for p, each in estimate.pieces.items() if not self._is_lost(p, each)}
        if len(kept) in (0, len(estimate.pieces)):
            return estimate
        return self.solver.solve(estimate._replace(pieces=kept))

    def _longer(self, estimate: Estimate, part: Piece, fitted: Reduced, whole: Piece) -> Piece:
        """`part` as far toward `whole` as the model follows it, and always somewhat further."""
        if part == whole:
            return part
        track, length = self.tracks[part.recording], part.stop - part.first
        ahead = part._replace(stop=min(part.first + 4 * length, whole.stop))
        misses = self.shooting.follow(estimate.values, ahead, fitted.path.start).misses
        least = min(math.ceil(1.2 * length), len(misses))
        astray = (np.abs(track.in_radians(ahead, misses)[least:]) > track.limit).any(axis=1)
        return part._replace(stop=part.first + least + int(np.append(astray, True).argmax()))

    def _grow(self, whole: Piece, part: Piece | None, until: int) -> tuple[Piece, Reduced]:
        """Fits the start alone on ever more of a piece, to the row `until` unless it is lost."""
        values = self.estimate.values
        if part is None:
            first_rows = self.tracks[whole.recording].first_rows(whole)
            part = whole._replace(stop=whole.first + first_rows)
            fitted = self.solver.settle(values, part, self.shooting.guess_start(whole))
        else:
            fitted = self.estimate.pieces[part]
        while part.stop < min(until, whole.stop) and not self._is_lost(part, fitted):
            part = self._longer(self.estimate, part, fitted, whole)
            fitted = self.solver.settle(values, part, fitted.path.start)
        return part, fitted

    def _fitted_parts(self) -> dict[tuple[int, int], Piece]:
        return {piece[:2]: piece for piece in self.estimate.pieces}

    def _extend_to(self, pieces: list[Piece]) -> Estimate:
        """Fits longer pieces, each at first only as far as the model follows it."""
        old = self._fitted_parts()
        parts = dict(
            self._grow(p, old.get(p[:2]), p.first if p[:2] in old else (p.first + p.stop) // 2)
            for p in pieces
        )
        estimate = Estimate(self.estimate.values, parts)
        while list(estimate.pieces) != pieces:
            starts = [
                (self._longer(estimate, part, fitted, whole), fitted.path.start)
                for (part, fitted), whole in zip(estimate.pieces.items(), pieces)
            ]
            estimate = self.solver.solve(self.solver.begin(estimate.values, starts))
        return estimate

    def _may_double(self, recording: int) -> bool:
        own = [e.path.growth for p, e in self.estimate.pieces.items() if p.recording == recording]
        depth = self.depths[recording]
        return depth == 1 or (depth > 1 and bool(np.median(own or [0]) ** 2 < _AMPLE_GROWTH))

    def join(self, report: Callable[[float], object]) -> None:
        """Doubles the pieces of each recording, until it is whole or the model would lose it."""
        for track in self.tracks:
            track.limit = max(track.limit, 4 * self.typical_miss(track.index))
        self._adopt(self._without_the_lost(self.solver.reweigh(self.estimate)))
        growing = set(range(len(self.depths)))
        while growing := set(filter(self._may_double, growing)):
            depths = [depth - (n in growing) for n, depth in enumerate(self.depths)]
            try:
                trial = self._extend_to(self._sample(depths))
            except MemberError:
                break
            lost = [piece for piece, each in trial.pieces.items() if self._is_lost(piece, each)]
            tried, failed = (Counter(p.recording for p in each) for each in (trial.pieces, lost))
            # A few are lost to a gap or a poor guess, and may be found again in a longer piece.
            if too_long := {n for n in failed if 4 * failed[n] > tried[n]}:
                growing -= too_long & growing or growing
            else:
                self.depths = depths
                self._adopt(self._without_the_lost(trial))
            report(1 - 0.7 ** (sum(self._short) - sum(self.depths)))

    def _take_in(self, piece: Piece, old: dict[tuple[int, int], Piece]) -> dict[Piece, Reduced]:
        """The piece, or its halves if the model cannot follow it."""
        known = old.get(piece[:2])
        part, fitted = self._grow(piece, known if known == piece else None, piece.stop)
        halves = self.tracks[piece.recording].halves(piece)
        is_too_long = self.depths[piece.recording] > 0 and fitted.path.growth > _AMPLE_GROWTH
        if halves and (is_too_long or self._is_lost(part, fitted)):
            return self._take_in(halves[0], old) | self._take_in(halves[1], old)
        if part != piece:
            fitted = self.solver.settle(self.estimate.values, piece, fitted.path.start)
        return {piece: fitted}

    def take_in_the_rest(self, report: Callable[[float], object]) -> None:
        old, pieces = self._fitted_parts(), self._sample(self.depths, math.inf)
        found: dict[Piece, Reduced] = {}
        for done, piece in enumerate(pieces, 1):
            found |= self._take_in(piece, old)
            report(done / len(pieces))
        self._adopt(Estimate(self.estimate.values, found))

    def zero_small_offsets(self, size: float) -> bool:
        """Holds at 0 the encoders' offsets that are below `size`. True if there were any."""
        values, kept = self.estimate.values, list(range(len(self.shooting.free)))
        for track, own in zip(self.tracks, self.shooting.calibrations):
            if isinstance(track.sensor, Encoders) and (np.abs(values[own]) < size).all():
                track.sensor.hold_offsets()
            else:
                kept += range(own.start, own.stop)
        self.shooting.lay_out_values()
        self.estimate = self.estimate._replace(values=values[kept])
        return len(kept) < len(values)

    def finish(self, report: Callable[[float], object]) -> None:
        """Plain least squares, until the noise and the bad frames have settled too."""
        self.solver, left = Solver(self.shooting, rough=False), 1.0

        def tick() -> None:
            nonlocal left
            left *= 0.7
            report(1 - left)

        for _ in range(_MOST_ROUNDS_OF_NOISE):
            starts = [(piece, each.path.start) for piece, each in self.estimate.pieces.items()]
            found = self.solver.solve(self.solver.begin(self.estimate.values, starts), tick=tick)
            if not self._adopt(found):
                break
