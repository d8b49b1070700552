"""Springs and formulas, against heyoka on the same equations."""

from functools import partial
from typing import Any

import heyoka
from heyoka import cos, sin, tanh

from native import DEFAULT_START, DEFAULT_TOLERANCE, RELEASE
from peers import GRAVITY, PLAIN, Model, heyoka_equations
from timing import duration_text, least_time, ratio_text, table
from trajectories import (
    DURATION,
    Race,
    alone_and_together,
    our_ensemble,
    ours,
    races_table,
    system_of,
)


def springs(theta1: Any, theta2: Any, *_: Any) -> tuple[Any, Any]:
    elbow = 2.5 * (theta2 - theta1)
    return elbow - 6 * theta1, -elbow


def tanh_friction(_theta1: Any, _theta2: Any, omega1: Any, omega2: Any) -> tuple[Any, Any]:
    elbow = 0.1 * tanh(5 * (omega2 - omega1))
    return elbow - 0.2 * tanh(5 * omega1), -elbow


def magnet(theta1: Any, theta2: Any, *_: Any) -> tuple[Any, Any]:
    dx, dy = 0.5 - sin(theta1) - sin(theta2), cos(theta1) + cos(theta2) - 2.5
    pull = 2 * (dx**2 + dy**2) ** -1.5
    return tuple(pull * (dx * cos(angle) + dy * sin(angle)) for angle in (theta1, theta2))


MODELS = {
    "springs": Model(parameters=(("spring1", 6), ("spring2", 2.5)), forces=springs),
    "a drive": Model("torque1 = 6*sin(2*t)", forces=lambda *_: (6 * sin(2 * heyoka.time), 0)),
    "a shaken pivot": Model(
        "pivot_ay = 4*cos(7*t)", gravity=lambda: GRAVITY + 4 * cos(7 * heyoka.time)
    ),
    "tanh friction": Model(
        "torque1 = -0.2*tanh(5*omega1); torque2 = -0.1*tanh(5*(omega2 - omega1))",
        forces=tanh_friction,
    ),
    "a magnet": Model(
        "dx = 0.5 - tip_x; dy = -2.5 - tip_y; pull = 2*(dx^2 + dy^2)^-1.5; "
        "tip_fx = pull*dx; tip_fy = pull*dy",
        forces=magnet,
    ),
}


def against_heyoka() -> str:
    pairs = [alone_and_together(name, DEFAULT_TOLERANCE, model) for name, model in MODELS.items()]
    return races_table("work and model", [race for pair in pairs for race in pair])


def against_release() -> str:
    races = [
        Race(
            f"{work}, {name}",
            [trial(DEFAULT_TOLERANCE, model, "auto", RELEASE)],
            trial(DEFAULT_TOLERANCE, model),
        )
        for name, model in ({"plain": PLAIN} | MODELS).items()
        for work, trial in (("one trajectory", ours), ("ensemble", our_ensemble))
    ]
    return races_table("work and model", races)


def our_first_result(model: Model) -> None:
    system_of(DEFAULT_TOLERANCE, model).advance_to(DURATION)


def heyoka_first_result(model: Model, compact: bool) -> None:
    heyoka.llvm_state.clear_memcache()
    solver = heyoka.taylor_adaptive(
        heyoka_equations(True, model), DEFAULT_START, fast_math=True, compact_mode=compact
    )
    solver.propagate_until(DURATION)


def time_to_first_result() -> str:
    rows = []
    for name, model in MODELS.items():
        mine = least_time(partial(our_first_result, model), 20)
        peers = [
            least_time(partial(heyoka_first_result, model, compact), 2) for compact in (False, True)
        ]
        rows.append([name, *map(duration_text, [mine, *peers]), ratio_text(min(peers), mine)])
    return table(
        ["from text to the state at 10 s", "dpend", "heyoka", "in its compact mode", "ratio"], rows
    )
