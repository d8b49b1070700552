"""Records additions to the API in lib/dpend.map and the baseline. It refuses to record a break."""

from __future__ import annotations

import argparse
import re
import shutil
import tempfile
from pathlib import Path

import guards
from project import ROOT
from public_api import evaluate, read_api

INCLUDE = ROOT / "include"
SCRIPT = ROOT / "lib" / "dpend.map"
# Fields may be appended to these: they start with their size, or only the library makes them.
GROWING_STRUCTS = ("dp_attempt", "dp_integrator", "dp_members", "dp_schedule")
RELEASED_MINOR = 2  # Its symbol version takes no more functions.


def lost_facts(manifest: list[str]) -> list[str]:
    """Every old field keeps its own lines, so a growing struct's size can only have grown."""
    free = tuple(f"sizeof({struct})" for struct in GROWING_STRUCTS)
    return [f for f in guards.recorded_manifest() if f not in manifest and not f.startswith(free)]


def extend_script(script: str) -> str:
    """Puts the functions that `script` lacks in the version node of the current release."""
    major, minor = evaluate(INCLUDE, guards.TARGETS_64[0], ["DP_VERSION_MAJOR", "DP_VERSION_MINOR"])
    node = f"DPEND_{major}.{minor}"
    added = sorted(set(read_api(INCLUDE).functions) - guards.script_symbols(script))
    if not added:
        return script
    listed = "".join(f"    {name};\n" for name in added)
    opening = f"{node} {{\nglobal:\n"
    nodes = re.findall(r"^(DPEND_\S+) \{", script, re.MULTILINE)
    if not nodes:
        return f"{opening}{listed}local:\n    *;\n}};\n"
    if minor <= RELEASED_MINOR:
        raise SystemExit(f"{', '.join(added)}: new functions need a new minor version")
    if node in nodes:
        return script.replace(opening, opening + listed)
    return f"{script}\n{opening}{listed}}} {nodes[-1]};\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/abi/record", description=__doc__)
    parser.add_argument(
        "--new-major",
        action="store_true",
        help="forget the old ABI, and freeze the headers anew; for an unreleased major version",
    )
    new_major = parser.parse_args().new_major

    manifest = guards.describe_headers(INCLUDE)
    if not new_major and (lost := lost_facts(manifest)):
        raise SystemExit("\n  ".join(["this would break the ABI; these no longer hold:", *lost]))
    SCRIPT.write_text(extend_script("" if new_major else SCRIPT.read_text()))
    with tempfile.TemporaryDirectory() as folder:
        guards.BASELINE.write_text(guards.describe_binary(guards.build_tree(ROOT, Path(folder))))
    guards.MANIFEST.write_text("\n".join(manifest) + "\n")
    if new_major:
        shutil.rmtree(guards.FROZEN / "dpend", ignore_errors=True)
        shutil.copytree(INCLUDE / "dpend", guards.FROZEN / "dpend")


if __name__ == "__main__":
    main()
