"""Writes or checks the generated layers. See tests/bindings/generate."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

import csharp
import javascript
import julia
from names import INCLUDE
from project import ROOT
from public_api import read_api

LAYERS = {
    "js": (ROOT / "lib/bindings/js/src/abi.ts", javascript.render),
    "julia": (ROOT / "lib/bindings/julia/src/LibDPend.jl", julia.render),
    "csharp": (ROOT / "lib/bindings/csharp/Runtime/Native.g.cs", csharp.render),
}

# The functions that a package has no reason to call.
NOT_WRAPPED = {
    "dp_parameter_name",  # dp_describe_parameter gives the name too.
    "dp_option_name",  # Options and verdicts are generated enums.
    "dp_verdict_name",
    "dp_get_message",  # The failure record holds the message.
    "dp_lyapunov_get_message",
    "dp_set_reporter",
    "dp_backpropagate",  # A call on rows does the work of each of these.
    "dp_derivative_of",
}


def names_in(*files: Path) -> set[str]:
    code = "\n".join(file.read_text() for file in files)
    return set(re.findall(r"\bdp_\w+", re.sub(r"//.*|/\*[\s\S]*?\*/", "", code)))


def problems(layer: Path, expected: str) -> list[str]:
    functions = set(read_api(INCLUDE).functions)
    package = [file for file in layer.parent.glob(f"*{layer.suffix}") if file != layer]
    # The C# layer itself frees handles.
    called = names_in(*package) | set(re.findall(r"Native\.(dp_\w+)", expected))
    if layer.suffix == ".jl":  # Its own tests say what it wraps.
        called = functions
    return [
        *([] if layer.read_text() == expected else ["stale: run tests/bindings/generate"]),
        *(f"{name} is not declared" for name in sorted(functions - names_in(layer))),
        *(f"{name} is not wrapped" for name in sorted(functions - called - NOT_WRAPPED)),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/bindings/generate")
    parser.add_argument("--check", choices=LAYERS)
    checked = parser.parse_args().check
    api = read_api(INCLUDE)
    if checked is None:
        for layer, render in LAYERS.values():
            layer.write_text(render(api))
        return 0
    layer, render = LAYERS[checked]
    found = problems(layer, render(api))
    for problem in found:
        print(f"{layer.relative_to(ROOT)}: {problem}")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
