"""The pendulum as a robot: M(theta) alpha + bias = (torque1 - torque2, torque2).

Angles are absolute. Motor torques are arguments here, and replace the system's. `t` goes to the
force callbacks, and is the system's time by default.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_row, as_states, as_vector, copy_of, doubles
from ._errors import InputError, Status, check, choose
from ._ffi import ffi, lib
from ._inputs import as_flag, as_seconds
from ._rollouts import ids_of
from ._system import System, core_of, links_of
from ._values import State

__all__ = [
    "Modes",
    "bias",
    "from_convention",
    "inertia_about_centre",
    "inertia_about_joint",
    "inverse_dynamics",
    "linearisation",
    "mass_matrix",
    "normal_modes",
    "to_convention",
]

_Equilibrium: TypeAlias = Literal["down_down", "down_up", "up_down", "up_up"]
_EQUILIBRIA = {
    "down_down": lib.DP_DOWN_DOWN,
    "down_up": lib.DP_DOWN_UP,
    "up_down": lib.DP_UP_DOWN,
    "up_up": lib.DP_UP_UP,
}


@dataclass(frozen=True)
class Modes:
    """Small motions about an equilibrium."""

    omega_squared: Array
    """Ascending, 1/s^2. A negative one is minus the square of a growth rate."""
    shapes: Array
    """A row (theta1, theta2) for each mode, of length 1."""
    stable: bool


def _moment(system: System, t: float | None, state: ArrayLike) -> tuple[float, Any]:
    return system.t if t is None else as_seconds("t", t), links_of(system, "state", state)


def mass_matrix(system: System, state: ArrayLike) -> Array:
    """The 2 x 2 matrix M, kg m^2."""
    return core_of(system).matrix(lib.dp_mass_matrix_of, (2, 2), links_of(system, "state", state))


def bias(system: System, state: ArrayLike, *, t: float | None = None) -> Array:
    """Centripetal terms, gravity, and every force and callback except the motors, N m."""
    return core_of(system).matrix(lib.dp_bias_of, (2,), *_moment(system, t, state))


def inverse_dynamics(
    system: System, state: ArrayLike, accelerations: ArrayLike, *, t: float | None = None
) -> Array:
    """The (torque1, torque2) that give these absolute angular accelerations."""
    return core_of(system).matrix(
        lib.dp_inverse_dynamics_of,
        (2,),
        *_moment(system, t, state),
        as_vector("accelerations", accelerations, 2),
    )


def linearisation(
    system: System,
    state: ArrayLike,
    torques: ArrayLike = (0.0, 0.0),
    *,
    t: float | None = None,
    wrt: Sequence[str] | None = None,
) -> tuple[Array, Array]:
    """A and B in d(state)/dt = A state + B u, about this point.

    `wrt` names the parameters in u. By default they are torque1, torque2 and any cart_force.
    """
    core, torques = core_of(system), as_vector("torques", torques, 2)
    row, (t, links) = as_row("state", state, core.names), _moment(system, t, state)
    if (width := len(row)) == len(State._fields) and wrt is None:
        a, b = np.empty((4, 4)), np.empty((4, 2))
        core.read(lib.dp_linearisation_of, t, links, torques, doubles(a), doubles(b))
        return a, b
    motors = ["torque1", "torque2", *(["cart_force"] if "cart_v" in core.names else [])]
    by = ids_of("wrt", motors if wrt is None else wrt, core.parameter_ids())
    driven = core.copy()
    driven.set_parameters([lib.DP_TORQUE1, lib.DP_TORQUE2], torques)
    at = lib.DP_LAGRANGIAN, t, width, row
    both = driven.matrix(lib.dp_linearisation_of_row, (width, width + len(by)), *at, len(by), by)
    return both[:, :width].copy(), both[:, width:].copy()


def normal_modes(system: System, equilibrium: _Equilibrium = "down_down") -> Modes:
    """The modes under gravity and springs, with link 1 and link 2 pointing as named."""
    which = choose("equilibrium", equilibrium, _EQUILIBRIA)
    modes = core_of(system).get(lib.dp_normal_modes, "dp_modes *", which)
    shapes = copy_of(modes.shapes).reshape(2, 2)
    return Modes(copy_of(modes.omega_squared), shapes, bool(modes.stable))


def _convert(
    function: Any, kinds: tuple[str, str], values: ArrayLike, relative: bool, upright: bool
) -> Array:
    convention = as_flag("relative_elbow", relative) * lib.DP_RELATIVE_ELBOW
    convention |= as_flag("from_upright", upright) * lib.DP_FROM_UPRIGHT
    inputs = as_states("the coordinates", values)
    results, count = np.empty(inputs.shape), inputs.size // 4
    converted = function(convention, count, *map(ffi.from_buffer, kinds, (inputs, results)))
    if converted < count:
        row = inputs.reshape(-1, 4)[converted]
        culprit = State._fields[np.argmax(np.abs(row))]
        message = f"row {converted}, {row}: {culprit} is not finite, or is too large"
        raise InputError(message, Status.STATE)
    return results


def from_convention(
    coordinates: ArrayLike, *, relative_elbow: bool = False, from_upright: bool = False
) -> Array:
    """States from other people's two angles and two rates, in an array of shape (..., 4).

    With `relative_elbow`, their second angle and rate are relative to link 1. With `from_upright`,
    their absolute angles are counter-clockwise from straight up.
    """
    kinds = "double[]", "dp_state[]"
    return _convert(lib.rows_from_convention, kinds, coordinates, relative_elbow, from_upright)


def to_convention(
    states: ArrayLike, *, relative_elbow: bool = False, from_upright: bool = False
) -> Array:
    """The inverse of `from_convention`."""
    kinds = "dp_state[]", "double[]"
    return _convert(lib.rows_to_convention, kinds, states, relative_elbow, from_upright)


def _shift_inertia(function: Any, mass: float, centre: float, inertia: float) -> float:
    shifted = ffi.new("double *")
    status = function(mass, centre, inertia, shifted)
    check(status, f"mass = {mass}, centre = {centre}, inertia = {inertia}")
    return float(shifted[0])


def inertia_about_centre(*, mass: float, centre: float, about_joint: float) -> float:
    """A link's inertia about its centre of mass, which lies `centre` from its joint: i1 or i2."""
    return _shift_inertia(lib.dp_inertia_about_centre, mass, centre, about_joint)


def inertia_about_joint(*, mass: float, centre: float, about_centre: float) -> float:
    """The inverse of `inertia_about_centre`."""
    return _shift_inertia(lib.dp_inertia_about_joint, mass, centre, about_centre)
