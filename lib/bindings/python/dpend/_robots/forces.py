"""The springs, dampers, stops and actuators of a MuJoCo model."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np

from .._arrays import Array
from .linkage import cannot_express
from .robot import Actuator

_UNLIMITED = -math.inf, math.inf


def parameter_of(model: Any, joint: int, kind: str) -> str:
    """The name of a joint's parameter, such as "spring2" or "cart_spring"."""
    if link := joint + 3 - model.nv:
        return f"{kind}{link}"
    return "cart_force" if kind == "torque" else f"cart_{kind}"


def _ordered(ends: Array) -> tuple[float, float]:
    return float(ends.min()), float(ends.max())


def refuse_other_forces(model: Any) -> None:
    present = {
        "tendons": model.ntendon,
        "equality constraints": model.neq,
        "a fluid's density or viscosity": model.opt.density or model.opt.viscosity,
        "gravity compensation": model.body_gravcomp.any(),
        "flexible bodies": model.nflex,
        "plugins": model.nplugin,
    }
    if names := [name for name, count in present.items() if count]:
        raise cannot_express(", ".join(names))


def _motor(model: Any, index: int, signs: Array) -> Actuator:
    name = model.actuator(index).name or str(index)
    on_joints = mujoco.mjtTrn.mjTRN_JOINT, mujoco.mjtTrn.mjTRN_JOINTINPARENT
    bias, is_capped = _bias(model, index), model.actuator_forcelimited[index]
    faults = {
        "does not act on a joint": model.actuator_trntype[index] not in map(int, on_joints),
        "has dynamics of its own": model.actuator_dyntype[index] != int(mujoco.mjtDyn.mjDYN_NONE),
        "has a gain that varies": model.actuator_gaintype[index]
        != int(mujoco.mjtGain.mjGAIN_FIXED),
        "has a constant bias": bias[0],
        "is a servo with a limit on its force": bias.any() and is_capped,
    }
    for fault in filter(faults.get, faults):
        raise cannot_express(f"the actuator {name}, which {fault}")
    joint, gain = model.actuator_trnid[index, 0], model.actuator_gainprm[index, 0]
    low, high = model.actuator_ctrlrange[index] if model.actuator_ctrllimited[index] else _UNLIMITED
    if is_capped and gain:
        low, high = np.clip([low, high], *_ordered(model.actuator_forcerange[index] / gain))
    gear = float(signs[joint] * model.actuator_gear[index, 0] * gain)
    return Actuator(name, parameter_of(model, joint, "torque"), gear, float(low), float(high))


def _bias(model: Any, index: int) -> Array:
    """A servo's force: a constant, and the factors of its length and its speed."""
    is_affine = model.actuator_biastype[index] == int(mujoco.mjtBias.mjBIAS_AFFINE)
    return np.asarray(model.actuator_biasprm[index, :3] * is_affine)


def actuators(model: Any, signs: Array) -> tuple[Actuator, ...]:
    return tuple(_motor(model, index, signs) for index in range(len(model.actuator_trntype)))


def motor_limits(model: Any, signs: Array) -> dict[str, tuple[float, float]]:
    return {
        parameter_of(model, joint, "torque"): _ordered(signs[joint] * model.jnt_actfrcrange[joint])
        for joint in np.flatnonzero(model.jnt_actfrclimited).tolist()
    }


def springs_and_dampers(model: Any) -> tuple[Array, Array, Array]:
    """Each joint's stiffness, its qpos when slack, and its damping. A servo adds to them."""
    stiffness, damping = model.jnt_stiffness.copy(), model.dof_damping.copy()
    for index, (joint, _) in enumerate(model.actuator_trnid):
        _, by_length, by_speed = _bias(model, index) * model.actuator_gear[index, 0] ** 2
        stiffness[joint] -= by_length
        damping[joint] -= by_speed
    slack = model.jnt_stiffness * model.qpos_spring / np.where(stiffness, stiffness, 1)
    return stiffness, slack, damping


def contact_settings(model: Any, signs: Array, zeros: Array) -> Iterator[tuple[str, float]]:
    """Dry friction and stops. `zeros` are the system's joints where qpos is 0."""
    bits, off = mujoco.mjtDisableBit, model.opt.disableflags
    for joint in range(0 if off & int(bits.mjDSBL_CONSTRAINT) else model.nv):
        if model.dof_frictionloss[joint] and not off & int(bits.mjDSBL_FRICTIONLOSS):
            yield parameter_of(model, joint, "dry"), float(model.dof_frictionloss[joint])
        if model.jnt_limited[joint] and not off & int(bits.mjDSBL_LIMIT):
            ends = _ordered(zeros[joint] + signs[joint] * model.jnt_range[joint])
            yield from zip((parameter_of(model, joint, end) for end in ("min", "max")), ends)


def can_collide(model: Any) -> bool:
    """Whether MuJoCo would test any two geoms. It spares a body's parent, unless that is fixed."""
    bits = mujoco.mjtDisableBit
    if model.opt.disableflags & (int(bits.mjDSBL_CONTACT) | int(bits.mjDSBL_CONSTRAINT)):
        return False
    bodies = model.body_weldid[model.geom_bodyid]
    parents = model.body_weldid[model.body_parentid[bodies]]
    is_child = (parents[:, None] == bodies) & (bodies != 0)
    match = (model.geom_contype[:, None] & model.geom_conaffinity) != 0
    return bool(
        model.npair or (match & (bodies[:, None] != bodies) & ~is_child & ~is_child.T).any()
    )
