"""The library against three measured swings of a real pendulum.

The measurements and the fitted parameters are from Kaheman, Fasel, Bramburger, Strom, Kutz and
Brunton, "The Experimental Multi-Arm Pendulum on a Cart" (arXiv:2205.06231).
"""

import os
from pathlib import Path

import dpend
import numpy as np
from report import COLOURS, Findings, new_figure, save, table

MODEL = {
    "l1": 0.172719204,
    "m1": 0.0938439748,
    "m2": 0.137595970,
    "c1": 0.108565215,
    "c2": 0.116779018,
    "i1": 4.37529430e-4,
    "i2": 1.26882939e-3,
    "friction1": 2.37142783e-4,
    "friction2": 1.0e-5,
    "gravity": 9.80858023,
}
# The RMS errors of an exact solution of that model, rad.
EXACT = {"large": (0.0263, 0.0361), "medium": (0.0079, 0.0102), "small": (0.0035, 0.0051)}


def swings() -> "Findings | None":
    if not (folder := os.environ.get("DPEND_RIG")):
        return None
    figure = new_figure(8, 5.5)
    panels = figure.subplots(len(EXACT), sharex=True)
    lines, claims = [], {}
    for axes, (swing, exact) in zip(panels, EXACT.items()):
        data = np.loadtxt(Path(folder) / f"swing-{swing}.csv", delimiter=",", skiprows=1)
        times, measured = data[:, 0], data[:, 1:]
        simulated = dpend.System(**MODEL, state=measured[0]).sample(times)
        rms = np.sqrt(np.mean((simulated - measured)[:, :2] ** 2, axis=0))
        claims[f"the {swing} swing is reproduced"] = np.allclose(rms, exact, rtol=0, atol=5e-5)
        amplitude = np.abs(measured[:, :2]).max()
        lines.append([swing, f"{amplitude:.2f}", *(f"{error:.4f}" for error in rms)])
        for link, colour in enumerate((COLOURS["taylor"], COLOURS["rk4"])):
            name = f"theta{link + 1}"
            axes.plot(times, simulated[:, link], color=colour, lw=1, label=f"{name}, simulated")
            axes.plot(times[::25], measured[::25, link], ".", color=colour, ms=4, label="measured")
        axes.set(ylabel=f"{swing} swing, rad")
    panels[-1].set(xlabel="time, s")
    legend = panels[0].get_legend_handles_labels()
    figure.legend(*legend, frameon=False, loc="outside upper center", ncols=4)
    header = ["swing", "largest angle, rad", "RMS error of theta1, rad", "of theta2, rad"]
    picture = save(figure, "rig", "Simulated and measured angles of three swings")
    return Findings(picture + "\n\n" + table(header, lines), claims)
