"""Ten chaotic seconds from many starts: time against error, for dpend and every peer."""

from collections.abc import Callable, Iterable
from ctypes import CDLL
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import heyoka
import numpy as np
from matplotlib.figure import Figure
from scipy.integrate import solve_ivp

from native import DEFAULT_START, DEFAULT_TOLERANCE, Array, System, c, check
from peers import FORMULATIONS, PLAIN, WIDTH, Model, heyoka_equations, scipy_equations
from timing import Stopwatch, duration_text, in_turn, ratio_text, table

DURATION = 10.0
SCIPY_TIGHTEST = 100 * np.finfo(float).eps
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


def typical_error(angles: Array, exact: Array) -> float:
    """A geometric mean over the starts: chaos spreads their errors."""
    return float(np.exp(np.log(np.abs(angles - exact).max(axis=1) + 1e-17).mean()))


class Trial:
    """Runs the starts `group` at a time."""

    def __init__(
        self,
        prepare: Callable[[Array], object],
        run: Callable[[], object],
        read: Callable[[], Array],
        group: int = 1,
        count: int | None = None,
        model: Model = PLAIN,
    ) -> None:
        self.count = count or len(starts_of(model))
        starts = STARTS[: self.count]
        groups = starts if group == 1 else starts.reshape(-1, group, 4)
        self.watches = [Stopwatch(run, partial(prepare, each)) for each in groups]
        ends = []
        for watch in self.watches:
            watch.run()
            ends.append(np.array(read()))
        self.error = typical_error(np.vstack(ends)[:, :2], exact_angles(model)[: self.count])

    def result(self) -> Result:
        return Result(sum(watch.seconds for watch in self.watches) / self.count, self.error)


class Race(NamedTuple):
    work: str
    peers: list[Trial]
    mine: Trial


def repeat(trials: Iterable[Trial], rounds: int) -> None:
    in_turn([watch for trial in dict.fromkeys(trials) for watch in trial.watches], rounds)


def fastest(trials: list[Trial]) -> Result:
    return min(trial.result() for trial in trials)


def system_of(
    tolerance: float, model: Model, instruction_set: str = "auto", library: CDLL = c
) -> System:
    system = System(tolerance, formula=model.formula, parameters=model.parameters, library=library)
    system.use(instruction_set)
    return system


@cache
def ours(
    tolerance: float, model: Model = PLAIN, instruction_set: str = "auto", library: CDLL = c
) -> Trial:
    system = system_of(tolerance, model, instruction_set, library)
    return Trial(system.start, partial(system.advance_to, DURATION), system.state, model=model)


@cache
def our_ensemble(
    tolerance: float, model: Model = PLAIN, instruction_set: str = "auto", library: CDLL = c
) -> Trial:
    system = system_of(tolerance, model, instruction_set, library)
    starts, ends = np.empty((2, min(128, len(starts_of(model))), 4))
    run = partial(system.advance_all, starts, DURATION, ends)
    return Trial(partial(np.copyto, starts), run, lambda: ends, len(starts), model=model)


@cache
def run_heyoka(hamiltonian: bool, tolerance: float, batch: int, model: Model) -> Trial:
    make = heyoka.taylor_adaptive if batch == 1 else heyoka.taylor_adaptive_batch
    state = np.zeros(4 if batch == 1 else (4, batch))
    solver = make(heyoka_equations(hamiltonian, model), state, tol=tolerance, fast_math=True)

    def prepare(starts: Array) -> None:
        solver.state[:] = starts.T
        if batch == 1:
            solver.time = 0.0
        else:
            solver.set_time(0.0)

    return Trial(
        prepare,
        partial(solver.propagate_until, DURATION),
        lambda: solver.state.T,
        batch,
        model=model,
    )


def heyokas(tolerance: float, batch: int = 1, model: Model = PLAIN) -> list[Trial]:
    return [run_heyoka(form, tolerance, batch, model) for form in FORMULATIONS]


