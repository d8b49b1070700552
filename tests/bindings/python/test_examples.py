"""The examples, and every Python block in the README, the manual and the manual of 1.0."""

import os
import re
import subprocess
import sys
from pathlib import Path

import dpend
import numpy as np
import pytest
from support import ROOT, table

pytestmark = pytest.mark.usefixtures("examples")

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]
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
    if name in ("README.md:1", "python.md:1"):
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
@pytest.mark.parametrize("seed", range(2))
def test_the_fit_is_no_worse_than_the_authors(seed):
    import fit_rig

    swings = [fit_rig.read_swing(path) for path in Path(os.environ["DPEND_RIG"]).glob("*.csv")]
    fitted = fit_rig.fit(fit_rig.wrong_guess(seed), swings)
    assert len(swings) == 3
    for swing in swings:
        assert np.all(fit_rig.rms(fitted, swing) <= fit_rig.rms(fit_rig.PUBLISHED, swing))


def test_the_fit_recovers_simulated_swings(tmp_path):
    import fit_rig

    system, t = dpend.System(gravity=fit_rig.GRAVITY, **fit_rig.PUBLISHED), np.linspace(0, 2, 200)
    rows = np.column_stack([t, dpend.solve(system, (0, 2), (0.5, -0.4, -5, 1), t_eval=t).states])
    header = ",".join(fit_rig.COLUMNS)
    np.savetxt(tmp_path / "swing.csv", rows, delimiter=",", header=header, comments="")
    for line in run(fit_rig.__file__, tmp_path).splitlines()[-2:]:
        guess, fitted, _ = map(float, line.split()[-3:])
        assert guess > 0.01 and fitted == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("t;theta1\n0;1\n", "expected the columns"),
        ("t,theta1,theta2,omega1,omega2\n0,1,1,1,1\n1,1,,1,1\n", "theta2 in line 3"),
        ("T;theta1;theta2;omega1;omega2\n#N/A;1;1;1;1\n", "t in line 2 is '#N/A'"),
        ("t,theta1,theta2,omega1,omega2\n0,1,1,1,1\n0,1,1,1,1\n", "t must increase"),
    ],
)
def test_the_fit_refuses_bad_files(tmp_path, text, words):
    import fit_rig

    (tmp_path / "swing.csv").write_text(text)
    with pytest.raises(SystemExit, match=words):
        fit_rig.read_swing(tmp_path / "swing.csv")
