"""Swings up and balances by MPPI, with dry friction and two motors too weak to lift the links."""

import dpend
import numpy as np
from dpend import ensemble
from numpy.typing import NDArray

Array = NDArray[np.float64]

ROBOT = dpend.System(shape="rods", l1=0.5, l2=0.5, dry1=0.1, dry2=0.05, state=(0, 0, 0, 0))
LIMITS = np.array([[4.0], [2.0]])  # N m. Holding the links level takes 9.8 and 2.5.
PERIOD, HORIZON, SAMPLES, TEMPERATURE = 0.05, 20, 256, 0.01


def cost(states: Array) -> Array:
    """Of each rollout: its lack of energy, its distance from upright, and its speed."""
    top = ROBOT.energy_of([np.pi, np.pi, 0, 0]).total
    lack = (ROBOT.energy_of(states).total - top) / top
    each = (
        3 * lack**2 + (1 + np.cos(states[..., :2])).sum(-1) + 0.01 * (states[..., 2:] ** 2).sum(-1)
    )
    return np.asarray(each.sum(-1))


def control(duration: float, seed: int = 0) -> tuple[Array, Array]:
    """The state after each period, and the torques in it."""
    robot, model, random = ROBOT.copy(), ROBOT.copy(), np.random.default_rng(seed)
    model.tol = 1e-4
    knots, plan, log = PERIOD * np.arange(HORIZON + 1), np.zeros((2, HORIZON)), []
    spreads = LIMITS * np.geomspace(0.01, 1, SAMPLES)[:, None, None]
    for _ in range(round(duration / PERIOD)):
        trials = (plan + spreads * random.normal(size=(SAMPLES, 2, HORIZON))).clip(-LIMITS, LIMITS)
        inputs = {"torque1": trials[:, 0], "torque2": trials[:, 1]}
        costs = cost(ensemble.rollout(model, knots, robot.state, inputs))
        plan = np.average(trials, axis=0, weights=np.exp((costs.min() - costs) / TEMPERATURE))
        robot.update(torque1=plan[0, 0], torque2=plan[1, 0])
        robot.advance_by(PERIOD)
        log.append([*robot.state, *plan[:, 0]])
        plan = np.column_stack([plan[:, 1:], [0, 0]])
    return np.array(log)[:, :4], np.array(log)[:, 4:]


if __name__ == "__main__":
    print("t,tip_y,torque1,torque2")
    states, torques = control(10)
    for n in range(9, len(states), 10):
        height = ROBOT.points_of(states[n]).tip.y
        print(f"{(n + 1) * PERIOD:.1f},{height:.3f},{torques[n, 0]:.2f},{torques[n, 1]:.2f}")
