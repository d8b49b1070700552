"""What `from_mujoco` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array, as_array, as_states
from .._errors import InputError
from .._system import System


class Actuator(NamedTuple):
    """It adds `gear` times its control to `parameter`. The control is clipped to the limits."""

    name: str
    parameter: str
    gear: float
    lowest: float
    highest: float


def _along_last_axis(name: str, values: ArrayLike, length: int) -> Array:
    array = as_array(name, values)
    if array.shape[-1:] != (length,):
        raise InputError(f"{name} must have shape (..., {length}), but has shape {array.shape}")
    return array


@dataclass(frozen=True, eq=False)
class Robot:
    """A MuJoCo model as a `System`, with state = `matrix` @ (qpos, qvel) + `offset`."""

    system: System
    """At rest in MuJoCo's default pose."""
    matrix: Array
    offset: Array
    actuators: tuple[Actuator, ...]
    """In the order of MuJoCo's `ctrl`."""
    limits: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The range of each parameter, such as "torque1", whose joint limits what motors give it."""
    differences: tuple[str, ...] = ()
    """Where the system does not move quite as MuJoCo's model does."""

    def to_state(self, qpos: ArrayLike, qvel: ArrayLike) -> Array:
        """The system's states, from MuJoCo's positions and velocities. Arrays broadcast."""
        joints = len(self.offset) // 2
        parts = _along_last_axis("qpos", qpos, joints), _along_last_axis("qvel", qvel, joints)
        both = np.concatenate(np.broadcast_arrays(*parts), axis=-1)
        return np.asarray(both @ self.matrix.T + self.offset)

    def to_mujoco(self, states: ArrayLike) -> tuple[Array, Array]:
        """MuJoCo's qpos and qvel, from the system's states."""
        rows = as_states("states", states, self.system.state_names[: len(self.offset)])
        qpos, qvel = np.split((rows - self.offset) @ np.linalg.inv(self.matrix).T, 2, axis=-1)
        return qpos, qvel

    def inputs(self, ctrl: ArrayLike) -> dict[str, Array]:
        """The parameters that these controls set, for a rollout's `inputs` or `System.update`."""
        controls = _along_last_axis("ctrl", ctrl, len(self.actuators))
        sums: dict[str, Array] = {}
        for index, (_, parameter, gear, lowest, highest) in enumerate(self.actuators):
            push = gear * controls[..., index].clip(lowest, highest)
            sums[parameter] = sums[parameter] + push if parameter in sums else push
        return sums | {
            name: sums[name].clip(*self.limits[name]) for name in sums.keys() & self.limits
        }
