"""Each method's true error against time, and the horizon that the library predicts."""

import dpend
import numpy as np
from report import COLOURS, Findings, new_figure, save, small, table

TIMES = np.linspace(0, 60, 1201)
EARLY = 2.0  # The time at which a method's own error is read.
LOST = 1.0  # The error that is fatal, rad.
# The prediction rests on a long-run mean, so it is judged by the median of many motions.
STARTS = np.array(dpend.System().state) + np.outer(0.001 * np.arange(21), [1, 0, 0, 0])


def true_errors() -> Findings:
    truth = np.array([dpend.exact(dpend.System(state=start), TIMES) for start in STARTS])
    spectrum = dpend.chaos.lyapunov_spectrum(dpend.System(), 2000)
    figure = new_figure()
    axes = figure.subplots()
    lines, typical, claims = [], {}, {}
    for method, colour in COLOURS.items():
        states = dpend.ensemble.sample(dpend.System(method=method), TIMES, STARTS)
        errors = np.maximum.accumulate(np.abs(states - truth)[..., :2].max(axis=2), axis=1)
        early = float(np.median(errors[:, np.searchsorted(TIMES, EARLY)]))
        lost_at = TIMES[(errors[:, 1:] <= LOST).sum(axis=1)]
        typical[method] = float(np.median(lost_at))
        predicted = EARLY + spectrum.horizon(early, LOST)
        shown = (errors[0] > 0) & (lost_at[0] + 2 > TIMES)
        axes.semilogy(TIMES[shown], errors[0, shown], color=colour, label=method)
        spread = f"{lost_at.min():.0f} to {lost_at.max():.0f}"
        times = [f"{predicted:.1f}", f"{typical[method]:.1f}", spread]
        lines.append([f"`{method}`", small(early), *times])
        claims[f"{method} is lost within 5 s of the prediction"] = (
            abs(predicted - typical[method]) < 5
        )
    rounding = spectrum.horizon(0, LOST)
    claims["the horizon of rounding is within 5 s of the default method's"] = (
        abs(rounding - typical["taylor"]) < 5
    )

    axes.axvline(rounding, color="black", linestyle=":", label="predicted horizon")
    axes.set(xlabel="time, s", ylabel="largest true error of an angle so far, rad")
    figure.legend(frameon=False, loc="outside right center")
    picture = save(figure, "horizon", "The true error of each method against time")
    header = ["method", f"error at {EARLY:g} s", "predicted loss, s", "median loss, s", "range, s"]
    closing = f"From rounding alone, the predicted horizon is {rounding:.1f} s."
    return Findings(f"{picture}\n\n{table(header, lines)}\n\n{closing}", claims)
