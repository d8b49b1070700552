"""Runs the studies, and puts what each finds between its markers in docs/validation.md."""

import argparse
import sys

import convergence
import energy
import horizon
import peer
import references
import rig
from report import ROOT

STUDIES = {
    "trajectories": references.trajectories,
    "events": references.events,
    "orders": convergence.orders,
    "work": convergence.work,
    "horizon": horizon.true_errors,
    "long-run": energy.long_run,
    "methods": energy.methods,
    "formulations": references.formulations,
    "mujoco": peer.compare,
    "rig": rig.swings,
}


def write_section(name: str, text: str) -> None:
    page = ROOT / "docs" / "validation.md"
    opening, closing = f"<!-- measured: {name} -->\n", "<!-- end -->"
    before, rest = page.read_text(encoding="utf-8").split(opening)
    after = rest[rest.index(closing) :]
    page.write_text(f"{before}{opening}\n{text}\n\n{after}", encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/validation/run", description=__doc__)
    parser.add_argument("study", nargs="*", help=f"any of {', '.join(STUDIES)}; by default, all")
    names = parser.parse_args().study or list(STUDIES)
    for name in names:
        if name not in STUDIES:
            parser.error(f"there is no study {name!r}; choose from {', '.join(STUDIES)}")

    outcomes = []
    for name in names:
        print(f"== {name}", flush=True)
        findings = STUDIES[name]()
        if findings is None:
            print("skipped, and left as it is on the page: set DPEND_RIG to the folder of swings")
            continue
        write_section(name, findings.text)
        for claim, holds in findings.claims.items():
            print(f"{'ok' if holds else 'FAILED'}: {claim}")
            outcomes.append(bool(holds))
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
