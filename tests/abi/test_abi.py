"""The library keeps the ABI of 1.0, and its API keeps to the types that any language can bind."""

import ctypes
import re

import guards
import pytest
from project import ROOT, run
from public_api import evaluate, read_api

PLAIN_TYPES = {"double", "int32_t", "uint32_t", "int64_t", "uint64_t", "size_t", "dp_status"}


@pytest.fixture(scope="module")
def api():
    return read_api(ROOT / "include")


@pytest.mark.parametrize("guard", guards.GUARDS)
def test_guard_finds_no_break(tree, guard):
    breaks = guards.GUARDS[guard](tree)
    assert not breaks, "\n".join(breaks)


def test_additions_are_recorded(tree):
    added = set(guards.describe_headers(tree.include)) - set(guards.recorded_manifest())
    assert not added, "run tests/abi/record"


def test_soname(tree):
    assert "Library soname: [libdpend.so.1]" in run("readelf", "--dynamic", tree.library)


def test_build_headers_and_library_agree_on_the_version(tree):
    parts = [f"DP_VERSION_{part}" for part in ("MAJOR", "MINOR", "PATCH")]
    version = ".".join(map(str, evaluate(tree.include, guards.TARGETS_64[0], parts)))
    dp_version = ctypes.CDLL(str(tree.library)).dp_version
    dp_version.restype = ctypes.c_char_p
    assert dp_version().decode() == version
    assert tree.library.resolve().name == f"libdpend.so.{version}"


def test_frozen_client_calls_every_function_of_its_headers():
    called = set(re.findall(r"\b(dp_\w+)\(", (guards.FROZEN / "client.c").read_text()))
    assert set(read_api(guards.FROZEN).functions) - called == set()


def test_names_have_the_prefix_and_no_data_is_exported(api):
    assert [name for name in api.functions if not name.startswith("dp_")] == []
    assert [name for name in api.constants if not name.startswith("DP_")] == []
    assert api.variables == []


def test_only_plain_numbers_and_pointers_cross(api):
    callbacks = {name: kind for name, kind in api.typedefs.items() if "(*)" in kind}
    signatures = [*api.functions.values(), *callbacks.values()]
    passed = {part.strip() for s in signatures for part in re.split(r"[(),]", s) if "*" not in part}
    assert passed - {"", "void"} - PLAIN_TYPES - set(callbacks) == set()

    fields = [kind for struct in api.structs.values() for kind in struct.values()]
    numbers = [kind for kind in fields if "*" not in kind and not kind.startswith("char[")]
    stored = {kind.split("[")[0].strip() for kind in numbers}
    assert stored - PLAIN_TYPES - set(callbacks) - set(api.structs) == set()


def test_every_count_belongs_to_the_length_of_an_array(api):
    for function in api.of_kind("function"):
        names = {each.name for each in function.members}
        counts = {each.name for each in function.members if each.c_type == "size_t"}
        used = set(re.findall(r"(?<!\.)\b[a-z_]+", " ".join(function.lengths.values())))
        assert {*function.lengths, *used} <= names, function.name
        assert (counts | names & {"members"}) - {"message_size", "skip"} <= used, function.name
