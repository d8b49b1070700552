"""Rollouts and gradients from Python, on one core, against JAX and MuJoCo at equal error."""

import os
import re
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from timeit import timeit
from typing import Any

import dpend
import numpy as np
from dpend import ensemble

from peers import GRAVITY, Model, derivative
from scaling import FRESH_PROCESS
from timing import Stopwatch, duration_text, in_turn, least_time, ratio_text, table

MEMBERS, INTERVALS, PERIOD, DRY = 1024, 50, 0.01, 0.3
GOAL = np.array([np.pi, np.pi, 0, 0])
TOLERANCES = [float(f"{m}e-{e}") for e in range(3, 16) for m in (1, 0.3)]
XLA_RUNTIMES = [f"--xla_cpu_use_thunk_runtime={choice}" for choice in ("true", "false")]
FINE = 100  # RK4 steps in an interval that reach rounding error.

MUJOCO_MODEL = f"""
<mujoco>
  <option timestep="{PERIOD}" integrator="RK4" gravity="0 {-GRAVITY} 0">
    <flag constraint="disable"/>
  </option>
  <worldbody><body>
    <joint axis="0 0 1"/><inertial pos="0 -1 0" mass="1" diaginertia="1e-12 1e-12 1e-12"/>
    <body pos="0 -1 0">
      <joint name="elbow" axis="0 0 1"/>
      <inertial pos="0 -1 0" mass="1" diaginertia="1e-12 1e-12 1e-12"/>
    </body>
  </body></worldbody>
  <actuator><motor joint="elbow"/></actuator>
</mujoco>"""


def task(members: int, intervals: int) -> tuple[Any, Any, Any]:
    """The knots, the starts and the elbow's torques."""
    random = np.random.default_rng(0)
    starts = random.uniform(-1, 1, (members, 4)) * [np.pi, np.pi, 2, 2]
    return PERIOD * np.arange(intervals + 1), starts, random.uniform(-5, 5, (members, intervals))


def jax_rollout(start: Any, torques: Any, dry: float = 0, steps: int = 1) -> Any:
    """RK4, with the members along the last axis, which is the fastest layout."""
    import jax
    import jax.numpy as jnp

    def slope(y: Any, torque: Any) -> list[Any]:
        shoulder = -dry * jnp.tanh(100 * y[2]) if dry else 0
        elbow = torque - dry * jnp.tanh(100 * (y[3] - y[2])) if dry else torque
        return derivative(y, False, jnp, Model(forces=lambda *_: (shoulder - elbow, elbow)))

    def rk4(y: Any, torque: Any) -> list[Any]:
        h, k = PERIOD / steps, [slope(y, torque)]
        for share in 0.5, 0.5, 1:
            k.append(slope([a + share * h * b for a, b in zip(y, k[-1], strict=True)], torque))
        return [y[n] + h / 6 * (k[0][n] + 2 * (k[1][n] + k[2][n]) + k[3][n]) for n in range(4)]

    def interval(y: Any, torque: Any) -> Any:
        y = (
            rk4(y, torque)
            if steps == 1
            else jax.lax.fori_loop(0, steps, lambda _, z: rk4(z, torque), y)
        )
        return y, y

    return jax.lax.scan(interval, list(start), torques)[1]


def jax_gradient(start: Any, torques: Any, steps: int = 1) -> Any:
    import jax

    def cost(torques: Any) -> Any:
        states = jax_rollout(start, torques, steps=steps)
        return sum(((states[n] - goal) ** 2).sum() for n, goal in enumerate(GOAL))

    return jax.grad(cost)(torques)


def jitted(function: Any, *arrays: Any, dtype: Any = np.float64, **fixed: Any) -> Any:
    """The call to time, with its arguments on the device, and its result in dpend's layout."""
    import jax

    arguments = [jax.device_put(np.ascontiguousarray(each.T, dtype)) for each in arrays]
    compiled = jax.jit(partial(function, **fixed))
    return lambda: jax.block_until_ready(compiled(*arguments)), np.array(compiled(*arguments)).T


def in_mujoco(starts: Any, torques: Any) -> Any:
    import mujoco
    import mujoco.rollout

    model = mujoco.MjModel.from_xml_string(MUJOCO_MODEL)
    joints = dpend.control.to_convention(starts, relative_elbow=True)
    initial, controls = np.insert(joints, 0, 0, axis=1), torques[..., None]
    work = partial(mujoco.rollout.rollout, model, mujoco.MjData(model), initial, controls)
    return work, dpend.control.from_convention(work()[0][..., 1:], relative_elbow=True)


