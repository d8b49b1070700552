"""Fits a model to measured swings of a real double pendulum, from a guess that is 30% off.

The swings and the published parameters are those of Kaheman, Fasel, Bramburger, Strom, Kutz and
Brunton, "The Experimental Multi-Arm Pendulum on a Cart" (arXiv:2205.06231).

Free swings fix only six combinations of the nine parameters: scaling every mass, inertia and
friction alike, for one, changes nothing. So compare the misfits, not the parameters.
"""

import argparse
import contextlib
import csv
import math
import sys
from dataclasses import dataclass
from pathlib import Path

import dpend
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

Array = NDArray[np.float64]

GRAVITY = 9.80858023
PUBLISHED = {
    "l1": 0.172719204,
    "m1": 0.0938439748,
    "m2": 0.137595970,
    "c1": 0.108565215,
    "c2": 0.116779018,
    "i1": 4.37529430e-4,
    "i2": 1.26882939e-3,
    "friction1": 2.37142783e-4,
    "friction2": 1.0e-5,
}
COLUMNS = ("t", "theta1", "theta2", "omega1", "omega2")

# A wrong period puts false minima into a long fit, so the fitted part of each swing grows.
FRACTIONS = (0.05, 0.15, 0.4, 1.0)
REWEIGHTINGS = 6


@dataclass
class Swing:
    name: str
    t: Array
    states: Array


def read_swing(path: Path) -> Swing:
    header, *lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines() or [""]
    table = csv.reader([header.lower(), *lines], delimiter=max(",;\t", key=header.count))
    names = [name.strip() for name in next(table)]
    if not set(COLUMNS) <= set(names):
        sys.exit(f"{path}: expected the columns {','.join(COLUMNS)} in line 1")

    def number(cells: dict[str, str], name: str) -> float:
        with contextlib.suppress(KeyError, ValueError):
            if math.isfinite(value := float(cells[name])):
                return value
        sys.exit(f"{path}: {name} in line {table.line_num} is {cells.get(name)!r}, not a number")

    records = (dict(zip(names, row)) for row in table if "".join(row).strip())
    rows = np.array([[number(cells, name) for name in COLUMNS] for cells in records])
    if len(rows) < 2 or np.any(np.diff(rows[:, 0]) <= 0):
        sys.exit(f"{path}: t must increase over at least two rows")
    return Swing(path.name, rows[:, 0], rows[:, 1:])


def misses(parameters: dict[str, float], swing: Swing, fraction: float = 1.0) -> Array:
    """The model's angles less the measured ones, when it starts from the first row."""
    t = swing.t[: max(round(fraction * len(swing.t)), 2)]
    system = dpend.System(gravity=GRAVITY)
    for name, value in parameters.items():
        setattr(system, name, value)
    solution = dpend.solve(system, (t[0], t[-1]), swing.states[0], t_eval=t)
    return solution.states[:, :2] - swing.states[: len(t), :2]


def rms(parameters: dict[str, float], swing: Swing) -> Array:
    return np.asarray(np.sqrt(np.mean(misses(parameters, swing) ** 2, axis=0)))


def refine(
    start: dict[str, float], swings: list[Swing], scales: Array, fraction: float = 1.0
) -> dict[str, float]:
    """Least squares, with a scale for each angle of each swing. Logarithms keep values positive."""

    def model(logs: Array) -> dict[str, float]:
        return {name: start[name] * np.exp(log) for name, log in zip(start, logs)}

    def residuals(logs: Array) -> Array:
        scaled = [misses(model(logs), s, fraction) / scale for s, scale in zip(swings, scales)]
        return np.concatenate(scaled).ravel()

    return model(least_squares(residuals, np.zeros(len(start)), bounds=(-2, 2), ftol=1e-4).x)


def fit(guess: dict[str, float], swings: list[Swing]) -> dict[str, float]:
    # The published misfits are the yardstick; the search sees nothing else of that model.
    yardsticks = np.array([rms(PUBLISHED, swing) for swing in swings]).clip(min=1e-9)
    model, scales = guess, yardsticks
    for fraction in FRACTIONS:
        model = refine(model, swings, scales, fraction)
    # One model serves all swings, so shift weight to the angles that it serves worst.
    for _ in range(REWEIGHTINGS):
        ratios = np.array([rms(model, swing) for swing in swings]) / yardsticks
        scales = scales / (ratios / ratios.max()).clip(min=0.5)
        model = refine(model, swings, scales)
    return model


def wrong_guess(seed: int) -> dict[str, float]:
    factors = np.random.default_rng(seed).choice([0.7, 1.3], len(PUBLISHED))
    return {name: value * factor for (name, value), factor in zip(PUBLISHED.items(), factors)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rig", type=Path, help=f"a folder of CSV files with {','.join(COLUMNS)}")
    parser.add_argument("--seed", type=int, default=0, help="picks which guesses are high or low")
    arguments = parser.parse_args()
    swings = [read_swing(path) for path in sorted(arguments.rig.glob("*.csv"))]
    if not swings:
        sys.exit(f"{arguments.rig}: found no CSV files")

    guess = wrong_guess(arguments.seed)
    models = guess, fit(guess, swings), PUBLISHED
    print(f"{'':28}{'guess':>12}{'fitted':>12}{'published':>12}")
    for name in PUBLISHED:
        print(f"{name:28}" + "".join(f"{model[name]:12.4g}" for model in models))
    print("\nRMS misfit, rad")
    for swing in swings:
        for angle, misfits in zip(COLUMNS[1:], np.transpose([rms(m, swing) for m in models])):
            print(f"{swing.name:21} {angle}" + "".join(f"{misfit:12.4f}" for misfit in misfits))


if __name__ == "__main__":
    main()
