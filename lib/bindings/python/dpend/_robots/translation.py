"""From a MuJoCo model to a system, which must then give MuJoCo's own accelerations."""

from __future__ import annotations

import copy
import dataclasses
import os
from typing import Any

import mujoco
import numpy as np

from .._arrays import Array
from .._errors import InputError
from .._system import System
from ..ensemble import confine
from . import forces
from .linkage import ROUNDING, Linkage, cannot_express
from .robot import Robot

_POSES_TO_CHECK = 8
_AGREEMENT = 1e-7  # Relative. MuJoCo finds a body's principal axes to about 1e-8 only.
_EFFECT_OF_SKEW = 100  # A generous bound on the relative change of accelerations, for each radian.


def read_model(source: Any) -> Any:
    if isinstance(source, mujoco.MjModel):
        return source
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"model must be an MjModel, a path or XML, not {source!r}")
    try:
        if isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("<"):
            return mujoco.MjModel.from_xml_string(source.lstrip("\ufeff \t\r\n"))
        return mujoco.MjModel.from_xml_path(os.fspath(source))
    except ValueError as error:
        raise InputError(f"MuJoCo cannot read the model: {error}") from None


def _coordinates(signs: Array, zeros: Array) -> tuple[Array, Array]:
    """A robot's matrix and offset. theta2 is the sum of both hinges."""
    count = len(signs)
    of_joints = np.zeros((2 * count, 2 * count))
    for part in 0, 1:  # Positions, then velocities.
        of_joints[2 * part : 2 * part + 2, (part + 1) * count - 2 :][:, :2] = np.tri(2)
        of_joints[4 + part : 5 + part, part * count] = 1
    return of_joints * np.tile(signs, 2), of_joints[:, :count] @ zeros


def _check_accelerations(model: Any, robot: Robot, skew: float) -> None:
    """Catches whatever else a model may hold, in this version of MuJoCo or a later one."""
    free = copy.copy(model)
    free.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONSTRAINT)
    data, system, random = mujoco.MjData(free), robot.system.copy(), np.random.default_rng(0)
    for _ in range(_POSES_TO_CHECK):
        for each in data.qpos, data.qvel, data.ctrl:
            each[:] = random.uniform(-3, 3, each.shape)
        mujoco.mj_forward(free, data)
        system.update(**robot.inputs(data.ctrl))
        ours = system.derivative(0, robot.to_state(data.qpos, data.qvel))
        theirs = robot.matrix @ np.append(data.qvel, data.qacc)
        miss = np.abs(ours - theirs).max() / np.abs(theirs).max()
        if not miss <= _AGREEMENT + _EFFECT_OF_SKEW * skew:
            raise cannot_express(
                f"a force or option of this model, which changes its accelerations by {miss:.1e} "
                "of their size; it takes linear springs and dampers, armatures, motors and servos"
            )


def translate(model: Any) -> tuple[Robot, list[str]]:
    """The robot, and those of its differences that a user may not expect."""
    linkage = Linkage(model)
    forces.refuse_other_forces(model)
    signs, actuators = linkage.signs, forces.actuators(model, linkage.signs)
    settings, pose = linkage.measure()
    stiffness, slack, damping = forces.springs_and_dampers(model)
    zeros = pose - signs * model.qpos0
    for joint in range(model.nv):
        settings[forces.parameter_of(model, joint, "friction")] = damping[joint]
        settings[forces.parameter_of(model, joint, "spring")] = stiffness[joint]
        if linkage.has_cart and joint == 0:  # cart_x counts from where its spring is slack.
            zeros[joint], rotor = -slack[joint], float(model.dof_armature[joint])
            settings["cart_mass"] += rotor
            if rotor and abs(settings["pivot_ax"]) > ROUNDING:  # On a slope, it has no weight.
                settings["formula"] = f"rotor = {rotor!r}; cart_force = rotor*pivot_ax"
        else:
            rest = zeros[joint] + signs[joint] * slack[joint] if stiffness[joint] else 0
            settings[forces.parameter_of(model, joint, "rest")] = rest
            settings[forces.parameter_of(model, joint, "armature")] = model.dof_armature[joint]
    limits = forces.motor_limits(model, signs)
    robot = Robot(System(**settings), *_coordinates(signs, zeros), actuators, limits)
    _check_accelerations(model, robot, linkage.skew)

    contact = dict(forces.contact_settings(model, signs, zeros))
    start = confine(robot.system, robot.to_state(model.qpos0, np.zeros(model.nv)), vary=contact)
    robot.system.update(state=start, **contact)
    surprises = ["Its geoms can collide in MuJoCo, but not here."] * forces.can_collide(model)
    if linkage.skew > ROUNDING:
        surprises.append(f"Its axes are skew by {linkage.skew:.1e} rad, which is left out.")
    rigid = [f"{', '.join(contact)}: these are rigid here, and soft in MuJoCo."] if contact else []
    return dataclasses.replace(robot, differences=(*surprises, *rigid)), surprises
