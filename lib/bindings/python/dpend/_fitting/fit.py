"""`fit`: it checks its arguments, searches, and reports."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .._errors import InputError, IntegrationError, MemberError
from .._parameters import PARAMETERS
from .._progress import Progress, Reporter
from .._rollouts import ids_of
from .._system import System, core_of
from .readings import refuse_degrees, track_of
from .recording import Recording, as_recording
from .result import Fit, FittedRecording
from .search import Search
from .sensors import Markers, wrapped
from .shooting import Shooting
from .solver import Estimate
from .track import Track
from .verdict import Uncertainty, doubts_about

_OF_CART = {row.name for row in PARAMETERS if row.group == "cart"}
_SHARES = {row.name for row in PARAMETERS if (row.lowest, row.highest) == (0, 1)}


def _check_cart(system: System, recording: Recording, free: list[str]) -> None:
    has_cart = "cart_x" in system.state_names
    if not has_cart and (
        wanted := [name for name in (*free, *recording.inputs) if name in _OF_CART]
    ):
        raise InputError(f"{wanted[0]} needs a model with a cart: give it a cart_mass")
    if not has_cart and recording.cart is not None:
        raise InputError("a recording of the cart needs a model with one: give it a cart_mass")
    if has_cart and recording.angles is None and recording.cart is None:
        raise InputError("markers on a cart do not show where the pivot is: give cart= too")


def _first_guess(system: System, recordings: list[Recording], free: list[str]) -> System:
    known = core_of(system).parameter_ids()
    for name in free:
        if free.count(name) > 1:
            raise InputError(f"free names {name} twice")
        if not math.isfinite(guess := system.parameters[name]):
            raise InputError(f"{name} = {guess}: a free parameter needs a finite guess")
    for recording in recordings:
        ids_of("inputs", recording.inputs, known)
        _check_cart(system, recording, free)
        if both := [name for name in free if name in recording.inputs]:
            raise InputError(f"{both[0]} is a recorded input, so it cannot be free too")
    # At the end of its range, a share may have no effect: a dead stop keeps its joint.
    ends = [name for name in free if name in _SHARES and system.parameters[name] in (0, 1)]
    system = system.copy()
    system.update(**dict.fromkeys(ends, 0.5))
    return system


def _beside(track: Track, estimate: Estimate, calibration: Array) -> FittedRecording:
    states, pieces = np.full((len(track.t), track.width), np.nan), []
    for piece, each in estimate.pieces.items():
        if piece.recording == track.index:
            pieces.append(piece.rows)
            states[piece.rows] = each.path.states
    sensor, measured = track.sensor, track.sensor.as_angles(calibration)
    misses = states[:, : measured.shape[1]] - measured
    misses[:, :2], misses[track.bad] = wrapped(misses[:, :2]), np.nan
    common = track.t, measured, states, misses, pieces, tuple(np.flatnonzero(track.bad).tolist())
    if isinstance(sensor, Markers):
        return FittedRecording(*common, camera=sensor.camera(calibration))
    first, second = sensor.offsets(calibration).tolist()
    return FittedRecording(*common, offsets=(first, second))


def _report(system: System, search: Search, doubts: list[str]) -> Fit:
    shooting, estimate = search.shooting, search.estimate
    free, uncertainty = shooting.free, Uncertainty(search.solver, estimate)
    bounds = tuple(uncertainty.bounds())
    bounded = [bound.name for bound in bounds]
    values = dict(zip(free, estimate.values.tolist()))
    errors = dict(zip(free, uncertainty.errors.tolist())) | dict.fromkeys(bounded, math.inf)
    recordings = [
        _beside(track, estimate, estimate.values[own])
        for track, own in zip(shooting.tracks, shooting.calibrations)
    ]
    first = recordings[0]
    system.update(parameters=values, t=first.t[first.pieces[0].start], state=first.start)
    covariance, unfixed = (
        uncertainty.covariance[: len(free), : len(free)],
        uncertainty.unfixed(bounded),
    )
    return Fit(
        system,
        values,
        errors,
        covariance,
        unfixed,
        recordings,
        estimate.converged,
        bounds,
        (*doubts,),
    )


def _search(shooting: Shooting, report: Callable[[float], object]) -> Search:
    numbers = sum(int(np.isfinite(track.measured).sum()) for track in shooting.tracks)
    unknowns = len(shooting.guess) + shooting.width * len(shooting.tracks)
    if numbers <= unknowns:
        raise InputError(f"{numbers} measured numbers are too few for {unknowns} unknowns")
    try:
        search = Search(shooting)
        search.join(lambda done: report(0.3 * done))
        search.take_in_the_rest(lambda done: report(0.3 + 0.3 * done))
        search.finish(lambda done: report(0.6 + 0.2 * done))
        # An offset that is smaller than the model's own error would only soak that up.
        faulty = any(any(doubts_about(track, search.estimate)) for track in shooting.tracks)
        if faulty and search.zero_small_offsets(search.miss()):
            search.finish(lambda done: report(0.8 + 0.15 * done))
    except MemberError as error:
        message = f"the model cannot follow the recordings: {error}"
        raise IntegrationError(message, error.status) from None
    return search


def fit(
    system: System,
    recordings: Iterable[Recording | tuple[ArrayLike, ArrayLike]],
    free: Sequence[str],
    *,
    progress: Progress = False,
) -> Fit:
    """Fits the parameters named in `free` to recordings, by least squares.

    `system` is the first guess, and does not change. A recording is a `Recording`, or a pair
    `(t, measured)` with the angles (n, 2) or states (n, 4). Each recording's start is fitted too,
    with its encoders' offsets or its camera. Each column is weighted by its own noise, and bad
    frames are left out. It warns if the model does not explain the data.
    """
    ids_of("free", free, core_of(system).parameter_ids())
    given = [recordings] if isinstance(recordings, Recording) else recordings
    checked = [as_recording(f"recordings[{n}]", each) for n, each in enumerate(given)]
    if not checked:
        raise InputError("recordings is empty")
    system = _first_guess(system, checked, list(free))
    with Reporter(progress) as report:
        report(0)
        tracks = [track_of(system, n, each, free) for n, each in enumerate(checked)]
        search, doubts = _search(Shooting(system, tracks, free), report), []
        for track, recording in zip(tracks, checked):
            if reasons := list(doubts_about(track, search.estimate)):
                refuse_degrees(system, track.index, recording, free)
                doubts.append(
                    f"The model does not explain recording {track.index}: {'; '.join(reasons)}."
                )
        result = _report(system, search, doubts)
        report(1)
    if doubts:
        warnings.warn(" ".join(doubts), RuntimeWarning, stacklevel=2)
    return result
