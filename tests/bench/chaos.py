"""A Lyapunov map and a bifurcation diagram, against heyoka's batch mode."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import Any

import heyoka
import numpy as np

from native import DEFAULT_TOLERANCE, Array, System
from peers import Model, fastest_batch, heyoka_equations
from timing import Stopwatch, duration_text, in_turn, least_time, ratio_text, table
from trajectories import Result, results_table, row, typical_error

ANGLES = np.linspace(-3, 3, 32)
GRID = np.array([(first, second, 0, 0) for first, second in product(ANGLES, ANGLES)])
MAP_DURATION = 10.0
AMPLITUDES = np.linspace(5, 20, 500)
PERIODS = np.pi * np.arange(301)


@cache
def heyoka_map(hamiltonian: bool, batch: int, tolerance: float) -> tuple[Stopwatch, float]:
    """Its time, and the mean exponent. It follows one displacement, as dpend does."""
    equations = heyoka_equations(hamiltonian)
    tangent = heyoka.var_ode_sys(equations, [equations[0][0]])
    solver = heyoka.taylor_adaptive_batch(
        tangent, np.zeros((4, batch)), tol=tolerance, fast_math=True
    )
    displaced, growths = solver.state[4:].copy(), np.empty((len(GRID) // batch, 4, batch))

    def run() -> None:
        for starts, growth in zip(GRID.reshape(-1, batch, 4), growths, strict=True):
            solver.state[:4], solver.state[4:] = starts.T, displaced
            solver.set_time(0.0)
            solver.propagate_until(MAP_DURATION)
            growth[:] = solver.state[4:]

    watch = Stopwatch(run)
    in_turn([watch], 3)
    return watch, np.log(np.linalg.norm(growths, axis=1)).mean() / MAP_DURATION


def best_heyoka_map(tolerance: float) -> tuple[Stopwatch, float]:
    choice = fastest_batch(lambda form, batch: heyoka_map(form, batch, tolerance)[0].seconds)
    return heyoka_map(*choice, tolerance)


def lyapunov_map() -> str:
    rows = []
    for tolerance in (DEFAULT_TOLERANCE, 1e-9):
        system = System(tolerance)
        exponents = partial(system.exponents, GRID, MAP_DURATION)
        advance = partial(system.advance_all, GRID, MAP_DURATION, GRID.copy())
        theirs, mean = best_heyoka_map(tolerance)
        plain, mine, peer = in_turn([Stopwatch(advance), Stopwatch(exponents), theirs], 20)
        rows.append(
            [
                f"{tolerance:g}",
                f"{duration_text(mine)}, mean λ = {exponents().mean():.2f}",
                f"**{mine / plain:.2f}**",
                f"{duration_text(peer)}, mean λ = {mean:.2f}",
                ratio_text(peer, mine),
            ]
        )
    return table(
        [
            f"a map of {len(GRID):,} starts for 10 s, at tolerance",
            "dpend",
            "in plain runs",
            "heyoka",
            "ratio",
        ],
        rows,
    )


def drive_and_friction(_theta1: Any, _theta2: Any, omega1: Any, omega2: Any) -> tuple[Any, Any]:
    elbow = 0.5 * (omega2 - omega1)
    return heyoka.par[0] * heyoka.sin(2 * heyoka.time) - 0.5 * omega1 + elbow, -elbow


DRIVEN = Model(
    "a = 0; torque1 = a*sin(2*t)", (("friction1", 0.5), ("friction2", 0.5)), drive_and_friction
)


@cache
def heyoka_diagram(hamiltonian: bool, batch: int) -> Callable[[Array], Array]:
    """Gives a function from times to each amplitude's states at them."""
    solver = heyoka.taylor_adaptive_batch(
        heyoka_equations(hamiltonian, DRIVEN), np.zeros((4, batch)), fast_math=True
    )
    padded = np.pad(AMPLITUDES, (0, -len(AMPLITUDES) % batch), "edge")

    def run(times: Array) -> Array:
        grid, samples = np.repeat(times[:, np.newaxis], batch, axis=1), []
        for amplitudes in padded.reshape(-1, batch):
            solver.state[:], solver.pars[0] = 0, amplitudes
            solver.set_time(0.0)
            samples.append(solver.propagate_grid(grid)[-1].transpose(2, 0, 1))
        return np.vstack(samples)[: len(AMPLITUDES)]

    return run


def exact_after(duration: float) -> Array:
    wide = np.longdouble
    solver = heyoka.taylor_adaptive(
        heyoka_equations(True, DRIVEN), np.zeros(4, wide), fp_type=wide, compact_mode=True
    )
    ends = []
    for amplitude in AMPLITUDES[::10]:
        solver.state[:], solver.pars[0], solver.time = 0, amplitude, wide(0)
        solver.propagate_until(wide(duration))
        ends.append(solver.state[:2].astype(float))
    return np.array(ends)


def bifurcation_diagram() -> str:
    system = System(formula=DRIVEN.formula, parameters=DRIVEN.parameters)
    mine = partial(system.sample_all, np.zeros((len(AMPLITUDES), 4)), "a", AMPLITUDES)
    choice = fastest_batch(
        lambda *each: least_time(partial(heyoka_diagram(*each), PERIODS[:11]), 3)
    )
    fastest = heyoka_diagram(*choice)
    exact = exact_after(PERIODS[3])
    runs = fastest, mine
    errors = [typical_error(run(PERIODS[:4])[::10, 3, :2], exact) for run in runs]
    times = in_turn([Stopwatch(partial(run, PERIODS)) for run in runs], 3)
    work = "500 amplitudes for 300 periods; errors after 3"
    return results_table("work", [row(work, *map(Result, times, errors))])
