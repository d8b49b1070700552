"""Writes docs/api.md from the comments of the public headers."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from project import ROOT
from public_api import Declaration, read_api

PAGE = ROOT / "docs" / "api.md"
READ_FIRST = ("system", "stepping", "model", "observables", "forces", "events", "base")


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
    rows = [
        "| constant | meaning |" if declaration.kind == "enum" else "| field | meaning |",
        "|---|---|",
    ]
    for member in declaration.members:
        meaning = " ".join(prose(member.comment, linked).split()).replace("|", "\\|")
        rows.append(f"| `{' '.join(member.code.split())}` | {meaning} |")
    return "\n".join(rows)


def listing(declaration: Declaration) -> str:
    code = " ".join(declaration.code.removeprefix("DP_API ").split()) + ";"
    glued = re.sub(r"(?<!,) ", "\0", code)
    lines = textwrap.wrap(glued, 96, subsequent_indent="    ", break_long_words=False)
    return "```c\n" + "\n".join(lines).replace("\0", " ") + "\n```"


def paragraphs(declaration: Declaration, linked: set[str]) -> Iterator[str]:
    if declaration.kind == "enum":
        names = [member.name for member in declaration.members]
        yield f"### {names[0]}" + (" ..." if names[1:] else "")
    else:
        yield f"### {declaration.name}"
    has_table = declaration.kind in ("enum", "struct")
    if not has_table:
        yield listing(declaration)
    is_parameters = declaration.kind == "enum" and declaration.members[0].name == "DP_L1"
    if is_parameters:
        yield "[The table of parameters](physics.md#parameters) describes each."
    else:
        yield prose(declaration.comment.partition("Lengths:")[0].strip(), linked)
    if lengths := [f"`{name}[{length}]`" for name, length in declaration.lengths.items()]:
        yield f"Lengths: {', '.join(lengths)}."
    if has_table and not is_parameters and any(member.comment for member in declaration.members):
        yield member_table(declaration, linked)
    elif has_table:
        yield ", ".join(f"`{member.code}`" for member in declaration.members)


def render() -> str:
    api = read_api(ROOT / "include")
    first = [f"{name}.h" for name in READ_FIRST]
    headers = first + sorted(set(api.topics) - {*first, "dpend.h"})
    linked = {each.name for each in api.declarations} - {""}

    contents = ", ".join(f"[{header}](#{header.replace('.', '')})" for header in headers)
    parts = [
        "<!-- Generated from include/dpend by tests/docs/record. Edit the headers instead. -->",
        "# C API reference",
        "`#include <dpend/dpend.h>` declares everything on this page, for C and C++.",
        f"It includes {contents}.",
        prose(api.topics["dpend.h"].partition("\n\n")[2], linked),
    ]
    for header in headers:
        parts += [f"## {header}", prose(api.topics[header], linked)]
        for declaration in api.declarations:
            if declaration.header == header:
                parts += paragraphs(declaration, linked)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
