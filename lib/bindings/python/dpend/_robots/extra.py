"""`from_mujoco`. Only a call of it needs MuJoCo."""

from __future__ import annotations

import warnings
from typing import Any

from .robot import Robot


def from_mujoco(model: Any) -> Robot:
    """A `Robot` from an MjModel, the path of an MJCF or URDF file, or its text: the `mujoco` extra.

    The model has two hinges with parallel axes, after at most one slide, which is the cart. An
    `InputError` names anything in it that a system cannot express. It warns if geoms can collide.
    """
    try:
        from .translation import read_model, translate
    except ModuleNotFoundError as error:
        message = "dpend.from_mujoco needs MuJoCo: pip install mujoco"
        raise ModuleNotFoundError(message, name=error.name) from error
    robot, surprises = translate(read_model(model))
    if surprises:
        warnings.warn(" ".join(surprises), RuntimeWarning, stacklevel=2)
    return robot
