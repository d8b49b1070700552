"""Runs the benchmarks, prints them, and with --write puts them into docs/performance.md."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

import heyoka
import scipy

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
        f"{System().instruction_set()}. Peers: heyoka.py {heyoka.__version__} and "
        f"SciPy {scipy.__version__}."
    )


SECTIONS: dict[str, Callable[[], str]] = {
    "machine": machine,
    "heyoka": trajectories.against_heyoka,
    "solvers": trajectories.against_general_solvers,
    "frames": frames.against_rk4_loops,
    "tasks": tasks.whole_tasks,
    "growth": scaling.growth,
    "threads": scaling.threads,
    "peak": scaling.share_of_peak,
}


def write_section(name: str, text: str) -> None:
    page = DOCS / "performance.md"
    before, opening, rest = page.read_text().partition(f"<!-- {name} -->")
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
        text = SECTIONS[name]()
        print(text, end="\n\n", flush=True)
        if arguments.write:
            write_section(name, text)


if __name__ == "__main__":
    main()
