"""What `fit` reports, and how well the data fix it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ._arrays import Array
from ._system import System

_NO_EFFECT = 1e-11  # Relative to a parameter's whole effect; rounding leaves about 1e-15.
_NO_PART = 1e-5


@dataclass(frozen=True, eq=False)
class FittedRecording:
    """One recording beside the fitted model."""

    t: Array
    measured: Array
    states: Array
    """The model at each time, with shape (n, 4). It is NaN outside the pieces."""
    misses: Array
    """The model less `measured`, modulo a turn."""
    pieces: list[slice]
    """The rows that the model follows from one start: all, unless chaos or the misfit forbids."""

    @property
    def start(self) -> Array:
        """The fitted state at the first row that has a measurement."""
        return np.asarray(self.states[self.pieces[0].start])

    @property
    def rms(self) -> Array:
        """The RMS miss of each angle, rad."""
        return np.asarray(np.sqrt(np.nanmean(self.misses[:, :2] ** 2, axis=0)))


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of `fit`. Print it for a report, or draw it with `plot.fit`."""

    system: System
    """The fitted model, at the start of the first recording."""
    values: dict[str, float]
    errors: dict[str, float]
    """Standard errors, if the misses are independent noise. Infinite for those in `unfixed`."""
    covariance: Array
    """In the order of `values`. With `unfixed`, it holds only for what the data do fix."""
    unfixed: list[dict[str, float]]
    """Changes of the parameters that the data cannot see. Each says how they move together."""
    recordings: list[FittedRecording]
    converged: bool

    @property
    def rms(self) -> float:
        """The RMS miss of all angles, rad."""
        misses = np.concatenate([each.misses[:, :2] for each in self.recordings])
        return float(np.sqrt(np.nanmean(misses**2)))

    def __str__(self) -> str:
        width = max(map(len, self.values), default=0)
        lines = [] if self.converged else ["The search did not converge."]
        for name, value in self.values.items():
            error = f"+- {self.errors[name]:.2g}" if self.errors[name] < np.inf else "not fixed"
            lines.append(f"{name:{width}} {value:12.6g} {error}")
        for change in self.unfixed:
            moves = ", ".join(f"{name} {amount:+.3g}" for name, amount in change.items())
            lines.append(f"The data cannot see a change along: {moves}")
        for index, each in enumerate(self.recordings):
            cut = f", in {len(each.pieces)} pieces" if len(each.pieces) > 1 else ""
            lines.append(f"Recording {index}: RMS {each.rms[0]:.3g} and {each.rms[1]:.3g} rad{cut}")
        return "\n".join(lines)


def _in_few_terms(basis: Array) -> Array:
    """The same space in reduced row echelon form, which parts unrelated combinations."""
    basis = basis.copy()
    for n, row in enumerate(basis):
        pivot = np.abs(row).argmax()
        row /= row[pivot]
        others = np.arange(len(basis)) != n
        basis[others] -= np.outer(basis[others, pivot], row)
    return np.where(np.abs(basis) > _NO_PART, basis, 0)


def uncertainty(
    names: Sequence[str], jacobian: Array, effects: Array
) -> tuple[dict[str, float], Array, list[dict[str, float]]]:
    """The errors, covariance and unfixed changes, for misses of variance 1.

    `jacobian` has what is left of each parameter's effect once the starts have made up for it, and
    `effects` the size of the whole.
    """
    effects = np.where(effects > 0, effects, 1)
    _, strengths, directions = np.linalg.svd(jacobian / effects)
    seen = strengths > _NO_EFFECT
    root = directions[seen] / strengths[seen, None] / effects
    covariance, unseen = root.T @ root, _in_few_terms(directions[~seen]) / effects
    errors = np.where(unseen.any(axis=0), np.inf, np.sqrt(covariance.diagonal()))
    changes = [(row / row[np.abs(row).argmax()]).tolist() for row in unseen]
    unfixed = [{name: step for name, step in zip(names, row) if step} for row in changes]
    return dict(zip(names, errors.tolist())), covariance, unfixed
