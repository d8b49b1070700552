"""The true motion, against heyoka in MPFR at a precision that is known to be enough."""

from functools import partial
from typing import Any

import dpend
import heyoka
import numpy as np

from peers import FORMULATIONS, heyoka_equations
from timing import duration_text, least_time, ratio_text, table

DURATION, BITS = 100.0, 208
THETA1 = -1.5356346206116207  # From tests/data/exact.csv.


def run_heyoka(hamiltonian: bool, duration: float) -> tuple[float, float]:
    """The seconds, without those of compiling, and theta1."""
    start: Any = np.array([heyoka.real(x, BITS) for x in dpend.System().state])
    solver = heyoka.taylor_adaptive(
        heyoka_equations(hamiltonian), start, fp_type=heyoka.real, compact_mode=True
    )
    seconds = least_time(partial(solver.propagate_until, heyoka.real(duration, BITS)), 1)
    return seconds, float(solver.state[0])


def against_heyoka() -> str:
    form = min(FORMULATIONS, key=lambda each: run_heyoka(each, DURATION / 50))
    ours = partial(dpend.exact, dpend.System(), DURATION)
    before = least_time(ours, 2)
    peer, theta1 = run_heyoka(form, DURATION)
    mine = min(before, least_time(ours, 2))
    cells = [
        f"{duration_text(seconds)}, error {abs(found - THETA1):.0e}"
        for seconds, found in ((mine, ours()[0]), (peer, theta1))
    ]
    header = ["work", "dpend, with its check", f"one run of heyoka at {BITS} bits", "ratio"]
    return table(header, [["the default pendulum at 100 s", *cells, ratio_text(peer, mine)]])
