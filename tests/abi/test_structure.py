"""Includes run one way, and the library asks of its host only what gives the same bits."""

import graphlib
import re

import pytest
from project import ROOT, project_files, run

LIB = ROOT / "lib"
LAYERS = [
    *("base", "math", "formula", "model", "surfaces", "taylor", "methods", "driver"),
    *("system", "snapshot", "ensemble", "analysis", "exact"),
]

# IEEE 754 and C specify each of these to the last bit, unlike sin, exp, pow or hypot.
EXACT_MATH = {
    *("sqrt", "fabs", "copysign", "floor", "ceil", "trunc", "round", "rint", "nearbyint"),
    *("frexp", "ldexp", "scalbn", "ilogb", "fmod", "remainder", "nextafter", "fmin", "fmax"),
}
# Nothing that prints, exits, starts a thread or touches the floating-point mode.
PLAIN_LIBC = {
    *("malloc", "free", "memcpy", "memmove", "memset", "memcmp", "strcmp", "strlen"),
    *("strncmp", "strcspn", "strtod", "snprintf", "vsnprintf", "__stack_chk_fail"),
}


def library_files():
    return sorted(path for layer in LAYERS for path in (LIB / layer).glob("*.[ch]"))


def included(path):
    return re.findall(r'^\s*#\s*include ["<](.+)[">]', path.read_text(), re.MULTILINE)


def private_headers(path):
    """The headers of lib/ that a file includes, by whichever path."""
    found = ((base / name).resolve() for name in included(path) for base in (LIB, path.parent))
    return [header for header in found if header.is_file() and header.parent.parent == LIB]


def test_every_folder_is_a_layer():
    folders = {path.relative_to(LIB).parts[0] for path in project_files("lib/*/*")}
    assert folders == {*LAYERS, "bindings"}


@pytest.mark.parametrize("layer", LAYERS)
def test_layer_includes_only_earlier_layers(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    assert [
        f"{path.name} includes {header.relative_to(LIB)}"
        for path in (LIB / layer).glob("*.[ch]")
        for header in private_headers(path)
        if header.parent.name not in allowed
    ] == []


def test_includes_form_no_cycle():
    graph = {path: private_headers(path) for path in library_files()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)


def test_examples_and_bindings_see_only_public_headers():
    users = project_files("examples/*.[ch]", "lib/bindings/*.[ch]", "include/*.h")
    assert [path for path in users if private_headers(path)] == []


def test_every_source_starts_with_the_floating_point_rules():
    sources = [path for path in library_files() if path.suffix == ".c"]
    assert [path for path in sources if included(path)[0] != "base/exact.h"] == []


def test_imports_are_exactly_specified(tree):
    lines = run("nm", "--dynamic", "--undefined-only", "--format=posix", tree.library).splitlines()
    imports = {name.split("@")[0] for name, kind, *_ in map(str.split, lines) if kind == "U"}
    assert "malloc" in imports
    assert imports - EXACT_MATH - PLAIN_LIBC == set()


def test_there_is_no_mutable_global_state(tree):
    symbols = run("objdump", "--syms", tree.libraries / "libdpend.a")
    variables = re.findall(r" O (\S+)\t\w+ +(.+)|(\.t(?:bss|data))\t", symbols)
    assert variables, "the constant tables should be listed"
    assert [v for v in variables if not v[0].startswith((".rodata", ".data.rel.ro"))] == []


@pytest.mark.parametrize("layer", ["methods", "driver", "ensemble"])
def test_stepping_names_no_force(layer):
    parameters = re.findall(r"^    \[(DP_\w+)\] =", (LIB / "model/parameters.c").read_text(), re.M)
    terms = set(re.findall(r"DPI_\w+_TERMS", (LIB / "model/model.h").read_text()))
    assert "DP_DRY1" in parameters and "DPI_CONTACT_TERMS" in terms
    # Whether there is any load at all picks the kernel.
    forces = {*parameters, *terms} - {"DPI_LOAD_TERMS"}
    words = {
        path.name: re.findall(r"\w+", path.read_text()) for path in (LIB / layer).glob("*.[ch]")
    }
    assert [(name, word) for name in words for word in words[name] if word in forces] == []


def test_calls_between_files_form_no_cycle(tree):
    listing = run("nm", "--extern-only", "--print-file-name", tree.libraries / "libdpend.a")
    symbols = re.findall(r":([^:]+):\w* +(\w) (dpi?_\w+)", listing)
    home = {name: file for file, kind, name in symbols if kind != "U"}
    calls = graphlib.TopologicalSorter()
    for file, kind, name in symbols:
        if kind == "U":
            calls.add(file, home[name])
    assert "driver_advance.c.o" in calls.static_order()
