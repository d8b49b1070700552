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

import chaos
import contact
import control
import crowds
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
    "formulas": formulas.against_heyoka,
    "first-result": formulas.time_to_first_result,
    "contact": contact.against_plain_ensemble,
    "mujoco": contact.against_mujoco,
    "map": chaos.lyapunov_map,
    "bifurcation": chaos.bifurcation_diagram,
    "tasks": tasks.whole_tasks,
    "control": control.against_jax_and_mujoco,
    "control-growth": control.growth,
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
        if arguments.write:
            write_section(name, text)


if __name__ == "__main__":
    main()
