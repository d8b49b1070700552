"""Runs the benchmarks, prints them, and with --write puts them into docs/performance.md."""

import argparse
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import heyoka
import mujoco
import scipy

import carts
import chaos
import contact
import control
import crowds
import exact
import fitting
import formulas
import frames
import scaling
import tasks
import trajectories
from native import System

DOCS = Path(__file__).resolve().parents[2] / "docs"


def machine() -> str:
    cpu = dict(re.findall(r"(model name|cpu family)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    return (
        f"CPU: {cpu.get('model name')} (family {cpu.get('cpu family')}) with "
        f"{System().instruction_set()}. Peers: heyoka.py {heyoka.__version__}, "
        f"MuJoCo {mujoco.__version__} and SciPy {scipy.__version__}."
    )


SECTIONS: dict[str, Callable[[], str]] = {
    "machine": machine,
    "instruction-sets": trajectories.by_instruction_set,
    "solvers": trajectories.against_general_solvers,
    "frames": frames.against_rk4_loops,
    "crowds": crowds.against_handles,
    "plain-crowd": crowds.against_rk4_loop,
    "flails": crowds.against_box2d,
    "formulas": formulas.against_heyoka,
    "release": formulas.against_release,
    "first-result": formulas.time_to_first_result,
    "contact": contact.against_plain_ensemble,
    "mujoco": contact.against_mujoco,
    "cart": carts.against_heyoka,
    "poles": carts.against_mujoco,
    "map": chaos.lyapunov_map,
    "bifurcation": chaos.bifurcation_diagram,
    "exact": exact.against_heyoka,
    "tasks": tasks.whole_tasks,
    "control": control.against_jax_and_mujoco,
    "small-calls": control.small_calls,
    "control-growth": control.growth,
    "fit": fitting.growth,
    "growth": scaling.growth,
    "threads": scaling.threads,
    "peak": scaling.share_of_peak,
}


def write_section(name: str, text: str) -> None:
    page = DOCS / "performance.md"
    before, opening, rest = page.read_text().partition(f"<!-- {name} -->")
    if not opening:
        raise SystemExit(f"{page} has no <!-- {name} --> to write after")
    _, closing, after = rest.partition("<!-- end -->")
    page.write_text(f"{before}{opening}\n{text}\n{closing}{after}")
    if name == "solvers":
        trajectories.draw_work_precision(DOCS / "images" / "work-precision.png")


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.only:
        start = time.perf_counter()
        text = SECTIONS[name]()
        print(f"<!-- {name} -->\n{text}\n<!-- end -->\n", flush=True)
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
        if arguments.write and name != "release":
            write_section(name, text)


if __name__ == "__main__":
    main()
