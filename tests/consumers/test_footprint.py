"""A game pays only for what it uses: the sizes that docs/embedding.md promises, with GCC."""

from pathlib import Path

import pytest
from project import ROOT, build_library, run


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footprint")
    return build_library(folder, "-Ddefault_library=both", env={"CC": "gcc"})


@pytest.fixture(scope="module")
def lean(libraries):
    program = libraries / "lean"
    source = Path(__file__).with_name("lean.c")
    run(
        *("gcc", "-O2", f"-I{ROOT / 'include'}", source, libraries / "libdpend.a"),
        *("-lm", "-pthread", "-o", program),
    )
    return program


def stripped_size(path, folder):
    run("strip", "-o", folder / "stripped", path)
    return (folder / "stripped").stat().st_size


def test_a_handle_and_its_stack_are_small(lean):
    handle, stack = map(int, run(lean).split())
    assert 0 < handle <= 6500
    assert 0 < stack <= 32 * 1024


def test_a_lean_link_is_small(lean, tmp_path):
    assert stripped_size(lean, tmp_path) <= 220_000


@pytest.mark.parametrize("part", ["dpi_compile_formula", "dpi_run_lanes", "dpi_varied_step"])
def test_a_lean_link_leaves_out(libraries, lean, part):
    assert part in run("nm", libraries / "libdpend.a")
    assert part not in run("nm", lean)


def test_the_shared_library_is_small(libraries, tmp_path):
    assert stripped_size(libraries / "libdpend.so", tmp_path) <= 1_000_000
