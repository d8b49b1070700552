"""Writes docs/api.md from the comments of the public headers."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from project import ROOT

HEADERS = ROOT / "include" / "dpend"
PAGE = ROOT / "docs" / "api.md"
READ_FIRST = ("system", "stepping", "model", "observables", "forces", "events", "base")

COMMENT = r"(?:(?!\*/).)*"
DECLARATION = re.compile(
    rf"^/\*\*(?P<comment>{COMMENT})\*/\n"
    rf"(?P<code>[^;{{]*(?:\{{(?P<body>(?:/\*{COMMENT}\*/|[^}}])*)\}}[^;]*)?;)",
    re.MULTILINE | re.DOTALL,
)
MEMBER = re.compile(
    rf"\s*(?:/\*\* (?P<before>{COMMENT})\*/\s*)?(?P<code>[^,;/]*[^,;/\s])[,;]?\s*"
    rf"(?:/\*\*<(?P<after>{COMMENT})\*/)?",
    re.DOTALL,
)


@dataclass
class Declaration:
    comment: str
    code: str
    members: list[tuple[str, str]]
    """The code and comment of each field or constant."""

    @property
    def is_enum(self) -> bool:
        return self.code.startswith("enum")

    @property
    def name(self) -> str:
        """Of a function or type. A group of constants has none."""
        names = re.findall(r"\b(dp_\w+)\)?[(;]", self.code)
        return "" if self.is_enum else names[-1 if self.members else 0]


def uncomment(comment: str) -> str:
    return re.sub(r"^ *\*(?: |$)", "", comment, flags=re.MULTILINE).strip()


def read_declarations(header: Path) -> list[Declaration]:
    return [
        Declaration(
            uncomment(found["comment"]),
            found["code"],
            [
                (member["code"], uncomment(member["before"] or member["after"] or ""))
                for member in MEMBER.finditer(found["body"] or "")
            ],
        )
        for found in DECLARATION.finditer(header.read_text(encoding="utf-8"))
    ]


def opening_comment(header: Path) -> str:
    return uncomment(header.read_text(encoding="utf-8").partition("*/")[0].removeprefix("/*"))


def prose(comment: str, linked: set[str]) -> str:
    """Markdown for a comment: API names become code or links, and formulas stay as typed."""

    def mark_up(token: re.Match[str]) -> str:
        if token["name"] in linked:
            return f"[`{token[0]}`](#{token[0]})"
        if token["name"]:
            return f"`{token[0]}`"
        return token[0] if token["code"] else f"\\{token[0]}"

    tokens = r"(?P<code>`[^`]*`)|(?P<name>\b(?:dp|DP)_[\w*]+)|[*<\[]"
    return re.sub(tokens, mark_up, comment)


def member_table(declaration: Declaration, linked: set[str]) -> str:
    rows = ["| constant | meaning |" if declaration.is_enum else "| field | meaning |", "|---|---|"]
    for code, comment in declaration.members:
        meaning = " ".join(prose(comment, linked).split()).replace("|", "\\|")
        rows.append(f"| `{code}` | {meaning} |")
    return "\n".join(rows)


def listing(declaration: Declaration) -> str:
    code = " ".join(declaration.code.removeprefix("DP_API ").split())
    glued = re.sub(r"(?<!,) ", "\0", code)
    lines = textwrap.wrap(glued, 96, subsequent_indent="    ", break_long_words=False)
    return "```c\n" + "\n".join(lines).replace("\0", " ") + "\n```"


def paragraphs(declaration: Declaration, linked: set[str]) -> Iterator[str]:
    if declaration.is_enum:
        names = [code.split()[0] for code, _ in declaration.members]
        yield f"### {names[0]}" + (" ..." if names[1:] else "")
    else:
        yield f"### {declaration.name}"
    if not declaration.members:
        yield listing(declaration)
    yield prose(declaration.comment, linked)
    if any(comment for _, comment in declaration.members):
        yield member_table(declaration, linked)
    elif declaration.members:
        yield ", ".join(f"`{code}`" for code, _ in declaration.members)


def render() -> str:
    first = [HEADERS / f"{name}.h" for name in READ_FIRST]
    others = sorted(set(HEADERS.glob("*.h")) - {*first, HEADERS / "dpend.h"})
    topics = {header: read_declarations(header) for header in first + others}
    linked = {each.name for declarations in topics.values() for each in declarations} - {""}

    contents = ["| header | topic |", "|---|---|"]
    for header in topics:
        topic = re.split(r"\.\s", opening_comment(header) + " ")[0]
        contents.append(f"| [{header.name}](#{header.stem}h) | {' '.join(topic.split())} |")
    parts = [
        "<!-- Generated from include/dpend by tests/docs/record. Edit the headers instead. -->",
        "# C API reference",
        "`#include <dpend/dpend.h>` declares everything on this page, for C and C++.",
        "\n".join(contents),
        prose(opening_comment(HEADERS / "dpend.h").partition("\n\n")[2], linked),
    ]
    for header, declarations in topics.items():
        parts += [f"## {header.name}", prose(opening_comment(header), linked)]
        for declaration in declarations:
            parts += paragraphs(declaration, linked)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
