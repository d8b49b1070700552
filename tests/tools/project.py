"""What the Python tests share: the checkout, and running commands and builds."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STRICT_C = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
LIBRARY_ONLY = ("-Dtests=disabled", "-Dexamples=disabled")


class CommandError(Exception):
    """A command failed. The text holds its output."""


def run(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str | Path] | None = None,
    stdin: str = "",
) -> str:
    """Gives a command's standard output. `env` adds to the environment."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        words = " ".join(map(str, command))
        raise CommandError(f"{words}\nexit status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def build_library(
    folder: Path, *options: str, source: Path = ROOT, env: Mapping[str, str] | None = None
) -> Path:
    """Builds the library alone with Meson, and gives the folder that holds it."""
    run("meson", "setup", *LIBRARY_ONLY, *options, folder, source, env=env)
    run("ninja", "-C", folder)
    return folder / "lib"


def link_flags(libraries: Path) -> list[str]:
    return [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-ldpend", "-lm"]


def project_files(*patterns: str) -> list[Path]:
    """The files that Git tracks and that match a pattern, or all of them."""
    names = run("git", "ls-files", "-z", "--", *patterns, cwd=ROOT).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def copy_project(target: Path) -> Path:
    """Makes what a fresh clone would be if all edits to tracked files were committed."""
    for path in project_files():
        copy = target / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    return target
