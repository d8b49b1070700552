"""The package has all that the headers declare, laid out as the compiler does it."""

import dataclasses
import importlib.metadata
import re
from pathlib import Path

import dpend
import pytest
from dpend._ffi import ffi, lib
from support import ROOT

INCLUDE = ROOT / "include/dpend"


def with_includes(name):
    included = re.findall(r'#include "(.+)"', (INCLUDE / name).read_text())
    return {name}.union(*map(with_includes, included))


HEADERS = "".join((INCLUDE / name).read_text() for name in sorted(with_includes("dpend.h")))
CODE = re.sub(r"/\*.*?\*/|^#[^\n]*", "", HEADERS, flags=re.DOTALL | re.MULTILINE)
FUNCTIONS = re.findall(r"DP_API[^(;]*\b(dp_\w+)\(", CODE)
STRUCTS = re.findall(r"typedef struct (dp_\w+) \{", CODE)
PACKAGE = Path(dpend.__file__).parent


def test_the_low_level_layer_has_every_function_and_constant():
    assert len(FUNCTIONS) == CODE.count("DP_API") > 70
    names = FUNCTIONS + re.findall(r"\b(DP_\w+) =", CODE)
    assert [name for name in names if not hasattr(lib, name)] == []


def test_the_package_uses_every_function():
    source = "".join(path.read_text() for path in PACKAGE.glob("*.py"))
    source += (ROOT / "lib/bindings/python/generate_ffi.py").read_text()
    unused = {name for name in FUNCTIONS if not re.search(rf"\b{name}\b", source)}
    # The failure record holds the message.
    messages = {"dp_get_message", "dp_lyapunov_get_message", "dp_set_reporter"}
    # A call on rows does the work of each of these.
    narrow = {
        f"dp_{name}_of" for name in ("energy", "momentum", "canonical", "state", "derivative")
    }
    narrow |= {
        "dp_get_state",
        "dp_get_canonical",
        "dp_set_canonical",
        "dp_sample",
        "dp_backpropagate",
    }
    assert unused == messages | narrow


@pytest.mark.parametrize("name", STRUCTS)
def test_struct_layout(name):
    # Reading the fields makes cffi compare its layout with the compiler's.
    fields = ffi.typeof(name).fields
    assert sum(ffi.sizeof(field.type) for _, field in fields) == ffi.sizeof(name)


@pytest.mark.parametrize(
    "name",
    "State Canonical Load Energy Momentum Point Points Reactions Ledger Hit".split(),  # noqa: SIM905
)
def test_records_have_the_fields_of_their_structs_in_order(name):
    record = getattr(dpend, name)
    ours = getattr(record, "_fields", None) or [field.name for field in dataclasses.fields(record)]
    theirs = [field for field, _ in ffi.typeof(f"dp_{name.lower()}").fields if field != "reserved"]
    assert list(ours) == theirs


def test_every_status_parameter_and_option_has_a_name():
    statuses = re.search(r"enum \{\s*DP_OK.*?\}", CODE, re.DOTALL)[0]
    assert sorted(map(int, re.findall(r"= (-?\d+)", statuses))) == sorted(dpend.Status)
    from dpend._settings import OPTIONS

    assert {*dpend.System().parameters, *OPTIONS} <= dpend.Settings.__annotations__.keys()
    assert all(hasattr(dpend.System(), name) for name in dpend.Settings.__annotations__)


def test_the_installed_files():
    assert dpend.__version__ == importlib.metadata.version("dpend")
    files = [file for file in importlib.metadata.files("dpend") if file.suffix != ".pyc"]
    ours = {file.as_posix() for file in files if not file.parts[0].endswith(".dist-info")}
    source = ROOT / "lib/bindings/python"
    sources = (file for file in source.glob("dpend/**/*.*") if file.suffix != ".pyc")
    expected = {file.relative_to(source).as_posix() for file in sources}
    module = Path(dpend._ffi.__file__).name
    assert ours == expected | {f"dpend/{module}"}
    assert "dpend/py.typed" in ours
