"""Swings up the Pendubot, whose only motor is at the shoulder, by iterative LQR."""

from typing import NamedTuple

import dpend
import numpy as np
from dpend import ensemble
from numpy.typing import NDArray

Array = NDArray[np.float64]

PENDUBOT = dpend.System(shape="rods", l1=0.5, l2=0.5, state=(0, 0, 0, 0))
TIMES = np.linspace(0, 2, 101)
UPRIGHT = np.array([np.pi, np.pi, 0, 0])
EFFORT, ARRIVAL = 0.02, 10000.0  # The weights of the squared torques and of the final miss.

# A formula closes the loop: its gains and set points are inputs like any other.
NAMES = dpend.State._fields
FEEDBACK = "".join(f"k_{name} = 0; at_{name} = 0; " for name in NAMES)
FEEDBACK += "torque1 = " + " + ".join(f"k_{name}*({name} - at_{name})" for name in NAMES)


class Task(NamedTuple):
    """To take `system` from its state to `goal`, with the parameter `motor` as its input."""

    system: dpend.System
    motor: str
    times: Array
    goal: Array


def cost(task: Task, states: Array, torques: Array) -> Array:
    miss = states[..., -1, :] - task.goal
    return np.asarray((EFFORT * (torques**2).sum(-1) + ARRIVAL * (miss**2).sum(-1)) / 2)


def backward_pass(task: Task, path: ensemble.Linearisation, torques: Array) -> tuple[Array, Array]:
    """Each torque's step, and its gain on the change of the state."""
    steps, gains = np.empty(len(torques)), np.empty((len(torques), len(task.goal)))
    slope, curvature = ARRIVAL * (path.states[-1] - task.goal), ARRIVAL * np.eye(len(task.goal))
    for n in reversed(range(len(torques))):
        a, b = path.A[n], path.B[n, :, 0]
        stiffness, coupling = EFFORT + b @ curvature @ b, b @ curvature @ a
        steps[n], gains[n] = -(EFFORT * torques[n] + b @ slope) / stiffness, -coupling / stiffness
        slope = a.T @ slope + coupling * steps[n]
        curvature = a.T @ curvature @ a + np.outer(coupling, gains[n])
    return steps, gains


def forward_pass(task: Task, old: Array, torques: Array, gains: Array) -> tuple[Array, Array]:
    """Rollouts under the sampled feedback, for several rows of torques at once."""
    states, torques = np.repeat(old[None], len(torques), axis=0), torques.copy()
    for n, gain in enumerate(gains):
        torques[:, n] += (states[:, n] - old[n]) @ gain
        held, knots = {task.motor: torques[:, n, None].clip(-1e3, 1e3)}, task.times[n : n + 2]
        states[:, n : n + 2] = ensemble.rollout(task.system, knots, states[:, n], held)
    return states, torques


def swing_up(task: Task) -> tuple[Array, Array, Array]:
    """The states, the torques, and the gains that hold the pendulum on that path."""
    torques, shares = np.zeros(len(task.times) - 1), 0.5 ** np.arange(12)[:, None]
    for _ in range(100):
        path = ensemble.linearise(task.system, task.times, inputs={task.motor: torques})
        steps, gains = backward_pass(task, path, torques)
        states, trials = forward_pass(task, path.states, torques + shares * steps, gains)
        costs = cost(task, states, trials)
        best = costs.argmin()
        if costs[best] > (1 - 1e-4) * cost(task, path.states, torques):
            break
        torques = trials[best]
    return states[best], trials[best], gains


def track(states: Array, torques: Array, gains: Array, masses: Array) -> Array:
    """The ends of pendulums with other masses, under continuous feedback along the path."""
    system = PENDUBOT.copy()
    system.formula = FEEDBACK
    inputs, middles = {"torque1": torques}, (states[:-1] + states[1:]) / 2
    for name, gain, middle in zip(NAMES, gains.T, middles.T):
        inputs |= {f"k_{name}": gain, f"at_{name}": middle}
    return ensemble.rollout(system, TIMES, inputs=inputs, vary={"m2": masses})[:, -1]


if __name__ == "__main__":
    plan = swing_up(Task(PENDUBOT, "torque1", TIMES, UPRIGHT))
    print(f"With at most {np.abs(plan[1]).max():.1f} N m, it ends at", plan[0][-1].round(3))
    print("With m2 off by 5% either way:", *track(*plan, np.array([0.95, 1.05])).round(3))
