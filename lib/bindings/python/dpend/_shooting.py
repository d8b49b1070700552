"""Least squares over pieces of recordings, in the parameters and in each piece's start."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ._arrays import Array
from ._errors import MemberError
from ._jobs import private
from ._parameters import PARAMETERS
from ._recording import Piece, Recording
from ._rollouts import sensitivities
from ._system import System
from ._values import State

_RANGES = {row.name: (row.lowest, row.highest) for row in PARAMETERS}
_STEPS_PER_SAMPLE = 1000  # A trial model that needs more is stiff, and is turned down.
_ROUNDING = 1e-12  # A generous bound on the Jacobian's relative error.


class Estimate(NamedTuple):
    values: Array
    starts: dict[Piece, Array]
    converged: bool = False


class Path(NamedTuple):
    """The model along one piece. The derivatives are by its start, and then by the parameters."""

    states: Array
    derivatives: Array
    misses: Array


class Shooting:
    def __init__(self, system: System, recordings: list[Recording], free: Sequence[str]) -> None:
        self.system, self.recordings, self.free = private(system), recordings, list(free)
        samples = max(len(each.t) for each in recordings)
        self.system.budget = min(system.budget, _STEPS_PER_SAMPLE * samples)
        self._fixed = self.system.parameters
        self.guess = np.array([self._fixed[name] for name in free])
        self.noise = [np.array([1, 1, 1 / r.pace, 1 / r.pace]) for r in recordings]
        """The size of the misses in each column of each recording."""

    def _within_stops(self, values: Array, start: Array) -> tuple[Array, Array | None]:
        """Noise can put a start beyond a stop. Returns it on the stop, with the Jacobian."""
        model = self._fixed | dict(zip(self.free, values))
        start, chain = start.copy(), None
        for link in 0, 1:
            names = f"min{link + 1}", f"max{link + 1}"
            base = start[0] if link else 0.0
            low, high = (model[name] for name in names)
            if low <= start[link] - base <= high:
                continue
            stop = names[int(start[link] - base > high)]
            start[link] = base + model[stop]
            while link and low < high and not low <= start[1] - base <= high:
                start[1] = np.nextafter(start[1], -np.inf if stop == names[1] else np.inf)
            chain = np.eye(4 + len(self.free)) if chain is None else chain
            chain[link] = chain[0] if link else 0
            chain[link, 4:] += [name == stop for name in self.free]
        return start, chain

    def guess_start(self, piece: Piece) -> Array:
        """From the measurements, in the turn that the stops allow."""
        start = self.recordings[piece.recording].guess_state(piece.first)
        for link in 0, 1:
            joint = start[link] - (start[0] if link else 0)
            allowed = np.clip(joint, self._fixed[f"min{link + 1}"], self._fixed[f"max{link + 1}"])
            start[link] += math.tau * np.rint((allowed - joint) / math.tau)
        return start

    def follow(self, values: Array, piece: Piece, start: Array) -> Path:
        recording, rows = self.recordings[piece.recording], slice(piece.first, piece.stop)
        start, chain = self._within_stops(values, start)
        states, derivatives = sensitivities(
            self.system,
            recording.t[rows],
            start,
            [*State._fields, *self.free],
            vary=dict(zip(self.free, values)),
            start_time=recording.t[piece.first],
        )
        derivatives = derivatives if chain is None else derivatives @ chain
        return Path(states, derivatives, recording.misses(rows, states))

    def paths(self, estimate: Estimate) -> dict[Piece, Path]:
        return {p: self.follow(estimate.values, p, start) for p, start in estimate.starts.items()}

    def weighted(self, piece: Piece, path: Path) -> Array:
        """[Jacobian, residual], with a row for each measured number."""
        width = path.misses.shape[1]
        table = np.concatenate([path.derivatives[:, :width], path.misses[..., None]], axis=-1)
        return np.asarray(table / self.noise[piece.recording][:width, None])[~np.isnan(path.misses)]

    def triangles(self, paths: dict[Piece, Path]) -> tuple[list[Array], Array]:
        """The same problem in few rows, by QR: four for each start, and those free of starts."""
        factors = [_triangle(self.weighted(*each)) for each in paths.items()]
        return [each[:4] for each in factors], _triangle(np.vstack([f[4:, 4:] for f in factors]))

    def _table(self, estimate: Estimate) -> Array:
        """[Jacobian, residual] of the whole, with the columns of the parameters first."""
        count = len(self.free)
        heads, rest = self.triangles(self.paths(estimate))
        table = np.zeros((count + 4 * len(heads) + 1,) * 2)
        shared = [*range(count), -1]
        table[: count + 1, shared] = rest
        for n, head in enumerate(heads):
            rows = table[count + 1 + 4 * n :][:4]
            rows[:, count + 4 * n :][:, :4], rows[:, shared] = head[:, :4], head[:, 4:]
        return table

    def _units(self, estimate: Estimate, table: Array) -> Array:
        """A large change of each unknown. For a parameter guessed as 0, its effect tells."""
        paces = [self.recordings[piece.recording].pace for piece in estimate.starts]
        of_starts = np.array([[1, 1, 1 / pace, 1 / pace] for pace in paces]).ravel()
        effects, count = np.linalg.norm(table[:, :-1], axis=0), len(self.free)
        typical = np.linalg.norm(effects[count:] * of_starts) / 10
        by_effect = typical / np.where(effects[:count] > 0, effects[:count], typical)
        sizes = np.maximum(np.abs(self.guess), np.abs(estimate.values))
        return np.append(np.where(self.guess != 0, sizes, np.maximum(sizes, by_effect)), of_starts)

    def solve(self, estimate: Estimate, tolerance: float) -> Estimate:
        """Improves `estimate`. It raises a MemberError if the model cannot follow that."""
        from scipy.optimize import least_squares

        count, first = len(self.free), self._table(estimate)
        units = self._units(estimate, first)
        origin = np.concatenate([estimate.values, *estimate.starts.values()])
        ranges = [_RANGES.get(name, (-np.inf, np.inf)) for name in self.free]
        ranges += [(-np.inf, np.inf)] * (len(origin) - count)
        # The unknowns are 1 + change / unit, since SciPy's first step scales with them.
        bounds = 1 + (np.transpose(ranges) - origin) / units
        bounds = np.where(np.abs(bounds) > 1e3, np.copysign(np.inf, bounds), bounds)
        size = float(np.linalg.norm(first[:, -1])) or 1.0
        # Without this slight pull to the origin, rounding would drive what the data do not fix.
        effect = np.linalg.norm(first[:, :count] * units[:count])
        tether = math.sqrt(_ROUNDING * effect * size) * np.eye(count, len(origin))

        def unpack(x: Array, converged: bool = False) -> Estimate:
            values, starts = np.split(origin + (x - 1) * units, [count])
            return Estimate(values, dict(zip(estimate.starts, starts.reshape(-1, 4))), converged)

        @functools.lru_cache(maxsize=1)
        def evaluate(key: bytes) -> tuple[Array, Array]:
            x = np.frombuffer(key)
            try:
                table = first if (x == 1).all() else self._table(unpack(x))
            except MemberError:  # No valid model; SciPy then tries a shorter step.
                return np.full(len(first) + count, np.inf), tether
            residuals = np.append(table[:, -1], tether @ (x - 1))
            return residuals / size, np.vstack([table[:, :-1] * units, tether]) / size

        def residuals(x: Array) -> Array:
            return evaluate(x.tobytes())[0]

        def jacobian(x: Array) -> Array:
            return evaluate(x.tobytes())[1]

        found = least_squares(
            residuals,
            np.ones(len(origin)),
            jacobian,
            bounds=(bounds[0], bounds[1]),
            ftol=tolerance,
            xtol=1e-14,
            gtol=1e-14,
            max_nfev=200,
        )
        return unpack(found.x, found.status > 0)


def _triangle(table: Array) -> Array:
    factor = np.zeros((table.shape[1],) * 2)
    factor[: len(table)] = np.linalg.qr(table, mode="r")
    return factor
