import math
import subprocess
import sys

import dpend
import matplotlib.pyplot as plt
import numpy as np
import pytest
from dpend import System, chaos, ensemble, plot
from PIL import Image

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def draw_and_close():
    yield
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()
    plt.close("all")


@pytest.fixture(scope="module")
def solution():
    return dpend.solve(System(), (0, 10), t_eval=np.linspace(0, 10, 501))


def test_angles(solution):
    first, second = plot.angles(solution).lines
    assert np.array_equal(first.get_xydata().T, [solution.t, solution.theta1])
    assert np.array_equal(second.get_ydata(), solution.theta2)


def test_wrapped_curves_break_at_the_edges(solution):
    wrapped = plot.angles(solution, wrap=True).lines[1].get_ydata()
    assert np.array_equal(wrapped, plot.phase_portrait(solution).lines[0].get_xdata(), True)
    assert np.nanmax(np.abs(wrapped)) == math.pi and np.nanmax(np.abs(np.diff(wrapped))) < 0.5


def test_energy(solution):
    _, (left, right) = plt.subplots(1, 2)
    assert plot.energy(solution, left) is left
    assert left.lines[2].get_ydata() == pytest.approx(1.3138419739773347)
    assert np.abs(plot.energy(solution, right, variation=True).lines[0].get_ydata()).max() < 1e-11


def test_section_shows_momentum():
    orbits = [chaos.section(System(), 30, (0, 0.1, rate, 0)) for rate in (1, 2)]
    assert np.array_equal(plot.section(orbits).lines[1].get_ydata(), orbits[1].p2)
    assert len(plot.section(orbits[0]).lines) == 1


def test_sections_of_an_ensemble():
    found = ensemble.section(System(), 30, [[(0, 0.1, 1, 0)], [(0, 0.1, 2, 0)]], link=2)
    _, second = plot.section(found, link=1).lines
    assert np.array_equal(second.get_ydata(), found.momenta[1, 0, :, 0], equal_nan=True)


@pytest.mark.parametrize("show", ["exponent", "megno"])
def test_chaos_map(show):
    cells = ensemble.chaos_map(System(), 5, (3, 2), window={"theta1": (1, 2), "m2": (1, 5)})
    ax = plot.chaos_map(cells, show=show)
    assert np.array_equal(ax.collections[0].get_array().ravel(), getattr(cells, show).ravel())
    assert (ax.get_ylabel(), ax.get_ylim()) == ("m2 (kg)", (1, 5))


def test_bifurcation():
    diagram = ensemble.bifurcation(System(), "torque1", [1, 2], 1, skip=0, count=3)
    (dots,) = plot.bifurcation(diagram, show="omega2").lines
    assert list(dots.get_xdata()) == [1, 1, 1, 2, 2, 2]
    assert np.array_equal(dots.get_ydata(), diagram.states[..., 3].ravel())


def test_a_family_is_dotted_where_it_is_unstable():
    start = chaos.periodic_orbit(System(), (0.2, -0.28, 0, 0), 1.2)
    family = chaos.follow_orbit(System(), start, "energy", -5, step=1)
    stable, unstable, *_ = plot.families(family).lines
    assert (stable.get_linestyle(), unstable.get_linestyle()) == ("-", ":")
    assert unstable.get_xdata()[0] == family.values[family.bifurcations[0]]


@pytest.mark.parametrize("duration", [10, -10, 1e-3])
def test_flip_map(duration):
    flips = ensemble.flip_map(System(), duration, (12, 8))
    ax = plot.flip_map(flips)
    assert np.array_equal(ax.collections[0].get_array().mask.reshape(8, 12), np.isinf(flips.times))
    assert ax.get_xlim() == pytest.approx((-math.pi, math.pi))


@pytest.mark.parametrize("end", [1, -1])
def test_animation_follows_the_motion_between_sparse_rows(end, tmp_path):
    _, ax = plt.subplots(figsize=(2, 2))
    animation = plot.animate(dpend.solve(System(), (0, end), t_eval=[0, end]), ax, fps=5)
    animation.save(tmp_path / "swing.gif", writer="pillow")
    with Image.open(tmp_path / "swing.gif") as picture:
        assert (picture.n_frames, picture.info["duration"]) == (6, 200)
    tip = System().points_of(System().sample(np.linspace(0, end, 201))).tip
    assert ax.lines[0].get_xydata() == pytest.approx(np.transpose([tip.x, tip.y]), abs=1e-11)


def test_the_extras_are_imported_only_on_request():
    check = "import dpend, sys; assert not {'matplotlib', 'distributed', 'tqdm'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_several_runs_share_one_animation(tmp_path):
    systems = System(), System(state=(2, -0.5, 0, 0))
    _, ax = plt.subplots(figsize=(2, 2))
    runs = [dpend.solve(system, (0, end)) for system, end in zip(systems, (0.4, 1))]
    plot.animate(runs, ax, fps=5).save(tmp_path / "swings.gif", writer="pillow")
    for system, end, links in zip(systems, (0.4, 1), ax.lines[1::2], strict=True):
        tip = system.points_of(system.sample([end])[0]).tip
        assert links.get_xydata()[2] == pytest.approx([tip.x, tip.y], abs=1e-11)
