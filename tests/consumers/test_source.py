"""The ways to use the sources without installing them."""

import csv
import json
import shutil
import sys
from pathlib import Path

import pytest
from project import ROOT, CommandError, run

HERE = Path(__file__).parent


@pytest.fixture
def consumer(tmp_path):
    source = shutil.copytree(HERE / "meson", tmp_path / "consumer")
    shutil.copy(HERE / "main.c", source)
    (source / "subprojects").mkdir()
    return source


def build_consumer(consumer, *options):
    run("meson", "setup", "--force-fallback-for=dpend", *options, "build", cwd=consumer)
    run("ninja", "-C", consumer / "build")
    return consumer / "build" / "consumer"


def introspect(build, topic):
    return json.loads(run("meson", "introspect", f"--{topic}", build))


def test_meson_subproject(repository, consumer, prints_theta1):
    run("git", "clone", repository, consumer / "subprojects" / "dpend")
    program = build_consumer(consumer, "-Ddpend:default_library=static")
    prints_theta1(program)
    assert {target["name"] for target in introspect(program.parent, "targets")} == {
        "consumer",
        "dpend",
        "dpend-compact",
    }


def test_meson_wrap_from_a_git_url(repository, consumer, prints_theta1):
    url = repository.as_uri().replace("%20", " ")
    wrap = f"[wrap-git]\nurl = {url}\nrevision = main\n\n[provide]\ndependency_names = dpend\n"
    (consumer / "subprojects" / "dpend.wrap").write_text(wrap)
    prints_theta1(build_consumer(consumer))


def test_drop_in_with_no_flags(tmp_path, prints_theta1):
    run(sys.executable, ROOT / "lib" / "amalgamate.py", tmp_path)
    program = (HERE / "main.c").read_text().replace("<dpend/dpend.h>", '"dpend.h"')
    (tmp_path / "main.c").write_text(program)
    run("cc", "main.c", "dpend.c", "-lm", cwd=tmp_path)
    prints_theta1(tmp_path / "a.out")


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A folder with frames.c and the drop-in pair, and what they print when not optimised."""
    folder = tmp_path_factory.mktemp("game")
    run(sys.executable, ROOT / "lib" / "amalgamate.py", folder / "dpend")
    shutil.copy(HERE / "frames.c", folder)
    run("gcc", "-I.", "frames.c", "dpend/dpend.c", "-lm", cwd=folder)
    return folder, run(folder / "a.out")


def test_link_time_optimisation_leaves_a_subproject_its_bits(repository, consumer, game):
    _folder, unoptimised = game
    run("git", "clone", repository, consumer / "subprojects" / "dpend")
    shutil.copy(HERE / "frames.c", consumer / "main.c")
    options = ("-Dbuildtype=release", "-Db_lto=true", "-Dc_args=-march=native")
    assert run(build_consumer(consumer, "-Ddpend:default_library=static", *options)) == unoptimised


def test_link_time_optimisation_leaves_the_drop_in_its_bits(game):
    folder, unoptimised = game
    options = ("-O3", "-flto", "-march=native", "-I.")
    run("gcc", *options, "frames.c", "dpend/dpend.c", "-lm", cwd=folder)
    assert run(folder / "a.out") == unoptimised


def test_plain_setup_is_optimised_and_needs_no_other_library(repository, tmp_path):
    nothing = tmp_path / "nothing"
    env = {"PKG_CONFIG_LIBDIR": nothing, "CMAKE": "false", "SDL2_CONFIG": "false"}
    run("meson", "setup", tmp_path, repository, env=env)
    options = {option["name"]: option["value"] for option in introspect(tmp_path, "buildoptions")}
    assert options["optimization"] == "3"
    assert introspect(tmp_path, "tests") == []
    assert "dp-simulate" in {target["name"] for target in introspect(tmp_path, "targets")}

    commands = json.loads((tmp_path / "compile_commands.json").read_text())
    assert sum(command["file"].endswith("lib/base/status.c") for command in commands) == 1

    with pytest.raises(CommandError, match="cmocka"):
        run("meson", "setup", "--reconfigure", "-Dtests=enabled", tmp_path, repository, env=env)


def test_examples_run_from_a_fresh_clone(repository, tmp_path):
    script = repository / "examples" / "run"
    env = {"DPEND_BUILD": "", "CFLAGS": "-fno-inline"}
    output = run(script, "--svg", "my swing.svg", cwd=tmp_path, env=env)
    rows = list(csv.DictReader(output.splitlines()))
    assert float(rows[-1]["theta1"]) == pytest.approx(0.43248633775803674, abs=5e-11)
    assert "<svg" in (tmp_path / "my swing.svg").read_text()
    assert run("git", "status", "--porcelain", cwd=repository) == ""

    with pytest.raises(CommandError) as error:
        run(script, "--l1", "-1", env=env)
    _command, _status, message = str(error.value).splitlines()
    assert "--l1" in message
