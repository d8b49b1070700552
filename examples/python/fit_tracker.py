"""Fits two rods to a video tracker's export, and draws the result.

The columns are named t, then x and y of the elbow, then x and y of the tip. tracker.csv is
synthetic: rods of 0.25 m and 0.22 m, filmed by a tilted camera with noise of half a pixel, and with
the markers swapped in three frames.
"""

import argparse
from pathlib import Path

import dpend
from dpend import plot
from tables import read_table

GUESS = dpend.System(shape="rods", l1=0.3, l2=0.3, m1=0.1, m2=0.1)
FREE = ["l1", "l2", "m2", "friction1", "friction2"]


def fit(path: Path) -> dpend.Fit:
    table = read_table(path)
    if "".join(name[0] for name in table) != "txyxy":
        raise ValueError(f"{path} needs columns t, x, y, x, y, but has {', '.join(table)}")
    rows = table.to_numpy()
    recording = dpend.Recording(rows[:, 0], elbow=rows[:, 1:3], tip=rows[:, 3:])
    return dpend.fit(GUESS, [recording], FREE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "csv", type=Path, nargs="?", default=Path(__file__).with_name("tracker.csv")
    )
    parser.add_argument("--plot", type=Path, default="fit.png", help="where to draw the result")
    arguments = parser.parse_args()
    try:
        result = fit(arguments.csv)
        print(result)
        plot.fit(result).savefig(arguments.plot)
    except (OSError, ValueError) as error:
        parser.error(str(error))
