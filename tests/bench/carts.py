"""The cart: against the plain pendulum, heyoka, and MuJoCo on Gymnasium's model."""

from functools import partial
from pathlib import Path
from typing import Any

import dpend
import gymnasium
import heyoka
import mujoco
import mujoco.rollout
import numpy as np
from heyoka import cos, sin

from control import row as control_row
from native import DEFAULT_START, Array, System
from peers import GRAVITY, WIDTH
from timing import Stopwatch, duration_text, in_turn, ratio_text, table

CART_MASS, DURATION, COUNT = 1.5, 10.0, 64
STARTS = np.append(DEFAULT_START, [0, 0]) + np.random.default_rng(0).uniform(-0.2, 0.2, (COUNT, 6))
POLES = Path(gymnasium.__file__).parent / "envs/mujoco/assets/inverted_double_pendulum.xml"
FRAME, STEPS_A_FRAME, FRAMES, MEMBERS = 0.05, 5, 4, 1024


def equations() -> list[tuple[Any, Any]]:
    """By the tensions in the links, which for point masses takes the fewest operations."""
    variables = theta1, theta2, omega1, omega2, _, v = heyoka.make_vars(*"abcdef")
    s, c, sin1, cos1 = sin(theta1 - theta2), cos(theta1 - theta2), sin(theta1), cos(theta1)
    upper = (omega1**2 + GRAVITY * cos1 + c * omega2**2 / 2) / (1 + sin1**2 / CART_MASS - c**2 / 2)
    lower, a = (omega2**2 + c * upper) / 2, upper * sin1 / CART_MASS
    rates = omega1, omega2, -GRAVITY * sin1 - a * cos1 - lower * s, upper * s, v, a
    return list(zip(variables, rates, strict=True))


def heyoka_run(batch: int, ends: Array) -> Stopwatch:
    solver = (
        heyoka.taylor_adaptive(equations(), STARTS[0], fast_math=True)
        if batch == 1
        else heyoka.taylor_adaptive_batch(equations(), np.zeros((6, batch)), fast_math=True)
    )

    def run() -> None:
        for starts, end in zip(*(x.reshape(-1, batch, 6) for x in (STARTS, ends)), strict=True):
            solver.state[:] = starts.T.reshape(solver.state.shape)
            if batch == 1:
                solver.time = 0.0
            else:
                solver.set_time(0.0)
            solver.propagate_until(DURATION)
            end[:] = solver.state.T

    return Stopwatch(run)


def one_by_one(system: System, starts: Array, ends: Array) -> None:
    ends[:] = starts
    for end in ends:
        system.run_row(end, DURATION)


def against_heyoka() -> str:
    cart, plain = System(parameters=[("cart_mass", CART_MASS)]), System()
    links, (ours, theirs) = STARTS[:, :4].copy(), np.empty((2, COUNT, 6))
    works = [
        partial(one_by_one, cart, STARTS, ours),
        partial(one_by_one, plain, links, links.copy()),
        partial(cart.advance_all, STARTS, DURATION, ours),
        partial(plain.advance_all, links, DURATION, links.copy()),
    ]
    peers = [heyoka_run(batch, theirs) for batch in (1, WIDTH, 2 * WIDTH)]
    times = np.array(in_turn([*map(Stopwatch, works), *peers], 30)) / COUNT
    steps, gap = cart.steps() / plain.steps(), np.median(np.abs(ours - theirs)[:, :2])
    races = {"one trajectory": (*times[:2], times[4]), "ensemble": (*times[2:4], min(times[5:]))}
    rows = [
        [
            work,
            duration_text(mine),
            f"**{mine / base / steps:.2f}**",
            duration_text(peer),
            ratio_text(peer, mine),
        ]
        for work, (mine, base, peer) in races.items()
    ]
    header = ["a free cart for 10 s", "dpend", "a step, in plain steps", "heyoka", "ratio"]
    return (
        f"{table(header, rows)}\n\nThe two solvers' final angles typically differ by {gap:.0e} rad."
    )


def against_mujoco() -> str:
    """Both start near the upright under small random actions, and stay off the rail's ends."""
    model = mujoco.MjModel.from_xml_path(str(POLES))
    robot, random = dpend.from_mujoco(model), np.random.default_rng(0)
    joints, actions = (
        random.uniform(-0.1, 0.1, (MEMBERS, 6)),
        random.uniform(-0.2, 0.2, (MEMBERS, FRAMES, 1)),
    )
    given = np.insert(joints, 0, 0, axis=1), actions.repeat(STEPS_A_FRAME, axis=1)
    theirs = partial(mujoco.rollout.rollout, model, mujoco.MjData(model), *given)
    ends = theirs()[0][:, STEPS_A_FRAME - 1 :: STEPS_A_FRAME]
    task = (
        FRAME * np.arange(FRAMES + 1),
        robot.to_state(joints[:, :3], joints[:, 3:]),
        robot.inputs(actions),
    )

    def ours(system: dpend.System) -> Any:
        return dpend.ensemble.rollout(system, *task, workers=1)[:, 1:]

    peer = theirs, robot.to_state(ends[..., 1:4], ends[..., 4:])
    work = f"{FRAMES} steps of 1,024 InvertedDoublePendulums"
    _, cells = control_row(
        work, "MuJoCo's `rollout`", peer, ours, ours(robot.system), **robot.system.parameters
    )
    return table(
        ["work", "peer", "its time, error", "dpend's time, error", "`tol`", "speed-up"], [cells]
    )
