"""The declarations of the public headers, as Clang's parser sees them."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from project import run


@dataclass
class PublicApi:
    """Names, with their C types where they have one."""

    constants: list[str] = field(default_factory=list)
    functions: dict[str, str] = field(default_factory=dict)
    typedefs: dict[str, str] = field(default_factory=dict)
    structs: dict[str, dict[str, str]] = field(default_factory=dict)
    variables: list[str] = field(default_factory=list)


def clang(include: Path, source: str, *flags: str) -> str:
    """Runs Clang on `source` after the public headers. It needs no C library for the target."""
    command = ("clang", "-std=c11", "-ffreestanding", "-nostdlibinc", f"-I{include}", *flags)
    return run(*command, "-xc", "-", stdin=f"#include <dpend/dpend.h>\n{source}")


def read_api(include: Path) -> PublicApi:
    tree = json.loads(clang(include, "", "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    api = PublicApi()
    for node in tree["inner"]:
        kind, name, members = node["kind"], node.get("name", ""), node.get("inner", [])
        if kind == "EnumDecl":
            api.constants += [m["name"] for m in members if m["kind"] == "EnumConstantDecl"]
        elif kind == "FunctionDecl":
            api.functions[name] = node["type"]["qualType"]
        elif kind == "VarDecl":
            api.variables.append(name)
        elif kind == "TypedefDecl" and name.startswith("dp_"):
            api.typedefs[name] = node["type"]["qualType"]
        elif kind == "RecordDecl" and name.startswith("dp_") and node.get("completeDefinition"):
            fields = (m for m in members if m["kind"] == "FieldDecl")
            api.structs[name] = {m["name"]: m["type"]["qualType"] for m in fields}
    return api


def evaluate(include: Path, target: str, expressions: list[str]) -> list[int]:
    """The values of constant expressions on any target, without running code."""
    source = "".join(f"const long long value{i} = {e};\n" for i, e in enumerate(expressions))
    code = clang(include, source, f"--target={target}", "-S", "-emit-llvm", "-o", "-")
    values = dict(re.findall(r"^@value(\d+) = .*? i64 (-?\d+)", code, re.MULTILINE))
    return [int(values[str(i)]) for i in range(len(expressions))]
