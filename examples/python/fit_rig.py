"""Fits a model with dry friction to measured swings of a real pendulum, from a guess 30% off.

The swings and the published parameters are those of Kaheman, Fasel, Bramburger, Strom, Kutz and
Brunton, "The Experimental Multi-Arm Pendulum on a Cart" (arXiv:2205.06231).
"""

import argparse
from pathlib import Path

import dpend
import numpy as np
from tables import read_table

RIG = dpend.System(gravity=9.80858023, l1=0.172719204, m1=0.0938439748, m2=0.137595970)
RIG.update(c1=0.108565215, c2=0.116779018, i1=4.37529430e-4, i2=1.26882939e-3)
RIG.update(friction1=2.37142783e-4, friction2=1.0e-5)
# Free swings cannot tell the other parameters from these, so those stay as they were measured.
FREE = ["c2", "i1", "i2", "friction1", "friction2", "dry1", "dry2"]


def fit(files: list[Path], seed: int = 0) -> dpend.Fit:
    swings = [read_table(file) for file in files]
    for file, swing in zip(files, swings):
        if missing := [name for name in ("t", "theta1", "theta2") if name not in swing]:
            raise ValueError(f"{file} has the columns {', '.join(swing)}, but no {missing[0]}")
    guess, factors = RIG.copy(), np.random.default_rng(seed).choice([0.7, 1.3], len(FREE))
    guess.update(**{name: RIG.parameters[name] * f for name, f in zip(FREE, factors)})
    return dpend.fit(guess, [(s["t"], s[["theta1", "theta2"]]) for s in swings], FREE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rig", type=Path, help="a folder of CSV files with t,theta1,theta2")
    parser.add_argument("--seed", type=int, default=0, help="picks which guesses are high or low")
    arguments = parser.parse_args()
    files = sorted(arguments.rig.glob("*.csv"))
    try:
        print(*files, fit(files, arguments.seed), sep="\n")
    except (OSError, ValueError) as error:
        parser.error(f"{arguments.rig} needs CSV files of numbers t,theta1,theta2: {error}")
