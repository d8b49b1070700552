"""Sensitivity, Lyapunov exponents, Poincare sections and periodic orbits.

For many orbits at once, see `dpend.ensemble`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_row, as_vector, c_states, copy_of, doubles
from ._errors import IntegrationError, Status, check, choose, status_text, text
from ._events import Crossing
from ._ffi import ffi, lib
from ._handle import Handle
from ._inputs import as_count, as_number, as_seconds
from ._orbits import Family, Orbit, follow_orbit, periodic_orbit
from ._progress import Progress
from ._settings import FORMULATIONS, Formulation
from ._solution import Solution
from ._solve import solve
from ._system import System, core_of
from ._values import State, state_from

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = [
    "Family",
    "Lyapunov",
    "Orbit",
    "SectionBounds",
    "Spectrum",
    "follow_orbit",
    "jacobian",
    "lyapunov_spectrum",
    "measure_horizon",
    "periodic_orbit",
    "section",
    "section_bounds",
    "section_start",
    "section_starts",
    "surface_starts",
    "transition_matrix",
]

Family.__module__ = Orbit.__module__ = __name__  # For pickles and help.

_VERDICTS = {"undecided": lib.DP_UNDECIDED, "regular": lib.DP_REGULAR, "chaotic": lib.DP_CHAOTIC}


def jacobian(
    system: System, t: float, y: ArrayLike, formulation: Formulation = "lagrangian"
) -> Array:
    """The square Jacobian of `System.derivative`. It is exact, except for force callbacks."""
    variables = choose("formulation", formulation, FORMULATIONS)
    core, t = core_of(system), as_seconds("t", t)
    row = as_row("y", y, core.names)
    if (width := len(row)) == len(State._fields):
        return core.matrix(lib.dp_jacobian_of, (4, 4), variables, t, row)
    at = variables, t, width, row
    return core.matrix(lib.dp_linearisation_of_row, (width, width), *at, 0, ffi.NULL)


def transition_matrix(
    system: System, duration: float, formulation: Formulation = "lagrangian"
) -> tuple[Array, Array]:
    """The matrix d(end)/d(start) over `duration` from the system's state, and that end.

    Spending the system's budget is an error.
    """
    variables = choose("formulation", formulation, FORMULATIONS)
    core, duration = core_of(system), as_seconds("duration", duration)
    matrix, end = np.empty((4, 4)), np.empty(4)
    arguments = variables, duration, doubles(matrix), doubles(end)
    if core.analyse(lib.dp_transition_matrix, *arguments, subject="transition_matrix"):
        message = f"the transition over {duration} takes more than budget = {core.budget:g} steps"
        raise IntegrationError(message, Status.BUDGET_SPENT)
    return matrix, end


@dataclass(frozen=True)
class Spectrum:
    """An estimate of the Lyapunov spectrum."""

    exponents: Array
    """Largest first, 1/s."""
    uncertainty: float
    """Of the largest exponent, 1/s."""
    duration: float
    """The time covered, s."""
    verdict: str
    """Either "chaotic" or "regular", or "undecided" if the run is too short to tell."""
    transient: float = 0.0
    """If a regular motion was chaotic at first, how long displacements kept growing, s. Else 0."""

    def horizon(self, start_error: float = 0.0, allowed_error: float = 1.0) -> float:
        """The time in which `start_error` (rad; 0 means rounding) grows to `allowed_error`.

        It is infinite for a regular motion, even after a `transient`: see `measure_horizon`. An
        undecided one raises `NoSolutionError`.
        """
        spectrum, horizon = ffi.new("dp_spectrum *"), ffi.new("double *")
        spectrum.exponents = as_vector("exponents", self.exponents, 4)
        spectrum.uncertainty, spectrum.duration = self.uncertainty, self.duration
        spectrum.verdict = choose("verdict", self.verdict, _VERDICTS)
        status = lib.dp_predictability_horizon(spectrum, start_error, allowed_error, horizon)
        check(status, f"the horizon from {start_error} to {allowed_error}, when {self.verdict}")
        return float(horizon[0])


class Lyapunov:
    """A running estimate of the Lyapunov spectrum, from a copy of the system's present state."""

    def __init__(self, system: System) -> None:
        self._source = source = core_of(system).copy()  # It keeps the callbacks alive.
        self._handle = Handle(
            "dp_lyapunov **",
            lib.dp_lyapunov_create,
            source.pointer,
            lib.dp_lyapunov_destroy,
            lib.dp_lyapunov_get_failure,
        )

    def advance_to(self, duration: float, *, progress: Progress = False) -> Status:
        """Extends the run until it covers `duration` in all, or the system's budget is spent."""
        call = self._handle.call, lib.dp_lyapunov_advance_to, as_seconds("duration", duration)
        return Status(self._handle.edit(self._source.monitor.watch, progress, *call))

    @property
    def spectrum(self) -> Spectrum:
        """The estimate so far."""
        with self._handle.lock:
            found = self._handle.get(lib.dp_lyapunov_get_spectrum, "dp_spectrum *")
            transient = self._handle.get(lib.dp_lyapunov_get_transient, "double *")
        verdict = text(lib.dp_verdict_name(found.verdict))
        exponents = copy_of(found.exponents)
        return Spectrum(exponents, found.uncertainty, found.duration, verdict, transient)

    def close(self) -> None:
        self._handle.close()
        self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a running estimate cannot be pickled or copied; its spectrum can")


