"""How the time of a fit grows with its data."""

from functools import partial

import dpend
import numpy as np

from timing import duration_text, least_time, table

TRUE, GUESS = {"l1": 1.0, "l2": 0.8, "m2": 1.3}, {"l1": 1.3, "l2": 1.04, "m2": 0.91}


def growth() -> str:
    rows, before = [], None
    for count in 1_000, 10_000, 100_000:
        t = np.arange(count) / 100
        noise = np.random.default_rng(0).normal(0, 0.01, (count, 2))
        recording = dpend.Recording(t, dpend.System(**TRUE).sample(t)[:, :2] + noise)
        fit = partial(dpend.fit, dpend.System(**GUESS), [recording], list(TRUE))
        result, seconds = fit(), least_time(fit, 2)
        ratio = "" if before is None else f"**{seconds / before:.1f}**"
        found = f"{result.values['l2']:.5f} ± {result.errors['l2']:.5f}"
        rows.append([f"{count:,}", duration_text(seconds), ratio, found])
        before = seconds
    return table(["rows", "time", "over that of a tenth as many", "l2, which is 0.8"], rows)
