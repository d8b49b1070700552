"""The error at a 128-bit reference state, against the step and against the work."""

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

ORDERS = {"gauss2": 2, "rk4": 4, "gauss4": 4, "gauss8": 8}
TOLERANCES = [10.0**-digits for digits in range(3, 16)] + [dpend.System().tol]


def default_row(t: float) -> dict:
    rows = reference_rows("trajectories.csv")
    return next(row for row in rows if row["case"] == "default" and row["t"] == t)


def run(row: dict, **settings) -> tuple[float, dpend.Counts]:
    """The largest error of an angle or a rate, and the work. NaN if the step is refused."""
    system = system_of(row, **settings)
    try:
        system.advance_to(row["t"])
    except dpend.IntegrationError:
        return np.nan, system.counts
    return np.abs(np.subtract(system.state, state_of(row))).max(), system.counts


def step_counts(fewest: int, most: int) -> np.ndarray:
    return np.unique(np.geomspace(fewest, most, 60).round())


def orders() -> Findings:
    row = default_row(2)
    steps = row["t"] / step_counts(16, 100_000)
    figure = new_figure()
    axes = figure.subplots()
    lines, claims = [], {}
    for method, order in ORDERS.items():
        slopes = []
        for formulation, style in (("lagrangian", "o-"), ("hamiltonian", "o--")):
            if formulation == "lagrangian" and method != "rk4":
                continue
            error = np.array(
                [run(row, method=method, dt=dt, formulation=formulation)[0] for dt in steps]
            )
            lowest = max(error[-1], 1e-13)
            fitted = (error >= lowest) & (error < 1000 * lowest)
            slopes.append(np.polyfit(np.log(steps[fitted]), np.log(error[fitted]), 1)[0])
            variables = "rates" if formulation == "lagrangian" else "momenta"
            label = f"{method}, {variables}" if method == "rk4" else method
            axes.loglog(steps, error, style, color=COLOURS[method], label=label, markersize=3)
            lines.append([f"`{method}`", variables, order, f"{slopes[-1]:.2f}"])
        claims[f"{method} has order {order}"] = np.allclose(slopes, order, atol=0.3)

    adaptive = [run(row, method="dop853", tol=tol) for tol in np.geomspace(1e-7, 1e-13, 25)]
    error = [error for error, _ in adaptive]
    mean_steps = [row["t"] / counts.steps for _, counts in adaptive]
    slope = np.polyfit(np.log(mean_steps), np.log(error), 1)[0]
    axes.loglog(mean_steps, error, "o-", color=COLOURS["dop853"], label="dop853", markersize=3)
    lines.append(["`dop853`", "rates", 8, f"{slope:.2f}"])
    claims["dop853 has at least order 8"] = slope > 7.7

    axes.set(xlabel="step, s", ylabel="error at 2 s")
    figure.legend(frameon=False, loc="outside right center")
    picture = save(figure, "orders", "Error against step for each method")
    header = ["method", "variables", "order", "measured"]
    return Findings(picture + "\n\n" + table(header, lines), claims)


def work() -> Findings:
    row = default_row(5)
    runs = {m: [run(row, method=m, tol=tol) for tol in TOLERANCES] for m in ("taylor", "dop853")}
    for method in ORDERS:
        runs[method] = [run(row, method=method, dt=row["t"] / n) for n in step_counts(60, 100_000)]

    figure = new_figure(9, 4)
    panels = figure.subplots(1, 2, sharey=True)
    for axes, counter in zip(panels, ("steps", "evaluations")):
        for method, results in runs.items():
            counts = [getattr(counts, counter) for _, counts in results]
            label = method if counter == "steps" else None
            errors = [error for error, _ in results]
            axes.loglog(counts, errors, "o-", color=COLOURS[method], label=label, markersize=3)
        axes.set(xlabel=counter)
    panels[0].set(ylabel="error at 5 s", ylim=(1e-15, 10))
    figure.legend(frameon=False, loc="outside right center")

    lines = [
        [small(tol), small(taylor), series.steps, small(dop853), stages.steps, stages.evaluations]
        for tol, (taylor, series), (dop853, stages) in zip(
            TOLERANCES, runs["taylor"], runs["dop853"]
        )
        if tol in TOLERANCES[::3] or tol == TOLERANCES[-1]
    ]
    header = ["tolerance", "`taylor` error", "steps", "`dop853` error", "steps", "evaluations"]
    picture = save(figure, "work", "Error against steps and against evaluations for every method")
    return Findings(
        picture + "\n\n" + table(header, lines),
        {"the default method is within 1e-12 at 5 s": runs["taylor"][-1][0] < 1e-12},
    )