def lyapunov_spectrum(system: System, duration: float, *, progress: Progress = False) -> Spectrum:
    """The spectrum over `duration` from the system's state. Falling short is an error."""
    with Lyapunov(system) as estimate:
        status = estimate.advance_to(duration, progress=progress)
        spectrum = estimate.spectrum
    if status != Status.OK:
        error = IntegrationError(f"{status_text(status)} after {spectrum.duration:g} s", status)
        error.partial = spectrum
        raise error
    return spectrum


def measure_horizon(
    system: System, start_error: float, allowed_error: float = 1.0, *, duration: float = 1000.0
) -> float:
    """How long it really takes until `start_error` in either angle is `allowed_error` in one.

    Both are in radians. It is infinite if that takes over `duration`. It works with every force.
    """
    errors = as_number("start_error", start_error), as_number("allowed_error", allowed_error)
    horizon, duration = ffi.new("double *"), as_seconds("duration", duration)
    core = core_of(system)
    core.analyse(lib.dp_measure_horizon, *errors, duration, horizon, subject="the horizon")
    return float(horizon[0])


def surface_starts(system: System, energy: float, count: int, *, seed: int = 0) -> Array:
    """`count` random states of this total energy, even in the natural (Liouville) measure.

    The same `seed` gives the same states on every machine.
    """
    states = np.empty((as_count("count", count), 4))
    core_of(system).analyse(
        lib.dp_surface_starts,
        as_number("energy", energy),
        as_count("seed", seed) % 2**64,
        len(states),
        c_states(states),
        subject="surface_starts",
    )
    return states


def section(
    system: System, duration: float, y0: ArrayLike | None = None, *, progress: Progress = False
) -> Solution:
    """The Poincare section theta1 = 0, omega1 > 0, as a solution with a row for each crossing."""
    start, duration = core_of(system).time(), as_seconds("duration", duration)
    crossing = Crossing(link=1, angle=0.0, direction=1)
    run = solve(
        system, (start, start + duration), y0, t_eval=(), events=crossing, progress=progress
    )
    assert run.t_events is not None and run.y_events is not None
    return Solution(run.system, run.t_events[0], run.y_events[0], run.status, run.nfev)


def section_start(system: System, energy: float, theta2: float, p2: float) -> State:
    """The state with this total energy at the point (theta2, p2) of the section."""
    state = ffi.new("dp_state *")
    subject = f"energy = {energy} at theta2 = {theta2}, p2 = {p2}"
    core_of(system).read(lib.dp_section_start, energy, theta2, p2, state, subject=subject)
    return state_from(state)


@dataclass(frozen=True)
class SectionBounds:
    """The smallest box around a section. p2 runs from -p2_max to p2_max."""

    theta2_min: float
    theta2_max: float
    p2_max: float


def section_bounds(system: System, energy: float) -> SectionBounds:
    """The extent of the section at this total energy."""
    box = ffi.new("dp_section_box *")
    core_of(system).read(lib.dp_section_bounds, energy, box, subject=f"energy = {energy}")
    return SectionBounds(box.theta2_min, box.theta2_max, box.p2_max)


def section_starts(
    system: System,
    energy: float,
    count: int,
    *,
    duration: float = 200.0,
    progress: Progress = False,
) -> Array:
    """`count` states that fill the section at this total energy, small islands too.

    Each lies in the largest gap that the crossings of those before it leave within `duration`.
    """
    starts = np.empty((as_count("count", count), 4))
    core_of(system).analyse(
        lib.dp_section_starts,
        as_number("energy", energy),
        as_seconds("duration", duration),
        len(starts),
        c_states(starts),
        subject="section_starts",
        progress=progress,
    )
    return starts