def row(
    work: str, name: str, peer: Any, ours: Callable[[Any], Any], exact: Any, **model: float
) -> tuple[float, list[str]]:
    """dpend gets the loosest tolerance at which it is at least as accurate as the peer."""
    run_peer, theirs = peer
    allowed = np.abs(theirs - exact).max()
    for tolerance in TOLERANCES:
        run = partial(ours, dpend.System(tol=tolerance, **model))
        if (error := np.abs(run() - exact).max()) <= allowed:
            break
    else:
        raise RuntimeError(f"dpend does not reach the error of {name}")
    repeats = [min(int(0.2 / least_time(each, 1)) + 1, 1000) for each in (run_peer, run)]
    rounds = [
        [least_time(*each) for each in zip((run_peer, run), repeats, strict=True)] for _ in range(5)
    ]
    slow, fast = np.min(rounds, axis=0)
    cells = f"{duration_text(slow)}, {allowed:.0e}", f"{duration_text(fast)}, {error:.0e}"
    return slow, [work, name, *cells, f"{tolerance:.0e}", ratio_text(slow, fast)]


def compare(xla_flags: str) -> list[tuple[float, list[str]]]:
    os.environ["XLA_FLAGS"] = xla_flags
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # Before JAX starts its threads.
    import jax

    jax.config.update("jax_enable_x64", True)
    knots, starts, torques = task(MEMBERS, INTERVALS)
    one = knots, starts[0], {"torque2": torques[0]}

    def rollouts(system: dpend.System) -> Any:
        return ensemble.rollout(system, knots, starts, {"torque2": torques}, workers=1)[:, 1:]

    def gradient(system: dpend.System) -> Any:
        return ensemble.gradient(system, *one, by_states=lambda x: 2 * (x - GOAL)).inputs["torque2"]

    many = partial(jitted, jax_rollout, starts, torques)
    single = partial(jitted, jax_gradient, starts[0], torques[0])
    exact, dry = many(steps=FINE)[1], {"dry1": DRY, "dry2": DRY}
    sticking = rollouts(dpend.System(**dry))
    smoothed = many(dry=DRY, dtype=np.float32)
    return [
        row("rollouts", "JAX, RK4, float32", many(dtype=np.float32), rollouts, exact),
        row("rollouts", "MuJoCo's `rollout`, RK4", in_mujoco(starts, torques), rollouts, exact),
        row("with dry friction", "JAX, smoothed, float32", smoothed, rollouts, sticking, **dry),
        row("one gradient", "`jax.grad`, float64", single(), gradient, single(steps=FINE)[1]),
    ]


def against_jax_and_mujoco() -> str:
    """Each row is from the run in which the peer was faster."""
    with FRESH_PROCESS.Pool(1, maxtasksperchild=1) as pool:
        runs = pool.map(compare, XLA_RUNTIMES, chunksize=1)
    rows = [min(versions)[1] for versions in zip(*runs, strict=True)]
    header = ["work", "peer", "its time, error", "dpend's time, error", "`tol`", "speed-up"]
    return f"{table(header, rows)}\n\nJAX {version('jax')}."


def small_calls() -> str:
    system, (knots, starts, torques) = dpend.System(), task(1, 1)
    start, inputs = starts[0], {"torque2": torques[0]}

    def frame() -> dpend.State:
        system.torque2 = 0.3
        system.advance_by(PERIOD)
        return system.state

    calls: dict[str, Callable[[], object]] = {
        "`np.clip` of four numbers": lambda: np.clip(start, -1, 1),
        "a rollout of one member and one interval": lambda: ensemble.rollout(
            system, knots, start, inputs
        ),
        "setting a torque, advancing, and reading the state": frame,
    }
    watches = [Stopwatch(partial(timeit, call, number=1000)) for call in calls.values()]
    times = in_turn(watches, 30)
    rows = [
        [name, duration_text(each / 1000), f"**{each / times[0]:.1f}**"]
        for name, each in zip(calls, times, strict=True)
    ]
    return table(["from Python", "time", "in calls of `np.clip`"], rows)


def memory(field: str) -> int:
    """Bytes. VmRSS is resident now, and VmHWM its peak."""
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def time_and_memory(call: str, members: int, intervals: int) -> list[str]:
    knots, starts, torques = task(members, intervals)
    arguments = dpend.System(tol=1e-6), knots, starts, {"torque2": torques}
    before = memory("VmRSS")
    seconds = least_time(partial(getattr(ensemble, call), *arguments, workers=1), 10)
    grown = memory("VmHWM") - before
    each = [duration_text(seconds / members / intervals), f"{grown / members / intervals:.0f} B"]
    return [f"`{call}`", f"{members:,}", f"{intervals}", duration_text(seconds), *each]


def growth() -> str:
    sizes = (MEMBERS, INTERVALS), (10 * MEMBERS, INTERVALS), (MEMBERS, 10 * INTERVALS)
    jobs = [(call, *size) for call in ("rollout", "linearise") for size in sizes]
    with FRESH_PROCESS.Pool(1, maxtasksperchild=1) as pool:
        rows = pool.starmap(time_and_memory, jobs, chunksize=1)
    return table(["call", "members", "inputs", "time", "time an input", "memory an input"], rows)
