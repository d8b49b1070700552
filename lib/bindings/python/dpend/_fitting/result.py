"""What `fit` reports."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._arrays import Array
from .._system import System
from .sensors import Camera

_BAD_FRAMES_TO_PRINT = 12


class Bound(NamedTuple):
    """A parameter that the data limit on one side only, by three standard deviations."""

    name: str
    lowest: float
    highest: float


@dataclass(frozen=True, eq=False)
class FittedRecording:
    """One recording beside the fitted model."""

    t: Array
    measured: Array
    """The angles, less their offsets or as the markers show them, and any rates."""
    states: Array
    """The model at each time, with a column for each state. It is NaN outside the pieces."""
    misses: Array
    """The model less `measured`, modulo a turn. It is NaN in bad frames."""
    pieces: list[slice]
    """The rows that the model follows from one start: all, unless chaos or the misfit forbids."""
    bad_frames: tuple[int, ...] = ()
    """The rows that were left out, because they stand far apart from their neighbours."""
    offsets: tuple[float, float] | None = None
    """What the encoders read when the links hang straight down, rad."""
    camera: Camera | None = None

    @property
    def start(self) -> Array:
        """The fitted state at the first row that has a measurement."""
        return np.asarray(self.states[self.pieces[0].start])

    @property
    def rms(self) -> Array:
        """The RMS miss of each angle, rad."""
        return np.asarray(np.sqrt(np.nanmean(self.misses[:, :2] ** 2, axis=0)))

    def __str__(self) -> str:
        cut = f", in {len(self.pieces)} pieces" if len(self.pieces) > 1 else ""
        lines = [f"RMS {self.rms[0]:.3g} and {self.rms[1]:.3g} rad{cut}"]
        if self.offsets is not None:
            lines.append("offsets {:.3g} and {:.3g} rad".format(*self.offsets))
        if self.camera is not None:
            (x, y), scale, tilt, y_down = self.camera
            lines.append(
                f"pivot ({x:.5g}, {y:.5g}), scale {scale:.5g} a metre, "
                f"tilt {math.degrees(tilt):.2f} degrees, y {'down' if y_down else 'up'}"
            )
        if self.bad_frames:
            listed = ", ".join(map(str, self.bad_frames[:_BAD_FRAMES_TO_PRINT]))
            more = len(self.bad_frames) - _BAD_FRAMES_TO_PRINT
            lines.append(f"bad frames left out: {listed}{f' and {more} more' if more > 0 else ''}")
        return "\n  ".join(lines)


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of `fit`. Print it for a report, or draw it with `plot.fit`."""

    system: System
    """The fitted model, at the start of the first recording."""
    values: dict[str, float]
    errors: dict[str, float]
    """Standard errors, if the misses are independent noise. Infinite in `unfixed` and `bounds`."""
    covariance: Array
    """In the order of `values`. With `unfixed`, it holds only for what the data do fix."""
    unfixed: list[dict[str, float]]
    """Changes of the parameters that the data cannot see. Each says how they move together."""
    recordings: list[FittedRecording]
    converged: bool
    """Whether the values have settled. That alone does not make the model right: see `doubts`."""
    bounds: tuple[Bound, ...] = ()
    doubts: tuple[str, ...] = ()
    """The reasons to think that the model does not explain the data. Empty if it does."""

    @property
    def rms(self) -> float:
        """The RMS miss of all angles, rad."""
        misses = np.concatenate([each.misses[:, :2] for each in self.recordings])
        return float(np.sqrt(np.nanmean(misses**2)))

    def __str__(self) -> str:
        width = max(map(len, self.values), default=0)
        lines = [] if self.converged else ["The search did not converge."]
        lines += self.doubts
        remarks = {
            name: f"only a lower bound: at least {lowest:.3g}"
            if highest == math.inf
            else f"only an upper bound: at most {highest:.3g}"
            for name, lowest, highest in self.bounds
        }
        for name, value in self.values.items():
            remark = remarks.get(name, "not fixed")
            error = f"+- {self.errors[name]:.2g}" if self.errors[name] < np.inf else remark
            lines.append(f"{name:{width}} {value:12.6g} {error}")
        for change in self.unfixed:
            moves = ", ".join(f"{name} {amount:+.3g}" for name, amount in change.items())
            lines.append(f"The data cannot see a change along: {moves}")
        lines += [f"Recording {index}: {each}" for index, each in enumerate(self.recordings)]
        return "\n".join(lines)
