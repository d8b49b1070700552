"""The examples, and every Python block in the README, the manual and the manual of 1.0."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import dpend
import numpy as np
import pytest
from steering import one_by_one
from support import ROOT, table

pytestmark = pytest.mark.usefixtures("examples")

PAGES = [
    *ROOT.glob("README.md"),
    *sorted(ROOT.glob("docs/**/*.md")),
    ROOT / "tests/docs/frozen/earlier.md",
]
BLOCKS = {
    f"{page.name}:{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text()), 1)
}
FROZEN = sorted(Path(__file__).with_name("frozen").glob("*.py"))
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


def run(*arguments, cwd=None):
    result = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("name", BLOCKS)
def test_programs_in_the_docs(name, tmp_path):
    (tmp_path / "program.py").write_text(BLOCKS[name])
    printed = run("program.py", cwd=tmp_path)
    if name == "README.md:1":
        rows = table("forces.csv")
        row = next(row for row in rows if (row["case"], row["t"]) == ("driven", "30.0"))
        assert float(printed) == pytest.approx(float(row["theta1"]), abs=float(row["allowed"]))
    if name == "python.md:1":
        rows = table("trajectories.csv")
        row = next(row for row in rows if (row["case"], row["t"]) == ("default", "10.0"))
        assert float(printed) == pytest.approx(float(row["theta1"]), abs=float(row["tol_theta"]))
        assert float(printed) == dpend.System().sample([10])[0, 0]


@pytest.mark.parametrize("program", FROZEN, ids=lambda path: path.stem)
def test_programs_of_1_0_print_what_they_did(program, tmp_path):
    now, then = run(program, cwd=tmp_path), program.with_suffix(".txt").read_text()
    assert NUMBER.sub("", now).split() == NUMBER.sub("", then).split()
    # The limit on steps under a force callback moves the last digits.
    expected = pytest.approx([float(number) for number in NUMBER.findall(then)], abs=1e-9)
    assert [float(number) for number in NUMBER.findall(now)] == expected


def test_acrobot_matches_gymnasium():
    import acrobot

    for seed in range(5):
        episode = acrobot.compare(seed)
        assert episode.reached_goal and episode.same_ending and episode.steps > 50
        assert episode.difference < 1e-9


def test_acrobot_wraps_and_clips_as_gymnasium_does():
    import acrobot

    theirs, ours, clipped = acrobot.AcrobotEnv(), acrobot.acrobot("rk4"), 0
    top = np.array([np.pi, np.pi, *acrobot.TOP_RATES])
    for index, start in enumerate(np.random.default_rng(4).uniform(-top, top, (300, 4))):
        theirs.state = start
        ended = theirs.step(index % 3)[2]
        end, goal = acrobot.step(ours, start, index % 3)
        assert acrobot.distance(end, theirs.state) < 1e-6 and goal == ended
        clipped += np.any(np.abs(end[2:]) == top[2:])
    assert clipped > 10


def test_acrobot_as_a_program():
    assert ",True,True," in run(ROOT / "examples/python/acrobot.py", "--episodes", "1")


@pytest.mark.skipif(not os.environ.get("DPEND_RIG"), reason="DPEND_RIG names the measured swings")
@pytest.mark.filterwarnings("ignore:The model does not explain")
def test_the_fit_beats_the_authors_on_every_swing():
    import fit_rig

    files = sorted(Path(os.environ["DPEND_RIG"]).glob("*.csv"))
    result = fit_rig.fit(files)
    assert len(files) == 3 and result.converged and not result.unfixed
    for file, fitted in zip(files, result.recordings):
        rows = np.loadtxt(file, delimiter=",", skiprows=1)
        # Both start from the first row here, so the fitted starts give no advantage.
        ours, theirs = (
            (dpend.ensemble.sample(model, rows[:, 0], rows[0, 1:]) - rows[:, 1:])[:, :2]
            for model in (result.system, fit_rig.RIG)
        )
        assert np.all((ours**2).mean(axis=0) < (theirs**2).mean(axis=0))
        assert len(fitted.pieces) == 1 and np.all(fitted.rms**2 < (theirs**2).mean(axis=0))


def test_the_fit_recovers_a_simulated_swing_from_a_spreadsheet(tmp_path):
    import fit_rig

    t = np.linspace(0, 2, 200)
    rows = np.column_stack([t, dpend.ensemble.sample(fit_rig.RIG, t, (0.5, -0.4, -5, 1))[:, :2]])
    text = {"delimiter": ";", "header": "T; theta1; theta2", "encoding": "utf-8-sig"}
    np.savetxt(tmp_path / "swing.csv", rows, comments="", **text)
    printed = run(fit_rig.__file__, tmp_path, "--seed", "1")
    assert float(re.search(r"c2 +(\S+)", printed)[1]) == pytest.approx(fit_rig.RIG.c2, rel=1e-5)


@pytest.mark.parametrize(
    ("text", "words"),
    [("t;theta1\n0;1\n", "theta2"), ("t,theta1,theta2\n0,1,1\n0,1,1\n", "t must increase")],
)
def test_the_fit_refuses_bad_files(tmp_path, monkeypatch, capsys, text, words):
    (tmp_path / "swing.csv").write_text(text)
    monkeypatch.setattr(sys, "argv", ["fit_rig.py", str(tmp_path)])
    with pytest.raises(SystemExit):
        runpy.run_module("fit_rig", run_name="__main__")
    assert words in capsys.readouterr().err.rpartition("t,theta1,theta2: ")[2]


def test_ilqr_swings_up_the_pendubot():
    example = runpy.run_module("ilqr", run_name="__main__")
    system, upright = example["PENDUBOT"], example["UPRIGHT"]
    system.method = "dop853"
    end = one_by_one(system, example["TIMES"], system.state, {"torque1": example["plan"][1]})[-1]
    assert end == pytest.approx(upright, abs=0.01)
    system.method = "auto"
    ends = example["track"](*example["plan"], np.array([0.95, 1.05]))
    assert np.abs(ends - upright)[:, :2].max() < 0.1


def test_mppi_swings_up_and_balances_within_its_limits():
    example = runpy.run_module("mppi", run_name="__main__")
    assert np.all(np.abs(example["torques"]) <= example["LIMITS"].T + 1e-12)
    assert example["ROBOT"].points_of(example["states"][-40:]).tip.y.min() > 0.95


def test_the_cart_swings_up_and_balances():
    example = runpy.run_module("cart", run_name="__main__")
    assert example["states"][-1] == pytest.approx(example["UPRIGHT"], abs=0.01)
    assert np.abs(example["states"][:, 4]).max() < 2


def test_the_poles_are_gymnasiums_and_the_lqr_balances_both():
    example = runpy.run_module("poles", run_name="__main__")
    assert min(example["ours"], example["theirs"]) > 9000
    ours, theirs = example["Poles"](1), example["THEIRS"]
    observation = ours.reset(seed=3)[0][0]
    theirs.set_state(*example["ROBOT"].to_mujoco(ours.states[0]))
    for _ in range(10):
        action = example["lqr"](observation) + 0.02
        observation, reward, *_ = theirs.step(action)
        found = ours.step(action[None])
        assert found[0][0] == pytest.approx(observation, abs=1e-4)
        assert found[1][0] == pytest.approx(reward, abs=1e-4)


def test_ipopt_swings_up_the_acrobot():
    example = runpy.run_module("casadi_acrobot", run_name="__main__")
    system, inputs = example["ACROBOT"], {"torque2": example["plan"]}
    system.method = "dop853"
    end = one_by_one(system, example["TIMES"], system.state, inputs)[-1]
    assert end == pytest.approx(example["UPRIGHT"], abs=1e-3)
    assert np.abs(example["plan"]).max() <= example["LIMIT"] + 1e-6


def test_the_vector_environment():
    from gymnasium.wrappers.vector import RecordEpisodeStatistics

    example = runpy.run_module("vector_env", run_name="__main__")
    assert example["wins"] > 1024
    inner = example["Acrobots"](3)
    environments, episodes = RecordEpisodeStatistics(inner), []
    observations, _ = environments.reset(seed=1)
    alone = example["ACROBOT"].copy()
    alone.update(state=inner.states[2], m2=inner.masses[2], torque2=1)
    observations = environments.step(np.full((3, 1), 5.0))[0]
    assert inner.states[2] == pytest.approx(alone.sample([0.1])[0], abs=1e-7)
    for _ in range(500):
        observations, *_, info = environments.step(example["pump"](observations))
        assert observations in environments.observation_space
        if info:
            episodes += zip(*(info["episode"][key][info["_episode"]] for key in "rl"))
    assert len(episodes) >= 3 and all(-reward == length > 20 for reward, length in episodes)


def test_the_vector_environment_resets_only_what_is_asked():
    environments = runpy.run_module("vector_env")["Acrobots"](3)
    before, _ = environments.reset(seed=1)
    after, _ = environments.reset(options={"reset_mask": np.array([False, True, False])})
    assert (before == after).all(axis=1).tolist() == [True, False, True]


TRACKED = {"l1": 0.25, "l2": 0.22, "m2": 0.08}


def test_a_trackers_export_becomes_a_model_and_a_plot(tmp_path):
    import fit_tracker

    printed = run(fit_tracker.__file__, "--plot", tmp_path / "fit.png")
    for name, value in TRACKED.items():
        assert float(re.search(rf"{name} +(\S+)", printed)[1]) == pytest.approx(value, rel=5e-3)
    assert "left out: 61, 62, 170" in printed and "y down" in printed
    assert (tmp_path / "fit.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    "text",
    [
        "t,x\n0.5,1\n1,-2e-1\n",
        "\ufeffRun 3, 2026\r\n\r\n T ; X \r\n0,5;1\r\n;\r\n1;-0,2\r\n\r\n;;",
        "\tmass A\nt\tx\t\n.5\t1\t\n1\t-.2\t\n",
        '"t","x"\n"0,5","1"\n"1","-0,2"\n',
    ],
)
def test_tables_as_they_are_exported(tmp_path, text):
    from tables import read_table

    (tmp_path / "a.csv").write_text(text, encoding="utf-8", newline="")
    assert read_table(tmp_path / "a.csv")[["t", "x"]].to_numpy().tolist() == [[0.5, 1], [1, -0.2]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "a line of column names"),
        ("1,2\n3,4\n", "a line of column names"),
        ("t;x\n1;1.234,5\n", "not a number"),
        ("t,x\n0,5,1,5\n", "more cells than"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(tmp_path, text, words):
    from tables import read_table

    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(ValueError, match=words):
        read_table(tmp_path / "a.csv")
