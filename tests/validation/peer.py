"""The compound model against MuJoCo, which builds its equations from bodies and hinges."""

import dpend
import mujoco
import numpy as np
from report import Findings, reference_rows, small, state_of, system_of, table

# MuJoCo's x and y are ours, so the hinges turn about z.
BODIES = """
<mujoco>
  <option gravity="0 {down_gravity} 0" timestep="{timestep}" integrator="RK4">
    <flag energy="enable"/>
  </option>
  <worldbody>
    <body>
      <joint axis="0 0 1" damping="{friction1}"/>
      <inertial pos="0 {down_c1} 0" mass="{m1}" diaginertia="{i1} {i1} {i1}"/>
      <body pos="0 {down_l1} 0">
        <joint axis="0 0 1" damping="{friction2}"/>
        <inertial pos="0 {down_c2} 0" mass="{m2}" diaginertia="{i2} {i2} {i2}"/>
      </body>
    </body>
  </worldbody>
</mujoco>
"""
TIMESTEP = 5e-5
MODELS = 500
RANGES = {
    "l": (0.3, 2),
    "m": (0.2, 5),
    "c": (-0.5, 1.5),
    "i": (0.02, 1),
    "drag": (0, 1),
    "charge": (-2, 2),
    "friction": (0, 0.5),
    "torque": (-3, 3),
}
SHARED_RANGES = {"gravity": (-5, 15), "wind_force": (0, 5), "wind_angle": (-3, 3), "bz": (-2, 2)}


def twin_of(system: dpend.System) -> tuple[mujoco.MjModel, mujoco.MjData]:
    """MuJoCo measures the elbow's angle from link 1."""
    p = system.parameters
    down = {f"down_{name}": -p[name] for name in ("l1", "c1", "c2", "gravity")}
    model = mujoco.MjModel.from_xml_string(BODIES.format(**p, **down, timestep=TIMESTEP))
    data = mujoco.MjData(model)
    theta1, theta2, omega1, omega2 = system.state
    data.qpos[:] = theta1, theta2 - theta1
    data.qvel[:] = omega1, omega2 - omega1
    data.qfrc_applied[:] = p["torque1"], p["torque2"]
    mujoco.mj_forward(model, data)
    return model, data


def apply_cartesian_forces(p: dict, model: mujoco.MjModel, data: mujoco.MjData) -> None:
    """Drag, wind and the Lorentz force, from MuJoCo's velocities of the centres of mass."""
    wind = p["wind_force"] * np.array([np.cos(p["wind_angle"]), np.sin(p["wind_angle"]), 0])
    for body in (1, 2):
        jacobian = np.empty((3, 2))
        mujoco.mj_jacBodyCom(model, data, jacobian, None, body)
        velocity = jacobian @ data.qvel
        lorentz = p[f"charge{body}"] * np.cross(velocity, (0, 0, p["bz"]))
        data.xfrc_applied[body, :3] = wind + lorentz - p[f"drag{body}"] * velocity
    mujoco.mj_forward(model, data)


def instant_gaps(random: np.random.Generator) -> list[float]:
    """At a random state of a random model with every force."""
    ranges = {f"{name}{link}": span for name, span in RANGES.items() for link in (1, 2)}
    p = {name: random.uniform(*span) for name, span in {**ranges, **SHARED_RANGES}.items()}
    system = dpend.System(**p, state=random.uniform(-4, 4, 4))
    model, data = twin_of(system)
    apply_cartesian_forces(p, model, data)
    mujoco.mj_subtreeVel(model, data)

    alpha = system.derivative(0, system.state)[2:]
    energy, points, momentum = system.energy, system.points, system.momentum
    centres = [(point.x, point.y) for point in (points.centre1, points.centre2)]
    linear = (p["m1"] + p["m2"]) * data.subtree_linvel[1]
    angular = data.subtree_angmom[1] + np.cross(data.subtree_com[1], linear)
    pairs = [
        (alpha, np.cumsum(data.qacc)),
        ((energy.potential, energy.kinetic), data.energy),
        ((momentum.linear_x, momentum.linear_y, momentum.angular), (*linear[:2], angular[2])),
        (centres, data.xipos[1:, :2]),
    ]
    return [
        np.abs(np.subtract(ours, theirs)).max() / np.abs(theirs).max() for ours, theirs in pairs
    ]


def compare() -> Findings:
    random = np.random.default_rng(1)
    gaps = np.max([instant_gaps(random) for _ in range(MODELS)], axis=0)
    names = ("angular accelerations", "energies", "linear and angular momentum", "centres of mass")
    instants = table(
        [f"{MODELS} random models, MuJoCo {mujoco.__version__}", "largest relative difference"],
        zip(names, map(small, gaps)),
    )

    lines, apart = [], []
    for row in reference_rows("trajectories.csv"):
        if row["case"] in ("rods", "links", "counterweight") and row["t"] <= 5:
            system = system_of(row)
            model, data = twin_of(system)
            mujoco.mj_step(model, data, nstep=round(row["t"] / TIMESTEP))
            system.advance_to(row["t"])
            ours, theirs, exact = (
                np.array(system.state[:2]),
                np.cumsum(data.qpos),
                state_of(row)[:2],
            )
            errors = [
                np.abs(a - b).max() for a, b in ((ours, theirs), (ours, exact), (theirs, exact))
            ]
            apart.append(errors[0] / row["tol_theta"])
            lines.append([row["case"], f"{row['t']:g}", *map(small, errors)])
    header = ["case", "t, s", "dpend to MuJoCo, rad", "dpend to reference", "MuJoCo to reference"]
    return Findings(
        instants + "\n\n" + table(header, lines),
        {
            "the equations agree with MuJoCo's": gaps.max() < 1e-12,
            "the trajectories agree with MuJoCo's": max(apart) < 10,
        },
    )
