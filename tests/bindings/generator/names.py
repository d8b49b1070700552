"""What the generated layers call things."""

from __future__ import annotations

import re
from dataclasses import dataclass

from project import ROOT
from public_api import Declaration, PublicApi, evaluate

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


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.removeprefix("dp_").split("_"))


def constant_values(api: PublicApi) -> dict[str, int]:
    return dict(zip(api.constants, evaluate(INCLUDE, "wasm32", api.constants)))


def named_constants(api: PublicApi) -> tuple[list[Enum], list[Constant]]:
    """The enums that have a name in the bindings, and the members of the others."""
    values, enums, plain = constant_values(api), [], []
    for enum in api.of_kind("enum"):
        name, prefix = ENUM_NAMES.get(enum.members[0].name, ("", "DP_"))
        members = [
            Constant(each.name.removeprefix(prefix), values[each.name], each.comment)
            for each in enum.members
        ]
        if name:
            enums.append(Enum(name, members, enum.comment))
        else:
            plain += members
    return enums, plain


def has_rows(function: Declaration, array: str) -> bool:
    """Whether each dp_state of this array stands for a row of the members' width."""
    kinds = {each.name: each.base for each in function.members}
    return kinds[array] == "dp_state" and "dp_members" in kinds.values()


def lengths_of(function: Declaration) -> tuple[list[str], dict[str, str]]:
    """The counts that its arrays' lengths depend on, and those lengths, in plain identifiers.

    Rows count in doubles. Their width is the last count.
    """
    lengths = {
        name: length.replace(".", "_") + " * members_width" * has_rows(function, name)
        for name, length in function.lengths.items()
    }
    counts = dict.fromkeys(re.findall(r"[a-z_]+", " ".join(lengths.values())))
    return sorted(counts, key="members_width".__eq__), lengths
