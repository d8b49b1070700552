"""Rollouts for the tests of their derivatives, and slow ways to the same answers."""

import numpy as np
from dpend import System

KNOTS = np.array([0.5, 0.6, 0.65, 0.9, 1.0, 1.3])
START = np.array([0.3, 0.1, 0.5, 2.0])
TORQUES = np.array([1.0, -2.0, 0.5, 3.0, -1.0])

# Each has a parameter that shapes its motion, which includes a stick, an impact or a kink.
MODELS = {
    "rods": ({"shape": "rods"}, "m2"),
    "dry": ({"dry1": 2.5, "dry2": 0.6}, "dry2"),
    "bouncing": ({"max2": 0.05, "restitution": 0.6}, "restitution"),
    "resting_on_a_stop": ({"max2": 0.05}, "max2"),
    "saturated": ({"formula": "gain = 9; torque1 = clamp(-gain*theta1, -2, 2) + sin(t)"}, "gain"),
}


def model(name):
    settings, parameter = MODELS[name]
    return System(state=START, **settings), parameter


def one_by_one(system, knots, start, inputs):
    """A rollout as a loop over a single system."""
    member, states = system.copy(), [start]
    member.update(t=knots[0], state=start)
    for n, end in enumerate(knots[1:]):
        member.update(**{name: values[n] for name, values in inputs.items()})
        member.advance_to(end)
        states.append(member.state)
    return np.array(states)


def differences(function, x, step=1e-6):
    """Central differences, along a new last axis."""
    nudges = step * np.eye(len(x))
    return np.stack([function(x + h) - function(x - h) for h in nudges], -1) / (2 * step)


def cost(states):
    return ((states - 1) ** 2).sum()


def gradient_of_cost(system, parameter):
    """By the start, the five torques and the parameter, from single systems alone."""

    def cost_of(x):
        member = system.copy()
        member.update(**{parameter: x[9]})
        return cost(one_by_one(member, KNOTS, x[:4], {"torque2": x[4:9]}))

    return differences(cost_of, np.r_[START, TORQUES, getattr(system, parameter)])
