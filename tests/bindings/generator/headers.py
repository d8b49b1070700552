"""The public headers with all that a binding needs: names, types, values and comments."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from project import ROOT
from public_api import clang, evaluate, read_api

INCLUDE = ROOT / "include"
NOTICE = "Generated from include/dpend by tests/bindings/generate. Edit the headers instead."

# C's enums have no names. By first member: the name in the bindings, and the prefix to drop.
# The members of any other enum become plain constants.
ENUM_NAMES = {
    "DP_OK": ("status", "DP_"),
    "DP_L1": ("parameter", "DP_"),
    "DP_OPTION_TOLERANCE": ("option", "DP_OPTION_"),
    "DP_SHAPE_POINT_MASSES": ("shape", "DP_SHAPE_"),
    "DP_LAGRANGIAN": ("formulation", "DP_"),
    "DP_UNDECIDED": ("verdict", "DP_"),
    "DP_FALLING": ("direction", "DP_"),
    "DP_CONTINUE": ("event_action", "DP_"),
    "DP_IMPACT": ("contact_kind", "DP_"),
    "DP_COUNT_STEPS": ("counter", "DP_COUNT_"),
    "DP_CONTROL_FIXED_STEP": ("step_control", "DP_CONTROL_"),
    "DP_VARIABLES_SELECTED": ("step_variable", "DP_VARIABLES_"),
    "DP_DOWN_DOWN": ("equilibrium", "DP_"),
    "DP_RELATIVE_ELBOW": ("convention", "DP_"),
}

Node = dict[str, Any]


@dataclass
class Variable:
    """A field or an argument. `base` is its type without const, stars and array sizes."""

    name: str
    base: str
    stars: int
    shape: list[int]
    comment: str = ""

    @property
    def is_pointer(self) -> bool:
        return self.stars > 0 or self.base.endswith("_fn")


@dataclass
class Function:
    name: str
    result: Variable
    arguments: list[Variable]


@dataclass
class Struct:
    name: str
    fields: list[Variable]
    comment: str


@dataclass
class Constant:
    name: str
    value: int
    comment: str


@dataclass
class Enum:
    name: str
    members: list[Constant]
    comment: str


@dataclass
class Headers:
    enums: list[Enum]
    constants: list[Constant]
    structs: list[Struct]
    handles: list[str]
    callbacks: list[Function]
    functions: list[Function]


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.removeprefix("dp_").split("_"))


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def comment_of(node: Node) -> str:
    def text(part: Node) -> str:
        return " ".join([part.get("text", ""), *map(text, part.get("inner", []))])

    return " ".join(" ".join(map(text, children(node, "FullComment"))).split())


def variable(name: str, c_type: str, comment: str = "") -> Variable:
    if "(*)" in c_type:
        return Variable(name, "void", 1, [], comment)
    base = re.findall(r"\w+", re.sub(r"\b(const|struct)\b", "", c_type))[0]
    shape = [int(size) for size in re.findall(r"\[(\d+)\]", c_type)]
    return Variable(name, base, c_type.count("*"), shape, comment)


def variables(node: Node, kind: str) -> list[Variable]:
    return [variable(v["name"], v["type"]["qualType"], comment_of(v)) for v in children(node, kind)]


def callback(name: str, c_type: str) -> Function:
    result, _, arguments = c_type.partition("(*)")
    listed = [variable(f"a{n}", each) for n, each in enumerate(arguments.split(","))]
    return Function(name, variable("", result), listed)


def read_headers() -> Headers:
    api = read_api(INCLUDE)
    values = dict(zip(api.constants, evaluate(INCLUDE, "wasm32", api.constants)))
    tree = json.loads(clang(INCLUDE, "", "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    headers = Headers(
        enums=[],
        constants=[],
        structs=[],
        handles=[n for n, t in api.typedefs.items() if t == f"struct {n}" and n not in api.structs],
        callbacks=[callback(n, t) for n, t in api.typedefs.items() if "(*)" in t],
        functions=[
            Function(f["name"], variable("", result), variables(f, "ParmVarDecl"))
            for f in children(tree, "FunctionDecl")
            for result in [f["type"]["qualType"].partition("(")[0]]
        ],
    )
    for node in children(tree, "RecordDecl"):
        if node.get("name") in api.structs and node.get("completeDefinition"):
            fields = variables(node, "FieldDecl")
            headers.structs.append(Struct(node["name"], fields, comment_of(node)))
    for node in children(tree, "EnumDecl"):
        members = children(node, "EnumConstantDecl")
        name, prefix = ENUM_NAMES.get(members[0]["name"], ("", "DP_"))
        constants = [
            Constant(m["name"].removeprefix(prefix), values[m["name"]], comment_of(m))
            for m in members
        ]
        if name:
            headers.enums.append(Enum(name, constants, comment_of(node)))
        else:
            headers.constants += constants
    return headers
