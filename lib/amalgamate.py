#!/usr/bin/env python3
"""Writes the whole library as one pair of files, dpend.c and dpend.h, to drop into any build."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Iterator
from pathlib import Path

LIB = Path(__file__).resolve().parent
ROOT = LIB.parent
PUBLIC = ROOT / "include"
LAYERS = (
    *("base", "math", "formula", "model", "surfaces", "taylor", "methods", "driver"),
    *("system", "snapshot", "ensemble", "analysis", "exact"),
)

INCLUDE = re.compile(r'^#include (?:"(.+)"|<(dpend/.+)>).*\n', re.MULTILINE)
MACRO = re.compile(r"^#define (\w+)", re.MULTILINE)
LAYOUT = re.compile(r"^#define LANE_LAYOUT (\w+)", re.MULTILINE)
LANE_NAME = re.compile(r"lane(_\w+)?|LANE_\w+")
COMMENT_OR_LITERAL = r"/\*.*?\*/|//[^\n]*|\"(?:\\.|[^\"\\])*\"|'(?:\\.|[^'\\])*'"
DIRECTIVE = re.compile(r"^#(?:.*\\\n)*.*", re.MULTILINE)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def resolve(include: re.Match[str], includer: Path) -> Path:
    name = include[1] or include[2]
    for folder in (includer.parent, LIB, PUBLIC):
        if (folder / name).is_file():
            return (folder / name).resolve()
    raise SystemExit(f"{includer}: cannot find the header {name}")


def is_template(header: Path) -> bool:
    """Whether a header's meaning depends on LANE_WIDTH: see math/lane.h."""
    return header.name == "lane.h" or header.name.endswith("_lanes.h")


def titled(path: Path, text: str) -> str:
    return f"\n/* ---- {path.relative_to(ROOT).as_posix()} ---- */\n{text}"


def add_suffix(code: str, suffix: str, applies: Callable[[str], object]) -> str:
    """Renames identifiers. A struct member is renamed too, wherever `code` declares or uses it."""

    def rename(token: re.Match[str]) -> str:
        return f"{token[1]}_{suffix}" if token[1] and applies(token[1]) else token[0]

    return re.sub(rf"{COMMENT_OR_LITERAL}|\b([A-Za-z_]\w*)", rename, code, flags=re.DOTALL)


def declared_names(code: str) -> Iterator[str]:
    """The functions, variables, types and enumerators that `code` declares at file scope."""
    code = DIRECTIVE.sub("", re.sub(COMMENT_OR_LITERAL, " ", code, flags=re.DOTALL))
    for enumerators in re.findall(r"^(?:typedef )?enum[\w ]*\{(.*?)\}", code, re.M | re.DOTALL):
        yield from re.findall(r"(?:^|,)\s*(\w+)", enumerators)
    yield from re.findall(
        r"^(?:static|DPI_INLINE|DPI_OUTLINE|DPI_RARE)\b[^=;(\[]*?(\w+)\s*[=;(\[]", code, re.M
    )
    yield from re.findall(r"^(?:typedef )?(?:struct|union|enum) (\w+) \{", code, re.M)
    yield from re.findall(r"^(?:typedef [^(\n]*|\} )\b(\w+)(?:\[.*\])?;$", code, re.M)
    yield from re.findall(r"^typedef [^(\n]*\(\*(\w+)\)", code, re.M)


class Amalgamation:
    """Text that holds each header once, ahead of the first file that includes it."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.headers: set[Path] = set()
        self.names: set[str] = set()

    def add_header(self, path: Path) -> None:
        if path not in self.headers:
            self.headers.add(path)
            text = self.resolve_includes(path, None)
            self.names.update(declared_names(text))
            self.parts.append(titled(path, text))

    def add_kernels(self, layout: str, paths: list[Path]) -> None:
        """The files of one layout call each other, so they share one copy of the templates."""
        templates: set[Path] = set()
        text = "".join(titled(path, self.resolve_includes(path, templates)) for path in paths)
        self.add_private(add_suffix(text, layout, LANE_NAME.fullmatch), layout)

    def add_source(self, path: Path) -> None:
        text = titled(path, self.resolve_includes(path, None))
        self.add_private(text, f"{path.parent.name}_{path.stem}")

    def add_private(self, text: str, suffix: str) -> None:
        # What was private to a file must stay so: its static names, and its macros.
        names = set(declared_names(text))
        # A public name here completes an opaque type.
        clashes = {name for name in names & self.names if not name.startswith("dp_")}
        self.names |= names
        text = add_suffix(text, suffix, clashes.__contains__)
        text += "".join(f"#undef {name}\n" for name in dict.fromkeys(MACRO.findall(text)))
        self.parts.append(text)

    def resolve_includes(self, path: Path, kernel_templates: set[Path] | None) -> str:
        """The text of a file without its includes. A kernel gets its own copy of each template."""

        def replace(include: re.Match[str]) -> str:
            header = resolve(include, path)
            if kernel_templates is None or not is_template(header):
                self.add_header(header)
                return ""
            if header in kernel_templates:
                return ""
            kernel_templates.add(header)
            return titled(header, self.resolve_includes(header, kernel_templates))

        return INCLUDE.sub(replace, read(path))

    def take_text(self) -> str:
        text = re.sub(r"\n{3,}", "\n\n", "".join(self.parts))
        self.parts.clear()
        return text


def banner() -> str:
    version = re.findall(r"\bversion: '([\d.]+)'", read(ROOT / "meson.build"))[0]
    notice = f"dpend {version}, generated by lib/amalgamate.py.\n\n{read(ROOT / 'LICENSE')}"
    return "/*\n" + "".join(f" * {line}".rstrip() + "\n" for line in notice.splitlines()) + " */\n"


def write_pair(folder: Path) -> None:
    whole = Amalgamation()
    whole.add_header(PUBLIC / "dpend" / "dpend.h")
    header = whole.take_text()

    # Its pragmas must come before any other code.
    whole.add_header(LIB / "base" / "exact.h")
    whole.parts.append('\n#include "dpend.h"\n')
    sources = [source for layer in LAYERS for source in sorted((LIB / layer).glob("*.c"))]
    kernels: dict[str, list[Path]] = {}
    for source in sources:
        if layout := LAYOUT.search(read(source)):
            kernels.setdefault(layout[1], []).append(source)
        else:
            whole.add_source(source)
    for name, paths in kernels.items():
        whole.add_kernels(name, paths)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "dpend.h").write_text(banner() + header, encoding="utf-8")
    (folder / "dpend.c").write_text(banner() + whole.take_text(), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the two files")
    try:
        write_pair(parser.parse_args().folder)
    except OSError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
