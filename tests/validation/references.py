"""The library against the 128-bit trajectories and events, and its formulations side by side."""

from itertools import groupby

import dpend
import numpy as np
from report import (
    COLOURS,
    Findings,
    new_figure,
    reference_rows,
    save,
    small,
    state_of,
    system_of,
    table,
)

FORMULATIONS = ("lagrangian", "hamiltonian")


def errors(row: dict, **settings) -> tuple[float, float]:
    """The error of the angles, and the largest share of the row's allowances that is used."""
    system = system_of(row, **settings)
    system.advance_to(row["t"])
    gaps = np.abs(np.subtract(system.state, state_of(row)))
    return gaps[:2].max(), max(gaps[:2].max() / row["tol_theta"], gaps[2:].max() / row["tol_omega"])


def trajectories() -> Findings:
    lines, shares = [], []
    for case, group in groupby(reference_rows("trajectories.csv"), lambda row: row["case"]):
        rows = list(group)
        used = [
            max(errors(row, method=method, formulation=f)[1] for row in rows for f in FORMULATIONS)
            for method in ("auto", "dop853")
        ]
        shares += used
        last = rows[-1]
        line = [case, f"{last['t']:g}", small(errors(last)[0]), small(last["tol_theta"])]
        lines.append((used[0], line + [f"{share:.2%}" for share in used]))
    header = ["case", "t, s", "angle error, rad", "allowed", "used by default", "used by `dop853`"]
    worst = table(header, [line for _, line in sorted(lines, reverse=True)[:5]])
    summary = f"Over all {len(lines)} cases, `dop853` uses at most {max(shares[1::2]):.0%}."
    return Findings(f"{worst}\n\n{summary}", {"every reference row holds": max(shares) <= 1})


def event_error(rows: list[dict], direction: int, **settings) -> float:
    """The starts are at rest, so the events of the past mirror those of the future."""
    if rows[0]["event"] == "flip":
        event = dpend.Flip(terminal=True)
    else:
        event = dpend.Crossing(1, 0.0, direction=direction)
    span = (0, direction * (rows[-1]["t"] + 0.1))
    found = dpend.solve(system_of(rows[0], **settings), span, t_eval=[], events=event).t_events[0]
    expected = [direction * row["t"] for row in rows]
    return np.abs(found - expected).max() if len(found) == len(expected) else np.inf


def events() -> Findings:
    rows = reference_rows("events.csv")
    runs = [list(run) for _, run in groupby(rows, lambda row: (row["case"], row["event"]))]
    steps = {"taylor": None, "dop853": None, "rk4": 1e-4, "gauss4": 2e-4, "gauss8": 4e-3}
    worst = {
        method: [
            max(event_error(run, direction, method=method, dt=dt or 1) for run in runs)
            for direction in (1, -1)
        ]
        for method, dt in steps.items()
    }
    lines = [[f"`{m}`", steps[m] or "adaptive", *map(small, worst[m])] for m in steps]
    return Findings(
        table(["method", "dt, s", "worst error forward, s", "backward, s"], lines),
        {"event times hold to 1e-9 s": max(map(max, worst.values())) <= 1e-9},
    )


def formulations() -> Findings:
    times = np.linspace(0.05, 45, 900)

    def angles(**settings) -> np.ndarray:
        return dpend.System(**settings).sample(times)[:, :2]

    def gap(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.maximum.accumulate(np.abs(a - b).max(axis=1))

    gaps = {
        f"{method}: Lagrangian against Hamiltonian": (
            gap(*(angles(method=method, dt=1e-4, formulation=f) for f in FORMULATIONS)),
            COLOURS[method],
        )
        for method in ("rk4", "dop853")
    }
    gaps["taylor against gauss8"] = gap(angles(), angles(method="gauss8")), COLOURS["gauss8"]
    start = dpend.System().state
    nudged = start._replace(theta1=np.nextafter(start.theta1, 3))
    gaps["taylor: theta1 moved by one ulp"] = gap(angles(), angles(state=nudged)), COLOURS["taylor"]

    figure = new_figure()
    axes = figure.subplots()
    for label, (curve, colour) in gaps.items():
        axes.semilogy(times, curve, color=colour, label=label)
    axes.set(xlabel="time, s", ylabel="largest difference in angle so far, rad", ylim=(1e-16, 10))
    axes.legend(frameon=False)
    marks = (1, 10, 20)
    at = np.searchsorted(times, np.array(marks) - 1e-9)
    lines = [[label, *map(small, curve[at])] for label, (curve, _) in gaps.items()]
    picture = save(figure, "formulations", "Differences between runs grow at one exponential rate")
    return Findings(
        picture + "\n\n" + table(["difference, rad", *(f"by {t} s" for t in marks)], lines),
        {"the formulations agree to 1e-9 for 10 s": all(c[at[1]] < 1e-9 for c, _ in gaps.values())},
    )
