"""Reproduces Gymnasium's Acrobot step by step, and compares it with Gymnasium itself.

Acrobot is a pendulum of two general links with a motor at the elbow. It measures the second angle
from the first link, takes one RK4 step of 0.2 s for each action, and then wraps and clips.
"""

import argparse
import math
from dataclasses import dataclass

import dpend
import gymnasium
import numpy as np
from dpend.control import from_convention, to_convention
from gymnasium.envs.classic_control import AcrobotEnv
from numpy.typing import NDArray

Coordinates = NDArray[np.float64]

FRAME = 0.2
TORQUES = (-1.0, 0.0, 1.0)
TOP_RATES = np.array([4 * math.pi, 9 * math.pi])


def acrobot(method: str) -> dpend.System:
    return dpend.System(c1=0.5, c2=0.5, i1=1, i2=1, gravity=9.8, method=method, dt=FRAME)


def step(system: dpend.System, coordinates: Coordinates, action: int) -> tuple[Coordinates, bool]:
    """The next coordinates, and whether the tip has reached the goal, 1 m above the pivot."""
    start = from_convention(coordinates, relative_elbow=True)
    system.update(t=0, state=start, torque2=TORQUES[action])
    system.advance_to(FRAME)
    angles, rates = np.split(to_convention(system.state, relative_elbow=True), 2)
    wrapped = (angles + math.pi) % math.tau - math.pi
    return np.append(wrapped, rates.clip(-TOP_RATES, TOP_RATES)), system.points.tip.y > 1


def pump(coordinates: Coordinates) -> int:
    """A policy that swings up: push the elbow the way that it is turning."""
    return 2 if coordinates[3] > 0 else 0


def distance(ours: Coordinates, theirs: Coordinates) -> float:
    difference = ours - theirs
    difference[:2] = (difference[:2] + math.pi) % math.tau - math.pi
    return float(np.abs(difference).max())


@dataclass
class Episode:
    steps: int = 0
    reached_goal: bool = False
    same_ending: bool = True
    difference: float = 0.0
    """The most by which the two states differ. Each runs freely from the same start."""
    rk4_error: float = 0.0
    """The most by which one of Gymnasium's steps misses the exact motion."""


def compare(seed: int) -> Episode:
    environment = gymnasium.make("Acrobot-v1")
    environment.reset(seed=seed)
    theirs = environment.unwrapped
    assert isinstance(theirs, AcrobotEnv)
    same, exact = acrobot("rk4"), acrobot("auto")
    ours = np.array(theirs.state, dtype=float)
    episode, truncated = Episode(), False
    while not (episode.reached_goal or truncated):
        action = pump(ours)
        true_end, _ = step(exact, ours, action)
        ours, goal = step(same, ours, action)
        _, _, episode.reached_goal, truncated, _ = environment.step(action)
        episode.steps += 1
        episode.same_ending &= goal == episode.reached_goal
        episode.difference = max(episode.difference, distance(ours, np.array(theirs.state)))
        episode.rk4_error = max(episode.rk4_error, distance(true_end, np.array(theirs.state)))
    return episode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=5)
    print("seed,steps,reached_goal,same_ending,difference,rk4_error")
    for seed in range(parser.parse_args().episodes):
        episode = compare(seed)
        print(
            f"{seed},{episode.steps},{episode.reached_goal},{episode.same_ending},"
            f"{episode.difference:.1e},{episode.rk4_error:.1e}"
        )


if __name__ == "__main__":
    main()
