"""The one description of the public API, read from the headers by Clang's parser.

The reference page, the ABI guards, and the low-level layers of Julia, JavaScript and C# all follow
from it. A function's comment ends with the lengths of its arrays, which become length checks:

    Lengths: times[time_count], samples[members.count * time_count].
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from project import run

Node = dict[str, Any]


@dataclass
class Variable:
    """A field, an argument or a result."""

    name: str
    c_type: str
    comment: str = ""
    code: str = ""
    """As the header spells it."""

    @property
    def base(self) -> str:
        """Its type without const, stars and array sizes."""
        if "(*)" in self.c_type:
            return "void"
        return str(re.findall(r"\w+", re.sub(r"\b(const|struct)\b", "", self.c_type))[0])

    @property
    def stars(self) -> int:
        return 1 if "(*)" in self.c_type else self.c_type.count("*")

    @property
    def shape(self) -> list[int]:
        return [int(size) for size in re.findall(r"\[(\d+)\]", self.c_type)]

    @property
    def is_pointer(self) -> bool:
        return self.stars > 0 or self.base.endswith("_fn")


@dataclass
class Declaration:
    kind: str
    """One of function, callback, struct, handle, alias, enum and variable."""
    name: str
    """An enum has none."""
    c_type: str
    header: str
    comment: str
    code: str
    members: list[Variable]
    """The arguments, fields or constants."""

    @property
    def result(self) -> Variable:
        return Variable("", self.c_type.partition("(")[0])

    @property
    def lengths(self) -> dict[str, str]:
        """The number of items in each array, as an expression of the other arguments."""
        return dict(
            re.findall(r"(\w+)\[(.*?)\]", " ".join(self.comment.partition("Lengths:")[2].split()))
        )


@dataclass
class PublicApi:
    """The declarations, each after those that it needs, and the opening comment of each header."""

    declarations: list[Declaration] = field(default_factory=list)
    topics: dict[str, str] = field(default_factory=dict)

    def of_kind(self, *kinds: str) -> list[Declaration]:
        return [each for each in self.declarations if each.kind in kinds]

    @property
    def constants(self) -> list[str]:
        return [member.name for enum in self.of_kind("enum") for member in enum.members]

    @property
    def functions(self) -> dict[str, str]:
        return {each.name: each.c_type for each in self.of_kind("function")}

    @property
    def typedefs(self) -> dict[str, str]:
        kinds = "callback", "struct", "handle", "alias"
        return {each.name: each.c_type for each in self.of_kind(*kinds)}

    @property
    def structs(self) -> dict[str, dict[str, str]]:
        return {s.name: {f.name: f.c_type for f in s.members} for s in self.of_kind("struct")}

    @property
    def variables(self) -> list[str]:
        return [each.name for each in self.of_kind("variable")]


def _run_clang(source: str, *flags: str) -> str:
    """It needs no C library for the target."""
    return run(
        "clang", "-std=c11", "-ffreestanding", "-nostdlibinc", *flags, "-xc", "-", stdin=source
    )


def clang(include: Path, source: str, *flags: str) -> str:
    """Runs Clang on `source` after the public headers."""
    return _run_clang(f"#include <dpend/dpend.h>\n{source}", f"-I{include}", *flags)


def evaluate(include: Path, target: str, expressions: list[str]) -> list[int]:
    """The values of constant expressions on any target, without running code."""
    source = "".join(f"const long long value{i} = {e};\n" for i, e in enumerate(expressions))
    code = clang(include, source, f"--target={target}", "-S", "-emit-llvm", "-o", "-")
    values = dict(re.findall(r"^@value(\d+) = .*? i64 (-?\d+)", code, re.MULTILINE))
    return [int(values[str(i)]) for i in range(len(expressions))]


def _add_with_includes(header: Path, texts: dict[str, str]) -> None:
    own_include = re.compile(r'^#include "(.+)"', re.MULTILINE)
    if header.name not in texts:
        text = header.read_text(encoding="ascii")
        for name in own_include.findall(text):
            _add_with_includes(header.parent / name, texts)
        texts[header.name] = own_include.sub("", text)


def _uncomment(comment: str) -> str:
    return re.sub(r"^ *\*(?: |$)", "", comment, flags=re.MULTILINE).strip()


class _Source:
    """The headers as one text, into which all of Clang's offsets point."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts, self.text = texts, "".join(texts.values())

    def span(self, node: Node) -> tuple[int, int]:
        first, last = (node["range"][end] for end in ("begin", "end"))
        first, last = first.get("expansionLoc", first), last.get("expansionLoc", last)
        return first["offset"], last["offset"] + last["tokLen"]

    def code(self, node: Node) -> str:
        return self.text[slice(*self.span(node))]

    def header(self, node: Node) -> str:
        offset = self.span(node)[0]
        for name, text in self.texts.items():
            if (offset := offset - len(text)) < 0:
                return name
        raise ValueError(f"{node} lies outside the headers")

    def comment(self, node: Node) -> str:
        start, end = self.span(node)
        before = self.text[:start].rpartition("/**")[2]
        found = re.match(r"[,;]? */\*\*<(.*?)\*/", self.text[end:], re.DOTALL) or re.fullmatch(
            r"(?!<)((?:(?!\*/).)*)\*/\s*", before, re.DOTALL
        )
        return _uncomment(found[1]) if found else ""

    def members(self, node: Node) -> list[Variable]:
        return [
            Variable(each["name"], each["type"]["qualType"], self.comment(each), self.code(each))
            for each in node.get("inner", [])
            if each["kind"] in ("ParmVarDecl", "FieldDecl", "EnumConstantDecl")
        ]


def _declarations(source: _Source, tree: Node) -> Iterator[Declaration]:
    kinds = {"FunctionDecl": "function", "VarDecl": "variable", "EnumDecl": "enum"}
    fields: dict[str, list[Variable]] = {}
    for node in tree["inner"]:
        name, c_type = node.get("name", ""), node.get("type", {}).get("qualType", "")
        kind, is_ours = kinds.get(node["kind"]), name.startswith("dp_")
        members = source.members(node) if kind or is_ours else []
        if node["kind"] == "RecordDecl" and node.get("completeDefinition"):
            fields[name] = members
        elif node["kind"] == "TypedefDecl" and is_ours:
            if "(*)" in c_type:
                arguments = c_type.partition("(*)")[2].strip("()").split(",")
                kind, members = "callback", [Variable(f"a{n}", a) for n, a in enumerate(arguments)]
            elif name in fields:
                kind, members = "struct", fields[name]
            else:
                kind = "handle" if c_type == f"struct {name}" else "alias"
        if kind:
            where = source.header(node), source.comment(node), source.code(node)
            yield Declaration(kind, name, c_type, *where, members)


def read_api(include: Path) -> PublicApi:
    texts: dict[str, str] = {}
    _add_with_includes(include / "dpend" / "dpend.h", texts)
    source = _Source(texts)
    tree = json.loads(_run_clang(source.text, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    topics = {
        name: _uncomment(text.partition("*/")[0].removeprefix("/*")) for name, text in texts.items()
    }
    return PublicApi(list(_declarations(source, tree)), topics)
