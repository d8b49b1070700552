"""How a recording is to be read: with y up or down, and whether it holds what it is said to."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .._arrays import Array
from .._errors import InputError, MemberError
from .._system import System
from .recording import Recording
from .search import Search
from .sensors import Encoders, Markers, typical_size
from .shooting import Shooting
from .track import Track, rms

_PIECES_FOR_A_LOOK, _ROWS_FOR_A_LOOK, _STEPS_FOR_A_LOOK = 12, 3000, 15
_FEWEST_ROWS_TO_JUDGE = 20
_CLEAR_MOTION = 10  # Times the noise.
_WELL_EXPLAINED = 0.05  # A piece's miss, as a share of the motion.


def _first_look(shooting: Shooting) -> float:
    """The typical miss, rad, of a rough fit on a few short pieces of one recording."""
    try:
        return Search(shooting, _PIECES_FOR_A_LOOK, _STEPS_FOR_A_LOOK).typical_miss(0)
    except MemberError:
        return math.inf


def _y_is_down(system: System, recording: Recording, free: Sequence[str]) -> bool:
    """The camera is roughly upright, so gravity shows which way y runs."""
    scores = []
    for y_down in False, True:
        sensor = Markers(recording, system.parameters, y_down)
        shooting = Shooting(system, [Track(0, recording, sensor, system)], free)
        shooting.ranges[-1] = -math.pi / 2, math.pi / 2  # The tilt.
        scores.append(_first_look(shooting))
    return scores[1] < scores[0]


def _check_rates(index: int, recording: Recording) -> None:
    """Over a few samples, the rates must add up to the change of the angles."""
    if recording.angles is None or recording.rates is None:
        return
    known = np.isfinite(recording.angles + recording.rates).all(axis=1)
    t, angles, rates = recording.t[known], recording.angles[known], recording.rates[known]
    if len(t) < _FEWEST_ROWS_TO_JUDGE:
        return
    by_rates = np.cumsum(np.diff(t)[:, None] * (rates[1:] + rates[:-1]) / 2, axis=0)
    unwrapped = np.unwrap(angles, axis=0)
    for moved in unwrapped[1:], angles[1:]:
        for lag in 4 ** np.arange(int(math.log(len(t), 4))):  # Noise hides it over a short lag.
            change, expected = (each[lag:] - each[:-lag] for each in (moved, by_rates))
            if typical_size(change - expected) < typical_size(expected) / 2:
                return
    noise = typical_size(np.diff(angles, 3, axis=0)) / math.sqrt(20)
    if rms(angles - angles.mean(axis=0)) > _CLEAR_MOTION * noise:
        links = np.hypot(*(rates - angles).T)
        cause = (
            "they look like the positions of two markers. Give those as "
            "Recording(t, elbow=..., tip=...)"
            if typical_size(links - np.median(links)) < np.median(links) / 10
            else "the rates must be those of the two absolute angles, in rad/s"
        )
        raise InputError(f"recordings[{index}] does not hold angles and their rates: {cause}")


def refuse_degrees(system: System, index: int, recording: Recording, free: Sequence[str]) -> None:
    """If the model explains the angles well as degrees, and far better than as radians."""
    if recording.angles is None:
        return

    known = np.flatnonzero(np.isfinite(recording.angles).all(axis=1))
    if len(known) < _FEWEST_ROWS_TO_JUDGE:
        return
    stride = math.ceil(len(known) / _ROWS_FOR_A_LOOK)
    stretches = np.array_split(known, stride)
    moves = [np.median(np.abs(np.diff(recording.angles[rows], axis=0))) for rows in stretches]
    first, last = stretches[np.argmax(moves)][[0, -1]]

    def read_as(angles: Array) -> Track:
        inputs = {name: held[first:last] for name, held in recording.inputs.items()}
        rows = slice(first, last + 1)
        cart = None if recording.cart is None else recording.cart[rows]
        reading = Recording(recording.t[rows], angles[rows], cart=cart, inputs=inputs)
        return Track(0, reading, Encoders(reading), system)

    def relative_miss(track: Track) -> float:
        return _first_look(Shooting(system, [track], free)) / (track.spread or math.nan)

    as_degrees, as_radians = read_as(np.radians(recording.angles)), read_as(recording.angles)
    as_radians.pace = as_degrees.pace  # So that both have the same pieces.
    miss = relative_miss(as_degrees)
    if miss < _WELL_EXPLAINED and relative_miss(as_radians) > 3 * miss:
        raise InputError(
            f"the angles of recordings[{index}] look like degrees: convert them with np.radians"
        )


def track_of(system: System, index: int, recording: Recording, free: Sequence[str]) -> Track:
    if recording.angles is None:
        y_down = _y_is_down(system, recording, free)
        return Track(index, recording, Markers(recording, system.parameters, y_down), system)
    _check_rates(index, recording)
    if (np.nanmax(recording.angles, axis=0) - np.nanmin(recording.angles, axis=0)).max() > math.tau:
        refuse_degrees(system, index, recording, free)
    return Track(index, recording, Encoders(recording), system)
