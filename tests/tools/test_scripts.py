"""Failures are counted, and missing packages are installed or named. apt here is a stub."""

import shutil
import subprocess

import pytest
from count_cases import closing_line, count
from project import ROOT, run

SUITE = """
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <cmocka.h>
static void good(void **state) {}
static void bad(void **state) { fail(); }
static void absent(void **state) { skip(); }
static void fatal(void **state) { abort(); }
#define T cmocka_unit_test
int main(void) { return cmocka_run_group_tests(((struct CMUnitTest[]){%s}), NULL, NULL); }
"""


def attempt(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        ("T(good), T(good)", "2 passed, 0 failed"),
        ("T(bad), T(good), T(bad), T(absent)", "1 passed, 2 failed, 1 skipped"),
        ("T(good), T(fatal), T(good)", "1 passed, 1 failed"),
    ],
)
def test_cmocka_cases_are_counted(tmp_path, cases, expected):
    run("cc", "-xc", "-", "-lcmocka", stdin=SUITE % cases, cwd=tmp_path)
    done = attempt(tmp_path / "a.out")
    result = "FAIL" if done.returncode else "OK"
    assert closing_line(count(result, f"{done.stdout}\n{done.stderr}")) == expected


@pytest.mark.parametrize(
    ("result", "output", "expected"),
    [
        ("OK", "", "1 passed, 0 failed"),
        ("TIMEOUT", "", "0 passed, 1 failed"),
        ("SKIP", "", "0 passed, 0 failed, 1 skipped"),
        ("FAIL", "7 passed, 0 failed\nLeakSanitizer", "7 passed, 1 failed"),
        ("FAIL", "Ran 9 tests in 1s\n\nFAILED (failures=1, errors=2)", "6 passed, 3 failed"),
    ],
)
def test_other_tests_are_counted(result, output, expected):
    assert closing_line(count(result, output)) == expected


@pytest.mark.parametrize(
    ("body", "expected", "status"),
    [
        ("echo 9 passed, 9 failed; echo 2 passed, 0 failed, 1 skipped", "5 passed, 0 failed", 0),
        ("echo 2 passed, 4 failed; exit 1", "5 passed, 4 failed", 1),
        ("echo 2 passed, 1 failed", "5 passed, 1 failed", 1),
        ("echo 2 passed, 0 failed; exit 1", "5 passed, 1 failed", 1),
        ("echo done", "3 passed, 1 failed", 1),
    ],
)
def test_ci_adds_up_its_stages(tmp_path, monkeypatch, body, expected, status):
    monkeypatch.delenv("DPEND_CI_FOLDER", raising=False)
    shutil.copytree(ROOT / ".ci", tmp_path / ".ci")
    write_script(tmp_path / "tests" / "require", "")
    write_script(tmp_path / "tests" / "good" / "run", "echo 1 passed, 0 failed")
    write_script(tmp_path / "tests" / "also" / "good" / "run", "echo 2 passed, 0 failed")
    write_script(tmp_path / "tests" / "varied" / "run", body)
    done = attempt(tmp_path / ".ci" / "run", "varied", "good", "also/good")
    assert (done.stdout.splitlines()[-1], done.returncode) == (expected, status)


@pytest.fixture
def machine(tmp_path):
    """A PATH with a few basic tools, on which only the package `present` is installed."""
    for tool in ("sh", "grep", "mktemp", "rm", "tail", "flock"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    shutil.copy(ROOT / "tests" / "require", tmp_path)
    write_script(tmp_path / "id", "echo 0")
    write_script(tmp_path / "dpkg-query", '[ "$4" = present ] && echo installed')
    write_script(tmp_path / "apt-get", f'echo "$@" >>"{tmp_path}/calls"')
    return tmp_path


def require(machine, *packages):
    done = attempt(machine / "require", *packages, env={"PATH": machine})
    assert done.stdout == ""
    return done.returncode, done.stderr


def test_require_is_silent_when_nothing_is_missing(machine):
    assert require(machine, "present") == (0, "")
    assert not (machine / "calls").exists()


def test_require_announces_and_installs_what_is_missing(machine):
    status, message = require(machine, "meson", "present", "wine")
    assert (status, message) == (0, "dpend: installing the missing packages: meson wine\n")
    update, install = (machine / "calls").read_text().splitlines()
    assert update == "update"
    assert install.endswith(" meson wine")


def test_require_shows_why_apt_failed(machine):
    write_script(machine / "apt-get", "echo no network; exit 100")
    status, message = require(machine, "wine")
    assert status == 1
    assert "no network" in message


def test_require_gives_the_command_to_a_user_without_sudo(machine):
    write_script(machine / "id", "echo 1000")
    status, message = require(machine, "wine")
    assert status == 1
    assert "apt-get install wine" in message


def test_require_names_packages_on_other_systems(machine):
    (machine / "apt-get").unlink()
    status, message = require(machine, "meson", "libcmocka-dev")
    assert status == 0
    assert message.endswith(": meson libcmocka-dev\n")
