"""Every platform ends every run of fingerprint.c on the same bits."""

from pathlib import Path

import pytest
from platforms import HASHES, PLATFORMS, hashes, instruction_sets
from project import run

OTHERS = [name for name in PLATFORMS if name != "gcc"]


@pytest.fixture
def expected(builds):
    return hashes(builds["gcc"].fingerprint)


@pytest.fixture(scope="module")
def expected_in_brief(builds):
    brief = hashes(builds["gcc"].run("brief"))
    assert set(brief) < set(hashes(builds["gcc"].fingerprint))
    return brief


def test_gcc_gives_the_recorded_hashes(expected):
    recorded = HASHES.read_text().splitlines()
    assert expected == recorded, "if the change is deliberate, run tests/determinism/record"


def test_instruction_sets_agree(builds, expected):
    assert instruction_sets(builds["gcc"].fingerprint) >= {"scalar", "sse2"}
    assert len({line.split()[0] for line in expected}) == len(expected)


@pytest.mark.parametrize("name", OTHERS)
def test_platform_agrees_with_gcc(builds, expected, expected_in_brief, name):
    wanted = expected_in_brief if PLATFORMS[name].slow else expected
    assert hashes(builds[name].fingerprint) == wanted
    assert instruction_sets(builds[name].fingerprint) >= set(PLATFORMS[name].kernels)


def test_avx512_runs_where_the_cpu_has_it(builds):
    has_it = "avx512f" in Path("/proc/cpuinfo").read_text().split()
    assert ("avx512" in instruction_sets(builds["gcc"].fingerprint)) == has_it


def test_cpu_without_avx(builds, expected_in_brief):
    fingerprint = run("qemu-x86_64", "-cpu", "Nehalem", builds["gcc"].program, "brief")
    assert instruction_sets(fingerprint) == {"scalar", "sse2"}
    assert hashes(fingerprint) == expected_in_brief


@pytest.mark.parametrize("name", ["gcc", "clang", "windows-dll"])
def test_flushing_subnormals_to_zero_changes_nothing(builds, expected, name):
    assert hashes(builds[name].run("flush")) == expected


@pytest.mark.parametrize("name", ["aarch64", "aarch64-clang"])
def test_flushing_changes_nothing_on_the_way_to_rest(builds, expected, name):
    at_rest = [line for line in expected if line.startswith("to-rest/")]
    assert hashes(builds[name].run("underflow")) == at_rest


@pytest.mark.parametrize("name", PLATFORMS)
def test_snapshots_travel(builds, expected, name):
    """All write the same bytes, so each continues the snapshots of every other."""
    assert builds[name].snapshots == builds["gcc"].snapshots
    continued = hashes(builds[name].run("resume", stdin=builds["gcc"].snapshots))
    assert continued == [line for line in expected if line.startswith("continued/")]