def alone_and_together(work: str, tolerance: float, model: Model = PLAIN) -> list[Race]:
    batches = heyokas(tolerance, WIDTH, model) + heyokas(tolerance, 2 * WIDTH, model)
    return [
        Race(f"one trajectory, {work}", heyokas(tolerance, 1, model), ours(tolerance, model)),
        Race(f"ensemble, {work}", batches, our_ensemble(tolerance, model)),
    ]


def run_native(solver: Any, hamiltonian: bool, tolerance: float) -> Trial:
    y = np.empty(4)
    run = partial(solver, hamiltonian, tolerance, DURATION, y.ctypes.data)
    return Trial(partial(np.copyto, y), lambda: check(run()), lambda: y)


def run_scipy(hamiltonian: bool, tolerance: float) -> Trial:
    y, equations = np.empty(4), scipy_equations(hamiltonian)

    def run() -> None:
        y[:] = solve_ivp(equations, (0, DURATION), y, "DOP853", rtol=tolerance, atol=tolerance).y[
            :, -1
        ]

    return Trial(partial(np.copyto, y), run, lambda: y, count=12)


def run_textbook(dt: float) -> Trial:
    y = np.empty(4)
    run = partial(c.bench_textbook, dt, round(DURATION / dt), 1, y.ctypes.data)
    return Trial(partial(np.copyto, y), run, lambda: y, count=64)


@cache
def curves() -> dict[str, list[Result]]:
    """Each solver from loose to its tightest setting, on its faster formulation."""

    def sweep(run: Callable[[bool, float], Trial], tolerances: list[float]) -> list[list[Trial]]:
        return [[run(form, tolerance) for form in FORMULATIONS] for tolerance in tolerances]

    tight = [1e-9, 1e-11, 1e-13, 1e-15]
    full = [1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 1e-13, 1e-14, DEFAULT_TOLERANCE]
    solvers = {
        "dpend": [[ours(tolerance)] for tolerance in full],
        "heyoka": [heyokas(tolerance) for tolerance in full[::3]],
        "GSL rk8pd": sweep(partial(run_native, c.bench_gsl), tight),
        "Boost Fehlberg 7(8)": sweep(partial(run_native, c.bench_boost_fehlberg), tight),
        "Boost Bulirsch-Stoer": sweep(partial(run_native, c.bench_boost_bulirsch), tight),
        "SciPy DOP853": sweep(run_scipy, [*tight[:3], SCIPY_TIGHTEST]),
        "textbook RK4": [[run_textbook(dt)] for dt in (4e-3, 1e-3, 2.5e-4, 1e-4)],
    }
    repeat((trial for curve in solvers.values() for point in curve for trial in point), 8)
    return {name: [fastest(point) for point in curve] for name, curve in solvers.items()}


def row(work: str, peer: Result, mine: Result) -> list[str]:
    cells = [f"{duration_text(result.seconds)} | {result.error:.1e}" for result in (mine, peer)]
    return [work, *cells, ratio_text(peer.seconds, mine.seconds)]


def results_table(first_column: str, rows: list[list[str]]) -> str:
    return table([first_column, "dpend", "its error", "peer", "its error", "ratio"], rows)


def races_table(first_column: str, races: list[Race]) -> str:
    repeat((trial for race in races for trial in (*race.peers, race.mine)), 30)
    rows = [row(race.work, fastest(race.peers), race.mine.result()) for race in races]
    return results_table(first_column, rows)


def by_instruction_set() -> str:
    """heyoka's batch fills one vector of the same width, but it keeps all of the CPU's features."""
    races = []
    for name, width in {"avx512": 8, "avx2": 4, "sse2": 2, "neon": 2}.items():
        tolerances = TOLERANCES[:1] if races else TOLERANCES  # All of them for the widest.
        for tolerance in tolerances if System().use(name) else ():
            alone, together = (run(tolerance, PLAIN, name) for run in (ours, our_ensemble))
            races += [
                Race(f"{name}, one trajectory, {tolerance:g}", heyokas(tolerance), alone),
                Race(f"{name}, ensemble, {tolerance:g}", heyokas(tolerance, width), together),
            ]
    return races_table("instruction set, work and tolerance", races)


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
