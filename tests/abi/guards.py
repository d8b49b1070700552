"""The ABI guards. Each takes a built tree and gives the breaks that it finds, as text."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from project import STRICT_C, CommandError, build_library, link_flags, run
from public_api import clang, evaluate, read_api

HERE = Path(__file__).resolve().parent
BASELINE = HERE / "baseline" / "libdpend.abi"
MANIFEST = HERE / "baseline" / "manifest.txt"
FROZEN = HERE / "frozen"

TARGETS_64 = ("x86_64-linux-gnu", "aarch64-linux-gnu", "x86_64-windows-msvc", "arm64-apple-macos")
TARGETS_32 = ("i686-linux-gnu", "i686-windows-msvc", "armv7-linux-gnueabihf", "wasm32-wasi")


@dataclass(frozen=True)
class Tree:
    """A source tree, and the folder of the library built from it."""

    source: Path
    libraries: Path

    @property
    def include(self) -> Path:
        return self.source / "include"

    @property
    def library(self) -> Path:
        return self.libraries / "libdpend.so"


def build_tree(source: Path, folder: Path) -> Tree:
    """abidiff reads types from debug information, which differs a little between compilers."""
    return Tree(
        source, build_library(folder, "-Dbuildtype=debug", source=source, env={"CC": "gcc"})
    )


def failure_of(*command: str | Path) -> list[str]:
    try:
        run(*command)
    except CommandError as error:
        return [str(error)]
    return []


def describe_binary(tree: Tree) -> str:
    """The exported functions and the public types that they reach, in libabigail's XML."""
    bare = (
        *("--no-corpus-path", "--no-comp-dir-path", "--short-locs", "--no-show-locs"),
        *("--no-architecture", "--no-elf-needed", "--no-parameter-names", "--drop-undefined-syms"),
        *("--type-id-style", "hash"),
    )
    corpus = ElementTree.fromstring(run("abidw", "--exported-interfaces-only", *bare, tree.library))

    # abidw's own --drop-private-types goes by file name, and takes lib/system/system.h for public.
    public = read_api(tree.include).structs
    for struct in list(corpus.iter("class-decl")):
        if struct.get("name") not in public:
            struct[:] = []
            struct.attrib.pop("size-in-bits", None)
            struct.set("is-declaration-only", "yes")
    drop_unused_types(corpus)
    ElementTree.indent(corpus)
    return ElementTree.tostring(corpus, encoding="unicode") + "\n"


def drop_unused_types(corpus: ElementTree.Element) -> None:
    while True:
        used = {element.get("type-id") for element in corpus.iter()}
        unused = [
            (unit, element)
            for unit in corpus.iter("abi-instr")
            for element in unit
            if "id" in element.attrib and element.get("id") not in used
        ]
        if not unused:
            return
        for unit, element in unused:
            unit.remove(element)


def binary_breaks(tree: Tree) -> list[str]:
    current = tree.libraries / "libdpend.abi"
    current.write_text(describe_binary(tree), encoding="utf-8")
    return failure_of("abidiff", "--no-added-syms", "--no-default-suppression", BASELINE, current)


def layout_expressions(include: Path) -> list[str]:
    return [
        expression
        for struct, fields in read_api(include).structs.items()
        for expression in (f"sizeof({struct})", *(f"offsetof({struct}, {f})" for f in fields))
    ]


def describe_headers(include: Path) -> list[str]:
    """The manifest: one line for each fact that a compiled client or a binding relies on."""
    api = read_api(include)
    constants = [c for c in api.constants if c not in ("DP_VERSION_MINOR", "DP_VERSION_PATCH")]
    values = evaluate(include, TARGETS_64[0], constants)
    layout = layout_expressions(include)
    wide = evaluate(include, TARGETS_64[0], layout)
    narrow = evaluate(include, TARGETS_32[0], layout)
    return [
        *(f"{name} = {value}" for name, value in zip(constants, values)),
        *(f"{e} = {w} on 64-bit, {n} on 32-bit" for e, w, n in zip(layout, wide, narrow)),
        *(f"{s}.{f}: {kind}" for s, fields in api.structs.items() for f, kind in fields.items()),
        *(f"typedef {name}: {kind}" for name, kind in api.typedefs.items()),
        *(f"{name}: {kind}" for name, kind in api.functions.items()),
    ]


def recorded_manifest() -> list[str]:
    return MANIFEST.read_text(encoding="utf-8").splitlines()


def manifest_breaks(tree: Tree) -> list[str]:
    """abidiff cannot see constants or 32-bit offsets, and passes some renamed fields."""
    current = set(describe_headers(tree.include))
    return [f"no longer true: {line}" for line in recorded_manifest() if line not in current]


def padding_breaks(tree: Tree) -> list[str]:
    """With no implicit padding, a struct's layout depends on the size of a pointer alone."""
    layout = layout_expressions(tree.include)
    uses = "".join(f'_Static_assert({e} + 1, "");' for e in layout)
    breaks = []
    for target in TARGETS_64 + TARGETS_32:
        try:
            # Clang reports padding only in the layouts that it makes for the Itanium ABI.
            clang(tree.include, uses, f"--target={target}", "-fsyntax-only", "-Werror=padded")
        except CommandError as error:
            breaks.append(str(error))
    for first, *others in (TARGETS_64, TARGETS_32):
        expected = evaluate(tree.include, first, layout)
        breaks += [
            f"layouts differ between {first} and {other}"
            for other in others
            if evaluate(tree.include, other, layout) != expected
        ]
    return breaks


def script_symbols(script: str) -> set[str]:
    return set(re.findall(r"^ +(dp_\S+);", script, re.MULTILINE))


def exported_symbols(library: Path) -> set[str]:
    lines = run("nm", "--dynamic", "--defined-only", "--format=posix", library).splitlines()
    return {name.split("@")[0] for name, kind, *_ in map(str.split, lines) if kind != "A"}


def export_breaks(tree: Tree) -> list[str]:
    """The headers, the version script and the library must name the same functions."""
    places = {
        "the headers": set(read_api(tree.include).functions),
        "lib/dpend.map": script_symbols((tree.source / "lib" / "dpend.map").read_text()),
        "the exports": exported_symbols(tree.library),
    }
    everything = set().union(*places.values())
    return [
        f"{name} is missing from {place}"
        for place, names in places.items()
        for name in sorted(everything - names)
    ]


def client_breaks(tree: Tree) -> list[str]:
    """Builds the 1.0 client with the 1.0 headers, and runs it against the library."""
    client = tree.libraries / "client"
    compile_client = ("gcc", *STRICT_C, f"-I{FROZEN}", FROZEN / "client.c", "-o", client)
    return failure_of(*compile_client, *link_flags(tree.libraries)) or failure_of(client)


GUARDS = {
    "abidiff": binary_breaks,
    "manifest": manifest_breaks,
    "padding": padding_breaks,
    "exports": export_breaks,
    "client": client_breaks,
}
