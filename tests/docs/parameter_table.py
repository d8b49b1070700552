"""Writes the table of parameters in docs/physics.md from the library's own."""

from __future__ import annotations

import ctypes
import itertools
import re
import tempfile
from pathlib import Path

from project import ROOT, build_library

PAGE = ROOT / "docs" / "physics.md"
MARKED = re.compile(r"(?s)(<!-- parameters.*?-->\n).*?(<!-- end -->)")


class ParameterInfo(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_double) for name in ("initial", "lowest", "highest")),
        *((name, ctypes.c_char_p) for name in ("name", "unit", "help", "group")),
    )


def number(value: float) -> str:
    return f"{value:g}".replace("e+", "e").replace("inf", "∞")


def row(info: ParameterInfo) -> str:
    name, unit, meaning = (text.decode() for text in (info.name, info.unit, info.help))
    lowest, highest = number(info.lowest), number(info.highest)
    span = f"±{highest}" if info.lowest == -info.highest else f"{lowest}…{highest}"
    return f"| `{name}` | {meaning} | {unit} | {number(info.initial)} | {span} |\n"


def render(libraries: Path) -> str:
    describe = ctypes.CDLL(str(libraries / "libdpend.so")).dp_describe_parameter
    table = "| name | meaning | unit | default | range |\n|---|---|---|---|---|\n"
    for parameter in itertools.count():
        info = ParameterInfo()
        if describe(parameter, ctypes.byref(info)) != 0:
            break
        table += row(info)
    page = PAGE.read_text(encoding="utf-8")
    return MARKED.sub(lambda marks: f"{marks[1]}\n{table}\n{marks[2]}", page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        built = build_library(Path(folder), "-Dc_args=-fno-inline")
        PAGE.write_text(render(built), encoding="utf-8")
