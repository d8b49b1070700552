# From the manual of 1.0. Never edit it.
# ruff: noqa
# fmt: off
import numpy as np

import dpend


def tip_below_pivot(t, y):
    return np.sin(y[0]) + 0.5 * np.sin(y[1])


tip_below_pivot.direction = 1

solution = dpend.solve(
    dpend.System(shape="rods", l2=0.5, friction1=0.001),
    (0, 20),
    [2.0, -0.5, 0, 0],
    t_eval=np.linspace(0, 20, 2001),
    events=[tip_below_pivot, dpend.Flip(terminal=True)],
)
print(solution.message, solution.t_events)
print(solution.t[-1], solution.energy.total[-1], solution.points.tip.y.max())
