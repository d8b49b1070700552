"""Whole tasks: a Lyapunov spectrum, and a solve from Python."""

from functools import partial

import dpend
import heyoka
import numpy as np
from scipy.integrate import solve_ivp

from native import DEFAULT_START, RELEASE, Array, System, c
from peers import heyoka_equations, scipy_equations
from timing import Stopwatch, duration_text, in_turn, least_time, ratio_text, table
from trajectories import SCIPY_TIGHTEST

THETA1_AT_10_S = 0.43248633775803674  # From tests/data/trajectories.csv.


def spectrum_row() -> list[str]:
    duration, interval = 10_000, 2
    tangent = heyoka.var_ode_sys(heyoka_equations(True), heyoka.var_args.vars)
    solver = heyoka.taylor_adaptive(tangent, DEFAULT_START, fast_math=True)
    start, growth = solver.state.copy(), np.zeros(4)

    def run() -> None:
        solver.state[:], solver.time, growth[:] = start, 0.0, 0
        for _ in range(duration // interval):
            solver.propagate_for(float(interval))
            q, r = np.linalg.qr(solver.state[4:].reshape(4, 4))
            solver.state[4:] = q.ravel()
            growth[:] += np.log(np.abs(r.diagonal()))

    our_exponent = partial(System().largest_exponent, duration)
    peer, mine = least_time(run, 2), least_time(our_exponent, 3)
    return [
        "the spectrum over 10,000 s, against heyoka's variational equations with QR every 2 s",
        f"{duration_text(mine)}, λ₁ = {our_exponent():.3f}",
        f"{duration_text(peer)}, λ₁ = {growth[0] / duration:.3f}",
        ratio_text(peer, mine),
    ]


def release_row() -> list[str]:
    runs = [partial(System(library=each).largest_exponent, 2000) for each in (c, RELEASE)]
    mine, peer = in_turn([Stopwatch(run) for run in runs], 10)
    cells = map(duration_text, (mine, peer))
    return ["the spectrum over 2,000 s, against release 1.1", *cells, ratio_text(peer, mine)]


def python_row() -> list[str]:
    times = np.linspace(0, 10, 1000)

    def with_dpend() -> Array:
        return dpend.solve(dpend.System(), (0, 10), t_eval=times).theta1

    def with_scipy(hamiltonian: bool) -> Array:
        options = {"t_eval": times, "rtol": SCIPY_TIGHTEST, "atol": SCIPY_TIGHTEST}
        solution = solve_ivp(
            scipy_equations(hamiltonian), (0, 10), DEFAULT_START, "DOP853", **options
        )
        return np.asarray(solution.y[0])

    mine = least_time(with_dpend, 500)
    peer, form = min((least_time(partial(with_scipy, form), 10), form) for form in (False, True))
    return [
        "`dpend.solve` for 10 s at 1,000 times, against SciPy's DOP853 at 2.2e-14",
        f"{duration_text(mine)}, error {abs(with_dpend()[-1] - THETA1_AT_10_S):.1e}",
        f"{duration_text(peer)}, error {abs(with_scipy(form)[-1] - THETA1_AT_10_S):.1e}",
        ratio_text(peer, mine),
    ]


def whole_tasks() -> str:
    return table(["task", "dpend", "peer", "ratio"], [spectrum_row(), release_row(), python_row()])
