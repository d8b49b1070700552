"""Gymnasium's InvertedDoublePendulum as a VectorEnv, and an LQR that works in both."""

from typing import Any

import dpend
import gymnasium
import numpy as np
from dpend import ensemble
from gymnasium.envs.mujoco.inverted_double_pendulum_v5 import InvertedDoublePendulumEnv
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray
from scipy.linalg import solve_discrete_are

Array = NDArray[np.float64]

THEIRS = InvertedDoublePendulumEnv()
ROBOT = dpend.from_mujoco(THEIRS.model)
ROBOT.system.tol = 1e-8
FRAME, MOST_STEPS = [0, THEIRS.dt], 1000


class Poles(VectorEnv[Any, Any, Any]):
    """The rail's ends are rigid, so the last observation, which is their soft force, stays 0."""

    def __init__(self, num_envs: int) -> None:
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_action_space = THEIRS.action_space
        self.single_observation_space = THEIRS.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.states = np.zeros((num_envs, 6))
        self.steps, self.ended = np.zeros(num_envs, int), np.ones(num_envs, bool)

    def _restart(self, chosen: NDArray[np.bool_]) -> Array:
        """Returns the observations."""
        random, shape = self.np_random, (chosen.sum(), 3)
        self.states[chosen] = ROBOT.to_state(
            random.uniform(-0.1, 0.1, shape), random.normal(0, 0.1, shape)
        )
        self.steps[chosen], self.ended = 0, self.ended & ~chosen
        qpos, qvel = ROBOT.to_mujoco(self.states)
        x, angles = qpos[:, :1], qpos[:, 1:]
        return np.hstack([x, np.sin(angles), np.cos(angles), qvel.clip(-10, 10), 0 * x])

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        return self._restart((options or {}).get("reset_mask", np.ones(self.num_envs, bool))), {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        inputs = ROBOT.inputs(np.asarray(actions)[:, None])
        self.states = ensemble.rollout(ROBOT.system, FRAME, self.states, inputs)[:, 1]
        self.steps += 1
        tip, (_, qvel) = ROBOT.system.points_of(self.states).tip, ROBOT.to_mujoco(self.states)
        away = 0.01 * (self.states[:, 4] + tip.x) ** 2 + (tip.y - 2) ** 2
        rewards = ~self.ended * (10 * (tip.y > 1) - away - qvel**2 @ [0, 1e-3, 5e-3])
        terminated = ~self.ended & (tip.y <= 1)
        observations = self._restart(self.ended)
        self.ended = terminated | (truncated := self.steps >= MOST_STEPS)
        return observations, rewards, terminated, truncated, {}


UPRIGHT = np.array(ROBOT.system.state)
_frame = ensemble.linearise(ROBOT.system, FRAME, UPRIGHT, wrt=["cart_force"])
A, B = _frame.A[0], _frame.B[0] * ROBOT.actuators[0].gear
P = solve_discrete_are(A, B, np.diag([1, 1, 0.1, 0.1, 10, 0.1]), [[10]])
GAIN = np.linalg.solve(10 + B.T @ P @ B, B.T @ P @ A)


def lqr(observations: Array) -> Array:
    x, sines, cosines, qvel, _ = np.split(observations, [1, 3, 5, 8], axis=-1)
    states = ROBOT.to_state(np.concatenate([x, np.arctan2(sines, cosines)], -1), qvel)
    return np.asarray((UPRIGHT - states) @ GAIN.T).clip(-1, 1)


def mean_score(environments: VectorEnv[Any, Any, Any]) -> float:
    """Of the first episode of each."""
    observations, _ = environments.reset(seed=0)
    scores, running = np.zeros(environments.num_envs), np.ones(environments.num_envs, bool)
    while running.any():
        observations, rewards, terminated, truncated, _ = environments.step(lqr(observations))
        scores += rewards * running
        running &= ~(terminated | truncated)
    return float(scores.mean())


if __name__ == "__main__":
    ours = mean_score(Poles(256))
    theirs = mean_score(gymnasium.make_vec("InvertedDoublePendulum-v5", 8))
    print(f"The LQR scores {ours:.0f} here, and {theirs:.0f} in Gymnasium's own.")
