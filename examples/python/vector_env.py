"""A Gymnasium VectorEnv: Acrobots, each with its own mass, that step in one call."""

from typing import Any

import dpend
import numpy as np
from dpend import ensemble
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

ACROBOT = dpend.System(shape="rods", friction1=0.01, friction2=0.01, tol=1e-8)
FRAME, MOST_STEPS = 0.1, 400


class Acrobots(VectorEnv[Any, Any, Any]):
    """The action is the elbow's torque. Each step costs 1, until the tip is 1 m above the pivot."""

    def __init__(self, num_envs: int) -> None:
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_action_space = Box(-1, 1, (1,))
        self.single_observation_space = Box(-np.inf, np.inf, (6,), np.float64)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.states, self.masses = np.zeros((num_envs, 4)), np.ones(num_envs)
        self.steps, self.ended = np.zeros(num_envs, int), np.ones(num_envs, bool)

    def _restart(self, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Returns the observations."""
        self.states[chosen] = self.np_random.uniform(-0.1, 0.1, (chosen.sum(), 4))
        self.masses[chosen] = self.np_random.uniform(0.8, 1.2, chosen.sum())
        self.steps[chosen], self.ended = 0, self.ended & ~chosen
        angles, rates = np.hsplit(self.states, 2)
        return np.hstack([np.cos(angles), np.sin(angles), rates])

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        return self._restart((options or {}).get("reset_mask", np.ones(self.num_envs, bool))), {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        inputs, vary = {"torque2": np.clip(actions, -1, 1)}, {"m2": self.masses}
        self.states = ensemble.rollout(ACROBOT, [0, FRAME], self.states, inputs, vary=vary)[:, 1]
        self.steps += 1
        rewards = np.where(self.ended, 0.0, -1.0)
        observations = self._restart(self.ended)
        terminated, truncated = ACROBOT.points_of(self.states).tip.y > 1, self.steps >= MOST_STEPS
        self.ended = terminated | truncated
        return observations, rewards, terminated, truncated, {}


def pump(observations: NDArray[np.float64]) -> NDArray[np.float64]:
    """A policy that swings up: push the elbow against the turning of the first link."""
    return np.asarray(-np.sign(observations[:, 4:5]))


if __name__ == "__main__":
    environments, wins = Acrobots(1024), 0
    observations, _ = environments.reset(seed=0)
    for _step in range(MOST_STEPS):
        observations, _, terminated, _, _ = environments.step(pump(observations))
        wins += terminated.sum()
    print(f"{wins} swing-ups in {MOST_STEPS} steps of {environments.num_envs} environments")
