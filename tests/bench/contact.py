"""Dry friction and stops: their cost in an ensemble, and MuJoCo on the same models."""

import csv
from functools import partial
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from native import DEFAULT_TOLERANCE, Array, System, c, check
from peers import GRAVITY
from timing import Stopwatch, duration_text, in_turn, least_time, table
from trajectories import Result, results_table, row

TABLE = Path(__file__).resolve().parents[1] / "data" / "contact.csv"
FRICTION = {"dry1": 0.2, "dry2": 0.1}
DAMPING_RATIOS = (1, 2, 4, 7, 10)  # Of a stop. The most accurate one counts.
STOPS = {"min2": -1.5, "max2": 1.5}
# Each is still swinging after 10 s: a pendulum that is held would cost nothing.
STARTS = np.random.default_rng(1).uniform([2, 1.4, 0, 0], [2.4, 1.8, 0, 0], (1024, 4))


def against_plain_ensemble() -> str:
    models = {
        "plain": {},
        "dry friction": FRICTION,
        "dry friction and dead stops": FRICTION | STOPS,
        "dry friction and stops of restitution 0.6": FRICTION | STOPS | {"restitution": 0.6},
    }
    ends, rows = np.empty((len(models), *STARTS.shape)), []
    for tolerance in (DEFAULT_TOLERANCE, 1e-9):
        watches = [
            Stopwatch(
                partial(System(tolerance, parameters=model.items()).advance_all, STARTS, 10, end)
            )
            for model, end in zip(models.values(), ends, strict=True)
        ]
        times = in_turn(watches, 100)
        for name, seconds, end in zip(models, times, ends, strict=True):
            each, cost = seconds / len(STARTS) / 10, seconds / times[0]
            moving = end[:, 2:].any(axis=1).mean()
            rows.append(
                [f"{name}, {tolerance:g}", duration_text(each), f"**{cost:.2f}**", f"{moving:.0%}"]
            )
    return table(
        ["model and tolerance", "a member-second", "in plain ones", "still moving at 10 s"], rows
    )


def mujoco_model(model: dict[str, float], dt: float, damping: float) -> Any:
    """Its constraints are soft, so they are made as stiff as the step allows."""
    stiff = "".join(
        f' solref{kind}="{2 * dt} {ratio}" solimp{kind}="0.9999 0.9999 0.001"'
        for kind, ratio in (("limit", damping), ("friction", 1))
    )
    joint = f'<joint axis="0 -1 0"{stiff}'
    mass = '<inertial pos="0 0 -1" mass="1" diaginertia="1e-12 1e-12 1e-12"/>'
    stops = f' range="{model["min2"]} {model.get("max2", 1e3)}"' if "min2" in model else ""
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <compiler angle="radian"/>
          <option timestep="{dt}" gravity="0 0 {-GRAVITY}" integrator="RK4"/>
          <worldbody><body>
            {joint} frictionloss="{model.get("dry1", 0)}"/>{mass}
            <body pos="0 0 -1">{joint} frictionloss="{model.get("dry2", 0)}"{stops}/>{mass}</body>
          </body></worldbody>
        </mujoco>""")


def run_mujoco(
    model: dict[str, float], start: Array, exact: Array, dt: float, damping: float
) -> Result:
    compiled = mujoco_model(model, dt, damping)
    data = mujoco.MjData(compiled)

    def prepare() -> None:
        mujoco.mj_resetData(compiled, data)
        data.qpos[:] = start[0], start[1] - start[0]

    seconds = least_time(partial(mujoco.mj_step, compiled, data, round(3 / dt)), 3, prepare)
    return Result(seconds, float(np.abs(np.cumsum(data.qpos) - exact).max()))


def run_dpend(system: System, start: Array, exact: Array) -> Result:
    seconds = least_time(
        lambda: check(c.dp_advance_to(system.handle, 3)), 100, partial(system.start, start)
    )
    return Result(seconds, float(np.abs(system.state()[:2] - exact).max()))


def reference_case(name: str) -> tuple[dict[str, float], Array, Array]:
    """The model, the start, and the angles at 3 s."""
    rows = csv.DictReader(TABLE.read_text().splitlines())
    case = next(each for each in rows if each["case"] == name and float(each["t"]) == 3)
    model = {
        key: float(value) for key, value in (pair.split("=") for pair in case["model"].split())
    }
    start = np.array([case["theta1_0"], case["theta2_0"], 0, 0], float)
    return model, start, np.array([case["theta1"], case["theta2"]], float)


def against_mujoco() -> str:
    both, end = FRICTION | STOPS, np.empty((1, 4))
    System(1e-14, "dop853", parameters=both.items()).advance_all(STARTS[:1], 3, end)
    cases = {
        "dry friction": reference_case("comes-to-rest"),
        "a dead stop": reference_case("dead-stop"),
        "both (errors from dpend's `dop853`)": (both, STARTS[0], end[0, :2]),
    }
    rows = []
    for name, (model, start, exact) in cases.items():
        mine = run_dpend(System(parameters=model.items()), start, exact)
        for dt in (2e-3, 1e-4):
            ratios = DAMPING_RATIOS if "min2" in model else (1,)
            peers = [run_mujoco(model, start, exact, dt, damping) for damping in ratios]
            rows.append(row(f"{name}, {dt:g}", min(peers, key=lambda peer: peer.error), mine))
    return results_table("3 s of a model, and MuJoCo's step", rows)
