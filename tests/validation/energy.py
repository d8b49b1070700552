"""The energy error of long runs: how large it gets, and whether it wanders or drifts."""

from concurrent.futures import ThreadPoolExecutor

import dpend
import numpy as np
from report import COLOURS, Findings, new_figure, save, small, table

DURATION = 1e6
INTERVAL = 100.0
STARTS = 6
TARGET = 1e-11


def energy_errors(system: dpend.System, times: np.ndarray) -> np.ndarray:
    """As shares of the energy above rest. Sampled states would lose digits to their turn count."""
    scale = system.energy.above_rest
    errors = np.empty(len(times))
    for index, t in enumerate(times):
        system.advance_to(t)
        errors[index] = system.energy_variation / scale
    return errors


def long_run() -> Findings:
    times = np.arange(0, DURATION + 1, INTERVAL)
    start = dpend.System().state
    systems = [
        dpend.System(state=start._replace(theta1=start.theta1 + k * 1e-3)) for k in range(STARTS)
    ]
    with ThreadPoolExecutor() as pool:
        errors = np.array(list(pool.map(lambda system: energy_errors(system, times), systems)))

    # Over a lag, a random walk moves by its square root, and a drift in proportion.
    lags = np.unique(np.geomspace(1, len(times) // 5, 20).astype(int))
    moves = np.array([np.sqrt(np.mean((errors[:, n:] - errors[:, :-n]) ** 2)) for n in lags])
    exponent = np.polyfit(np.log(lags), np.log(moves), 1)[0]
    increments = np.diff(errors)
    drift = errors[:, -1].mean()
    uncertainty = increments.std() * np.sqrt(increments.shape[1] / STARTS)

    figure = new_figure(9, 3.8)
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    left.plot(times / 1e3, errors[1:].T * 1e12, color="#aaaaaa", linewidth=0.6)
    left.plot(times / 1e3, errors[0] * 1e12, color=COLOURS["taylor"], linewidth=0.9)
    left.legend(left.lines[-2:][::-1], ["default start", "other starts"], frameon=False)
    left.set(xlabel="time, 1000 s", ylabel="energy error / energy above rest, 1e-12")
    right.loglog(lags * INTERVAL, moves, "o", color=COLOURS["taylor"], ms=4, label="measured")
    right.loglog(lags * INTERVAL, moves[0] * np.sqrt(lags), "k-", lw=0.8, label="random walk")
    right.loglog(lags * INTERVAL, moves[0] * lags, "k:", lw=0.8, label="drift")
    right.set(xlabel="lag, s", ylabel="RMS change of the error")
    right.legend(frameon=False)

    wanders = abs(drift) < 3 * uncertainty and exponent < 0.65
    lines = [
        ["default start, at 1e6 s", small(errors[0, -1])],
        ["default start, largest on the way", small(np.abs(errors[0]).max())],
        [f"largest of all {STARTS} starts", small(np.abs(errors).max())],
        ["mean at 1e6 s, and its standard error", f"{small(drift)} ± {small(uncertainty)}"],
        ["exponent of growth (random walk 0.5, drift 1)", f"{exponent:.2f}"],
        ["steps of the default start", f"{systems[0].counts.steps:,}"],
    ]
    per_step = drift / systems[0].counts.steps
    verdict = (
        "grows as a random walk, with no significant drift"
        if wanders
        else f"is a random walk on top of a steady drift, of {small(per_step)} a step"
    )
    picture = save(figure, "energy", "The energy error over a million seconds, and its growth")
    return Findings(
        f"{picture}\n\n{table(['energy error', 'value'], lines)}\n\nThe error {verdict}.",
        {"the energy error stays under 1e-11": np.abs(errors).max() < TARGET},
    )


def methods() -> Findings:
    times = np.geomspace(1, 1e4, 2000)
    runs = [(method, {"dt": 0.01}) for method in ("rk4", "gauss2", "gauss4", "gauss8")]
    runs += [("dop853", {"tol": 1e-12}), ("taylor", {})]
    figure = new_figure(9, 3.8)
    panels = figure.subplots(1, 2, sharey=True)
    starts = {"regular": (0.5, 0.8, 0, 0), "chaotic": dpend.System().state}
    growth = {}
    for axes, (motion, start) in zip(panels, starts.items()):
        for method, settings in runs:
            system = dpend.System(method=method, state=start, **settings)
            worst = np.maximum.accumulate(np.abs(energy_errors(system, times)))
            label = ", ".join([method, *(f"{name} {value:g}" for name, value in settings.items())])
            axes.loglog(
                times, worst, color=COLOURS[method], label=label if axes is panels[0] else None
            )
            growth[motion, method] = worst[-1] / worst[len(times) // 2]
        axes.set(xlabel="time, s", title=f"{motion} motion")
    panels[0].set(ylabel="largest energy error / energy above rest", ylim=(1e-16, 1))
    figure.legend(frameon=False, loc="outside right center")
    return Findings(
        save(figure, "energy-methods", "The energy error of each method, regular and chaotic"),
        {
            "Gauss keeps the error bounded": max(growth["regular", f"gauss{n}"] for n in (2, 4))
            < 2,
            "rk4 drifts": growth["regular", "rk4"] > 10,
        },
    )
