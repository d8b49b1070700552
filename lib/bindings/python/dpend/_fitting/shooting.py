"""The model along a piece of a recording, with the derivatives of its misses."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._arrays import Array
from .._jobs import private
from .._members import confined
from .._parameters import PARAMETERS
from .._rollouts import linearise, sensitivities
from .._system import System
from .sensors import CART_X, Seen
from .track import Piece, Track

_RANGES = {row.name: (row.lowest, row.highest) for row in PARAMETERS}
_STOPS = ("min1", "max1"), ("min2", "max2"), ("cart_min", "cart_max")
_STEPS_PER_SAMPLE = 1000  # A trial model that needs more is stiff, and is turned down.


class Path(NamedTuple):
    start: Array
    states: Array
    misses: Array
    derivatives: Array
    """Of the misses: by the start, the free parameters, and then the sensor's calibration."""
    growth: float
    """The most that a nudge of an angle at the start has grown."""


def _chained(matrices: Array) -> Array:
    """The derivatives of each state by the start and the parameters, from [A B] of each interval.

    Each round doubles the number of intervals that an entry spans.
    """
    chained = np.concatenate([np.eye(*matrices.shape[1:])[None], matrices])
    span, width = 1, matrices.shape[1]
    while span < len(chained):
        joined = chained[span:, :, :width] @ chained[:-span]
        joined[..., width:] += chained[span:, :, width:]
        chained[span:], span = joined, 2 * span
    return chained


def _with_cart(seen: Seen, states: Array, cart: Array) -> Seen:
    """Puts the cart's miss before the sensor's."""

    def after_zeros(slopes: Array, axis: int) -> Array:
        return np.insert(slopes, 0, 0, axis)

    by_state = after_zeros(seen.by_state, -2)
    by_state[..., 0, CART_X] = 1
    return Seen(
        np.column_stack([states[:, CART_X] - cart, seen.misses]),
        by_state,
        after_zeros(seen.by_calibration, -2),
        {name: after_zeros(slopes, -1) for name, slopes in seen.by_parameters.items()},
    )


class Shooting:
    """The `values` of a fit are its free parameters, and then each track's calibration."""

    def __init__(self, system: System, tracks: list[Track], free: Sequence[str]) -> None:
        self.system, self.tracks, self.free = private(system.copy()), tracks, list(free)
        self._budget, self._fixed = system.budget, self.system.parameters
        self.width = len(system.state_names)
        self._has_cart = "cart_x" in system.state_names
        self.lay_out_values()

    def lay_out_values(self) -> None:
        sensors = [track.sensor for track in self.tracks]
        own = (f"{name} of recording {n}" for n, each in enumerate(sensors) for name in each.names)
        self.names = [*self.free, *own]
        guesses = [self._fixed[name] for name in self.free]
        self.guess = np.concatenate([guesses, *(sensor.guess for sensor in sensors)])
        ranges = [_RANGES.get(name, (-np.inf, np.inf)) for name in self.names]
        self.ranges = np.reshape(ranges, (-1, 2))
        ends = np.cumsum([len(self.free), *(len(sensor.names) for sensor in sensors)])
        self.calibrations = list(itertools.starmap(slice, itertools.pairwise(ends)))
        """Where each track's calibration lies among the values."""

    def columns(self, recording: int) -> list[int]:
        """The values on which a track's misses depend."""
        own = self.calibrations[recording]
        return [*range(len(self.free)), *range(own.start, own.stop)]

    def _within_stops(self, model: dict[str, float], start: Array) -> tuple[Array, Array | None]:
        """Noise can put a start beyond a stop. Returns it on the stop, with the Jacobian."""
        joints = start[0], start[1] - start[0], *start[CART_X : CART_X + self._has_cart]
        chain, held = np.eye(self.width + len(self.free)), False
        for index, (joint, (low, high)) in enumerate(zip(joints, _STOPS)):
            if not model[low] <= joint <= model[high]:
                stop, held = high if joint > model[high] else low, True
                # The joint now follows its stop, and link 2 turns with link 1.
                change = np.array([0.0] * self.width + [name == stop for name in self.free])
                if index < 2:
                    change[:2] -= (-1, 1) if index else (1, 0)
                    chain[index:2] += change
                else:
                    chain[CART_X] = change
        stops = {name: model[name] for pair in _STOPS for name in pair}
        return (confined(self.system, start, stops, math.inf), chain) if held else (start, None)

    def guess_start(self, piece: Piece) -> Array:
        """From the measurements, in the turn that the stops allow."""
        start = self.tracks[piece.recording].guess_state(piece.first)
        for link in 0, 1:
            joint = start[link] - (start[0] if link else 0)
            allowed = np.clip(joint, self._fixed[f"min{link + 1}"], self._fixed[f"max{link + 1}"])
            start[link] += math.tau * np.rint((allowed - joint) / math.tau)
        return start

    def _motion(self, vary: dict[str, float], piece: Piece, start: Array) -> tuple[Array, Array]:
        track = self.tracks[piece.recording]
        t = track.t[piece.rows]
        self.system.budget = min(self._budget, _STEPS_PER_SAMPLE * max(len(t), 100))
        if not track.inputs:
            wrt = [*self.system.state_names, *self.free]
            return sensitivities(self.system, t, start, wrt, vary=vary, start_time=t[0])
        inputs = {name: held[piece.first : piece.stop - 1] for name, held in track.inputs.items()}
        rollout = linearise(self.system, t, start, inputs, wrt=self.free, vary=vary)
        return rollout.states, _chained(rollout.matrices)

    def follow(self, values: Array, piece: Piece, start: Array) -> Path:
        """It raises a MemberError if the model cannot be run."""
        vary = dict(zip(self.free, values))
        model = self._fixed | vary
        allowed, chain = self._within_stops(model, start)
        states, by_unknowns = self._motion(vary, piece, allowed)
        by_unknowns = by_unknowns if chain is None else by_unknowns @ chain
        calibration = values[self.calibrations[piece.recording]]
        track = self.tracks[piece.recording]
        seen = track.sensor.see(piece.rows, states, model, calibration)
        seen = seen if track.cart is None else _with_cart(seen, states, track.cart[piece.rows])
        derivatives = np.empty((*seen.misses.shape, by_unknowns.shape[-1] + len(calibration)))
        derivatives[..., : by_unknowns.shape[-1]] = seen.by_state @ by_unknowns
        derivatives[..., by_unknowns.shape[-1] :] = seen.by_calibration
        for column, name in enumerate(self.free, self.width):
            derivatives[..., column] += seen.by_parameters.get(name, 0)
        growth = float(np.abs(by_unknowns[:, :2, :2]).max())
        return Path(start, states, seen.misses, derivatives, growth)
