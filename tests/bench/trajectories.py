"""Ten chaotic seconds from many starts: time against error, for dpend and every peer."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import heyoka
import numpy as np
from matplotlib.figure import Figure
from scipy.integrate import solve_ivp

from native import DEFAULT_START, DEFAULT_TOLERANCE, Array, System, c, check
from peers import FORMULATIONS, PLAIN, Model, fastest_batch, heyoka_equations, scipy_equations
from timing import duration_text, least_time, ratio_text, table

DURATION = 10.0
TOLERANCES = (DEFAULT_TOLERANCE, 1e-12, 1e-9)
# All are at rest, so rates and momenta are the same numbers.
STARTS = DEFAULT_START + np.random.default_rng(1).uniform(-0.2, 0.2, (256, 4)) * [1, 1, 0, 0]


class Result(NamedTuple):
    seconds: float
    error: float


def starts_of(model: Model) -> Array:
    return STARTS if model == PLAIN else STARTS[:64]


@cache
def exact_angles(model: Model) -> Array:
    wide = np.longdouble
    solver = heyoka.taylor_adaptive(heyoka_equations(True, model), np.zeros(4, wide), fp_type=wide)
    ends = []
    for start in starts_of(model):
        solver.state[:], solver.time = start, wide(0)
        solver.propagate_until(wide(DURATION))
        ends.append(solver.state[:2].astype(float))
    return np.array(ends)


def measure(
    prepare: Callable[[Array], object],
    run: Callable[[], object],
    read: Callable[[], Array],
    group: int = 1,
    repeats: int = 6,
    count: int | None = None,
    model: Model = PLAIN,
) -> Result:
    """Runs the starts `group` at a time. The error is a geometric mean: chaos spreads it."""
    count = count or len(starts_of(model))
    groups = STARTS[:count] if group == 1 else STARTS[:count].reshape(-1, group, 4)
    seconds, ends = np.full(len(groups), np.inf), []
    # Each start's runs are spread out in time, so that a busy spell cannot spoil them all.
    for _ in range(repeats):
        ends = []
        for n, starts in enumerate(groups):
            seconds[n] = min(seconds[n], least_time(run, 1, partial(prepare, starts)))
            ends.append(np.array(read()))
    errors = np.abs(np.vstack(ends)[:, :2] - exact_angles(model)[:count]).max(axis=1)
    return Result(float(seconds.sum()) / count, float(np.exp(np.log(errors + 1e-17).mean())))


def system_of(tolerance: float, model: Model, instruction_set: str = "auto") -> System:
    system = System(tolerance, formula=model.formula, parameters=model.parameters)
    system.use(instruction_set)
    return system


@cache
def ours(tolerance: float, model: Model = PLAIN, instruction_set: str = "auto") -> Result:
    system = system_of(tolerance, model, instruction_set)
    run = partial(c.dp_advance_to, system.handle, DURATION)
    return measure(system.start, lambda: check(run()), system.state, model=model)


@cache
def our_ensemble(tolerance: float, model: Model = PLAIN, instruction_set: str = "auto") -> Result:
    system = system_of(tolerance, model, instruction_set)
    starts, ends = np.empty((2, min(128, len(starts_of(model))), 4))
    run = partial(system.advance_all, starts, DURATION, ends)
    return measure(partial(np.copyto, starts), run, lambda: ends, len(starts), 20, model=model)


@cache
def run_heyoka(hamiltonian: bool, tolerance: float, batch: int, model: Model) -> Result:
    make = heyoka.taylor_adaptive if batch == 1 else heyoka.taylor_adaptive_batch
    state = np.zeros(4 if batch == 1 else (4, batch))
    solver = make(heyoka_equations(hamiltonian, model), state, tol=tolerance, fast_math=True)

    def prepare(starts: Array) -> None:
        solver.state[:] = starts.T
        if batch == 1:
            solver.time = 0.0
        else:
            solver.set_time(0.0)

    return measure(
        prepare,
        partial(solver.propagate_until, DURATION),
        lambda: solver.state.T,
        batch,
        model=model,
    )


def best_heyoka(tolerance: float, batch: int = 1, model: Model = PLAIN) -> Result:
    return min(run_heyoka(form, tolerance, batch, model) for form in FORMULATIONS)


def alone_and_together(work: str, tolerance: float, model: Model = PLAIN) -> list[list[str]]:
    form, size = fastest_batch(lambda form, size: run_heyoka(form, tolerance, size, model).seconds)
    batch = run_heyoka(form, tolerance, size, model)
    return [
        row(f"one trajectory, {work}", best_heyoka(tolerance, 1, model), ours(tolerance, model)),
        row(f"ensemble, {work}", batch, our_ensemble(tolerance, model)),
    ]


def run_native(solver: Any, hamiltonian: bool, tolerance: float) -> Result:
    y = np.empty(4)
    run = partial(solver, hamiltonian, tolerance, DURATION, y.ctypes.data)
    return measure(partial(np.copyto, y), lambda: check(run()), lambda: y, repeats=2)


def run_scipy(hamiltonian: bool, tolerance: float) -> Result:
    y, equations = np.empty(4), scipy_equations(hamiltonian)

    def run() -> None:
        y[:] = solve_ivp(equations, (0, DURATION), y, "DOP853", rtol=tolerance, atol=tolerance).y[
            :, -1
        ]

    return measure(partial(np.copyto, y), run, lambda: y, repeats=2, count=12)


def run_textbook(dt: float) -> Result:
    y = np.empty(4)
    run = partial(c.bench_textbook, dt, round(DURATION / dt), 1, y.ctypes.data)
    return measure(partial(np.copyto, y), run, lambda: y, repeats=2, count=64)


@cache
def curves() -> dict[str, list[Result]]:
    """Each solver from loose to its tightest setting, on its faster formulation."""

    def sweep(run: Callable[[bool, float], Result], tolerances: list[float]) -> list[Result]:
        return [min(run(form, tolerance) for form in FORMULATIONS) for tolerance in tolerances]

    tight = [1e-9, 1e-11, 1e-13, 1e-15]
    full = [1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 1e-13, 1e-14, DEFAULT_TOLERANCE]
    return {
        "dpend": [ours(tolerance) for tolerance in full],
        "heyoka": [best_heyoka(tolerance, 1, PLAIN) for tolerance in full[::3]],
        "GSL rk8pd": sweep(partial(run_native, c.bench_gsl), tight),
        "Boost Fehlberg 7(8)": sweep(partial(run_native, c.bench_boost_fehlberg), tight),
        "Boost Bulirsch-Stoer": sweep(partial(run_native, c.bench_boost_bulirsch), tight),
        "SciPy DOP853": sweep(run_scipy, tight[:3]),
        "textbook RK4": [run_textbook(dt) for dt in (4e-3, 1e-3, 2.5e-4, 1e-4)],
    }


def row(work: str, peer: Result, mine: Result) -> list[str]:
    cells = [f"{duration_text(result.seconds)} | {result.error:.1e}" for result in (mine, peer)]
    return [work, *cells, ratio_text(peer.seconds, mine.seconds)]


def results_table(first_column: str, rows: list[list[str]]) -> str:
    return table([first_column, "dpend", "its error", "peer", "its error", "ratio"], rows)


def by_instruction_set() -> str:
    """heyoka's batch fills one vector of the same width, but it keeps all of the CPU's features."""
    rows = []
    for name, width in {"avx512": 8, "avx2": 4, "sse2": 2, "neon": 2}.items():
        for tolerance in TOLERANCES if System().use(name) else ():
            alone, together = (run(tolerance, PLAIN, name) for run in (ours, our_ensemble))
            rows += [
                row(
                    f"{name}, one trajectory, {tolerance:g}",
                    best_heyoka(tolerance, 1, PLAIN),
                    alone,
                ),
                row(
                    f"{name}, ensemble, {tolerance:g}",
                    best_heyoka(tolerance, width, PLAIN),
                    together,
                ),
            ]
    return results_table("instruction set, work and tolerance", rows)


def against_general_solvers() -> str:
    rows = []
    for name, curve in list(curves().items())[2:]:
        peer = curve[-1]
        rows.append(row(name, peer, min(r for r in curves()["dpend"] if r.error <= peer.error)))
    return results_table("peer", rows)


def draw_work_precision(path: Path) -> None:
    figure = Figure(figsize=(7.5, 4.6), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves().items():
        style = {"color": "black", "linewidth": 2.5} if name == "dpend" else {}
        axes.loglog([r.error for r in curve], [r.seconds for r in curve], "o-", label=name, **style)
    axes.set(xlabel="error in the angles after 10 s (rad)", ylabel="time for one trajectory (s)")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=110)
