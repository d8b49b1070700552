"""The bodies and joints of a MuJoCo model, as links in the plane of their swing.

Points of that plane are complex numbers. A link at the angle theta points along -i exp(i theta).
"""

from __future__ import annotations

import cmath
import math
from typing import Any

import mujoco
import numpy as np

from .._arrays import Array
from .._errors import InputError, Status

ROUNDING = 1e-10
_MOST_SKEW = 2e-3  # rad. A file that has 3.14 for half a turn is off by less.


def cannot_express(what: str) -> InputError:
    return InputError(f"a double pendulum cannot express {what}", Status.UNSUPPORTED)


def _check_chain(model: Any) -> None:
    kinds = [mujoco.mjtJoint(kind).name.removeprefix("mjJNT_").lower() for kind in model.jnt_type]
    if kinds not in (["hinge"] * 2, ["slide", "hinge", "hinge"]):
        listed = ", ".join(kinds) or "none"
        raise cannot_express(f"these joints: {listed}; it has two hinges, after at most one slide")
    if model.dof_parentid.tolist() != list(range(-1, model.nv - 1)):
        raise cannot_express("joints on separate branches; each must carry the next")


class Linkage:
    """It is measured in the default pose. Joints count as in MuJoCo, so a slide is the first."""

    def __init__(self, model: Any) -> None:
        _check_chain(model)
        self._model, self._data = model, mujoco.MjData(model)
        mujoco.mj_kinematics(model, self._data)
        self.has_cart = model.nv == 3
        weightless = model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_GRAVITY)
        gravity = np.zeros(3) if weightless else model.opt.gravity
        self._choose_plane(gravity)
        self._gravity = self._in_plane(gravity)
        self._pivot, self._elbow = map(self._in_plane, self._data.xanchor[-2:])
        welded = model.body_weldid
        self._carrier = model.body_dofadr[welded] + model.body_dofnum[welded] - 1
        """The last joint before each body."""

    def _choose_plane(self, gravity: Array) -> None:
        """x runs along any rail, and y against gravity as far as that allows."""
        axes = self._data.xaxis
        normal = axes[-2]
        self.skew = float(np.linalg.norm(np.cross(normal, axes[-1])))
        """How far the axes are from those of a plane mechanism, rad."""
        if self.skew > _MOST_SKEW:
            raise cannot_express("hinges whose axes are not parallel")
        if self.has_cart and abs(axes[0] @ normal) > _MOST_SKEW:
            raise cannot_express("a slide that is not at right angles to the hinges")
        if self.has_cart:
            self.skew += abs(axes[0] @ normal)
            up = np.cross(normal, axes[0])
            up, normal = (-up, -normal) if up @ gravity > 0 else (up, normal)
        else:
            up = (gravity @ normal) * normal - gravity
            if np.linalg.norm(up) <= ROUNDING * np.linalg.norm(gravity):  # Then any will do.
                up = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
        up = np.cross(normal, np.cross(up, normal))
        self._normal, self._up = normal, up / np.linalg.norm(up)
        self.signs = np.array([1.0] * self.has_cart + np.sign(axes[-2:] @ normal).tolist())
        """-1 for each joint that MuJoCo counts the other way."""

    def _in_plane(self, point: Array) -> complex:
        return complex(point @ np.cross(self._up, self._normal), point @ self._up)

    def _link(self, joint: int) -> tuple[float, complex, float]:
        """The mass, its centre, and the inertia about that, of the bodies that a joint carries."""
        own = self._carrier == joint
        masses, frames = self._model.body_mass[own], self._data.ximat[own].reshape(-1, 3, 3)
        if not masses.sum() > 0:
            raise cannot_express(f"joint {joint} without a mass between it and the next")
        places = np.array([self._in_plane(place) for place in self._data.xipos[own]])
        centre = complex(masses @ places / masses.sum())
        spin = (self._model.body_inertia[own] * (self._normal @ frames) ** 2).sum()
        return float(masses.sum()), centre, float(spin + masses @ np.abs(places - centre) ** 2)

    def _reach(self, along: complex, centre: float) -> float:
        """l2 only places the tip: at the farthest site or body, if one lies beyond the centre."""
        own = self._carrier == self._model.nv - 1
        marks = [*self._data.site_xpos[own[self._model.site_bodyid]], *self._data.xpos[own]]
        farthest = max(((self._in_plane(mark) - self._elbow) / along).real for mark in marks)
        return farthest if farthest > max(centre, ROUNDING) else 2 * centre

    def measure(self) -> tuple[dict[str, Any], Array]:
        """The system's settings, and its joints in the default pose."""
        (m1, centre1, i1), (m2, centre2, i2) = map(self._link, range(self._model.nv)[-2:])
        upper, lower = self._elbow - self._pivot, centre2 - self._elbow
        if (l1 := abs(upper)) <= ROUNDING * max(abs(lower), abs(centre1 - self._pivot)):
            raise cannot_express("two hinges on one axis")
        # Link 2 is the line through its centre of mass. Link 1 must be the line to the elbow.
        c2 = abs(lower) if abs(lower) > ROUNDING * l1 else 0.0
        along = lower / c2 if c2 else upper / l1
        first = (centre1 - self._pivot) / (upper / l1)
        settings: dict[str, Any] = {
            "shape": "links",
            "gravity": -self._gravity.imag,
            **{"l1": l1, "m1": m1, "c1": first.real, "i1": i1 + m1 * first.imag**2},
            **{"l2": self._reach(along, c2) or l1, "m2": m2, "c2": c2, "i2": i2},
        }
        if abs(first.imag) > ROUNDING * l1:
            if self.has_cart:
                raise cannot_express("a cart under a first link whose mass is off the hinges' line")
            settings["formula"] = f"off1 = {first.imag!r}; potential = m1*gravity*off1*sin(theta1)"
        if self.has_cart:
            settings |= {"cart_mass": self._link(0)[0], "pivot_ax": -self._gravity.real}
        theta1 = cmath.phase(1j * upper)
        theta1 += math.tau * (theta1 < ROUNDING - math.pi)  # Upright is pi, whatever the rounding.
        return settings, np.array([0.0] * self.has_cart + [theta1, cmath.phase(along / upper)])
