"""dpend.fit on recordings as people have them: with inputs, markers, offsets and bad frames."""

import dpend
import numpy as np
import pytest
from dpend import InputError, Recording, System, ensemble, fit
from test_fit import NOISE, TRUE, off, recording, scores

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RODS = {"l1": 0.25, "l2": 0.22, "m2": 0.8, "friction1": 0.004}


def rods(**model):
    return System(shape="rods", state=(2, 1, 0, 0), **model)


def driven(seed, duration=4, noise=NOISE):
    random = np.random.default_rng(seed)
    t = np.linspace(0, duration, 100 * duration + 1)
    inputs = {
        "torque1": 6 * np.sin(3 * t),
        "torque2": np.repeat(random.normal(0, 2, len(t)), 9)[: len(t)],
    }
    held = {name: values[:-1] for name, values in inputs.items()}
    # Another method, one interval at a time.
    states = ensemble.rollout(System(**TRUE, method="dop853"), t, (0.3, 0, 0, 0), held)
    return Recording(t, states[:, :2] + random.normal(0, noise, (len(t), 2)), inputs=inputs)


def filmed(seed, system=None, frames=240, tilt=0.07, y_down=True, noise=0.5):
    """At 60 frames a second and 900 pixels a metre, with the pivot at (640, 360)."""
    system, t = system or rods(**RODS), np.arange(frames) / 60
    angles = system.copy().sample(t)[:, :2] + tilt
    links = np.stack([np.sin(angles), np.cos(angles) * (1 if y_down else -1)], axis=-1)
    places = (640, 360) + 900 * np.cumsum(links * [[system.l1], [system.l2]], axis=1)
    places += np.random.default_rng(seed).normal(0, noise, places.shape)
    return t, places[:, 0], places[:, 1]


def markers(t, elbow, tip):
    return Recording(t, elbow=elbow, tip=tip)


def test_a_robot_under_recorded_torques():
    result = fit(System(**off(TRUE)), [driven(0)], list(TRUE))
    assert result.converged and not result.doubts and np.abs(scores(result, TRUE)).max() < 4
    assert result.rms == pytest.approx(NOISE, rel=0.1) and result.errors["m2"] < 0.01


def test_the_same_without_its_torques_is_not_explained():
    swing = driven(0, duration=10)
    with pytest.warns(RuntimeWarning, match="does not explain recording 0"):
        result = fit(System(**TRUE), [(swing.t, swing.angles)], list(TRUE))
    assert "far exceed its noise" in str(result) and len(result.doubts) == 1


@pytest.mark.parametrize(("tilt", "y_down"), [(0.07, True), (-0.5, False), (0.6, True)])
def test_markers_in_a_tilted_picture(tilt, y_down):
    swing = markers(*filmed(0, tilt=tilt, y_down=y_down))
    result = fit(rods(**off(RODS)), swing, list(RODS))
    assert np.abs(scores(result, RODS)).max() < 4 and result.errors["l2"] < 1e-3
    camera = result.recordings[0].camera
    assert camera.y_down == y_down and camera.tilt == pytest.approx(tilt, abs=2e-3)
    assert camera.pivot == pytest.approx((640, 360), abs=0.3)
    assert camera.scale == pytest.approx(900, rel=2e-3)


def test_markers_of_a_small_swing():
    system = rods(**RODS)
    system.state = 0.12, -0.1, 0, 0
    result = fit(rods(**off(RODS)), markers(*filmed(1, system, 600)), list(RODS))
    assert np.abs(scores(result, RODS)).max() < 4 and result.recordings[0].camera.y_down


def test_offsets_of_encoders_are_found_unless_given():
    t, angles = recording(System(**TRUE), 6, noise=1e-3)
    offsets = np.radians([1, -2])
    result = fit(System(**off(TRUE)), [(t, angles + offsets)], list(TRUE))
    assert np.abs(scores(result, TRUE)).max() < 4 and result.rms < 1.1e-3
    assert result.recordings[0].offsets == pytest.approx(offsets, abs=3e-4)
    known = fit(System(**TRUE), Recording(t, angles + offsets, offsets=offsets), list(TRUE))
    assert known.recordings[0].offsets == tuple(offsets) and known.rms < 1.1e-3
    assert known.errors["l1"] < result.errors["l1"]


@pytest.mark.parametrize("kind", ["inputs", "markers", "offsets"])
def test_standard_errors_are_the_scatter_of_repeated_fits(kind):
    def one(seed):
        if kind == "inputs":
            return fit(System(**TRUE), driven(seed, 1), ["l2", "m2"])
        if kind == "markers":
            return fit(rods(**RODS), markers(*filmed(seed, frames=60)), ["l2", "m2"])
        t, angles = recording(System(**TRUE), 2, seed)
        return fit(System(**TRUE), [(t, angles + 0.02)], ["l2", "m2"])

    true = {name: (RODS if kind == "markers" else TRUE)[name] for name in ("l2", "m2")}
    found = np.array([scores(one(seed), true) for seed in range(60)])
    # Three standard deviations of the mean, and of the deviation, of 60 normal numbers.
    assert np.abs(found.mean(axis=0)).max() < 0.39
    assert found.std(axis=0) == pytest.approx([1, 1], abs=0.28)


def test_swapped_frames_are_left_out_and_listed():
    t, elbow, tip = filmed(0)
    swapped = [0, 77, 78, 200]
    elbow[swapped], tip[swapped] = tip[swapped], elbow[swapped]
    tip[130] += 8
    tip[150:153] = np.nan
    result = fit(rods(**off(RODS)), markers(t, elbow, tip), list(RODS))
    assert result.recordings[0].bad_frames == (0, 77, 78, 130, 200)
    assert np.abs(scores(result, RODS)).max() < 4 and result.errors["l2"] < 1e-3
    assert "bad frames left out: 0, 77, 78, 130, 200" in str(result)


@pytest.mark.parametrize("seed", range(3))
def test_wild_angles_are_left_out(seed):
    t, angles = recording(System(**TRUE), 8, seed)
    random = np.random.default_rng(seed)
    wild = np.sort(random.choice(len(t), 12, replace=False))
    angles[wild, wild % 2] += random.uniform(0.15, 3, 12) * random.choice([-1, 1], 12)
    result = fit(System(**off(TRUE, seed)), [(t, angles)], list(TRUE))
    assert result.recordings[0].bad_frames == tuple(wild)
    assert np.abs(scores(result, TRUE)).max() < 4 and result.rms < 1.1 * NOISE


@pytest.mark.parametrize("guess", [0.5, 2.5, 6])
def test_friction_that_never_slips_has_only_a_lower_bound(guess):
    true = System(dry1=1, dry2=3, state=(1, 1, 0, 0), tol=1e-14)
    held, reader = 0, true.copy()
    for t in np.linspace(0, 3, 600):
        reader.advance_to(t)
        held = max(held, abs(reader.contact_torques[1]))
    result = fit(System(dry1=0.7, dry2=guess), [recording(true, 3, noise=1e-3)], ["dry1", "dry2"])
    ((name, lowest, highest),) = result.bounds
    assert (name, highest, result.errors["dry2"]) == ("dry2", np.inf, np.inf)
    assert 0.85 * held < lowest < held and abs(scores(result, {"dry1": 1})) < 4
    assert "only a lower bound" in str(result) and not result.unfixed


@pytest.mark.parametrize("true", [0.2, 0.6, 0.9])
def test_restitution_from_its_default(true):
    knee = {"min2": -0.5, "max2": 0.5, "state": (1.4, 1.4, 0, 0)}
    swing = recording(System(restitution=true, **knee), 4, noise=2e-3, rate=100)
    result = fit(System(**knee), [swing], ["restitution"])
    assert abs(scores(result, {"restitution": true})) < 4 and result.errors["restitution"] < 0.01


def test_a_long_chaotic_recording_takes_work_in_proportion(monkeypatch):
    from dpend._fitting.shooting import Shooting

    rows, follow = [], Shooting.follow

    def counted(self, values, piece, start):
        rows[-1] += piece.stop - piece.first
        return follow(self, values, piece, start)

    monkeypatch.setattr(Shooting, "follow", counted)
    true = {"l1": 1.0, "l2": 0.8, "m2": 1.3}
    for duration in 30, 300:
        rows.append(0)
        shares, swing = [], recording(System(**true), duration, rate=100)
        result = fit(System(**off(true)), [swing], list(true), progress=shares.append)
        assert result.converged and np.abs(scores(result, true)).max() < 4
        assert shares == sorted(shares) and len(shares) > 10 and shares[-1] == 1
    assert rows[1] < 15 * rows[0]


def test_progress_can_cancel():
    def cancel(share):
        if share > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(System(), [recording(System(), 5)], ["l1"], progress=cancel)


@pytest.mark.parametrize("start", [(2, -0.5, 0, 0), (0.3, 0.1, 0, 0), (0.03, 0, 0, 0)])
@pytest.mark.parametrize("width", [2, 4])
def test_degrees_are_named(start, width):
    t, measured = recording(System(**TRUE, state=start), 6, noise=3e-4, width=width, rate=100)
    with pytest.raises(InputError, match="look like degrees"):
        fit(System(**off(TRUE)), [(t, np.degrees(measured))], list(TRUE))


def test_a_fast_spin_in_radians_is_no_such_thing():
    swing = recording(System(**TRUE, state=(0, 1, 30, -20)), 2, rate=400)
    assert np.abs(scores(fit(System(**off(TRUE)), [swing], list(TRUE)), TRUE)).max() < 4


@pytest.mark.parametrize("scale", [1, 1 / 900])
def test_positions_given_as_states_are_named(scale):
    t, elbow, tip = filmed(0)
    with pytest.raises(InputError, match=r"positions of two markers.*elbow=\.\.\."):
        fit(rods(**RODS), [(t, scale * np.hstack([elbow, tip]))], ["l2"])


T, PAIRS = np.arange(9.0), np.ones((9, 2))


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "either angles, or both the markers"),
        ({"tip": PAIRS}, "either angles, or both the markers"),
        ({"angles": PAIRS, "elbow": PAIRS, "tip": PAIRS}, "either angles"),
        ({"rates": PAIRS, "elbow": PAIRS, "tip": PAIRS}, "not with markers"),
        ({"elbow": PAIRS, "tip": PAIRS * np.nan}, "0 values of both markers"),
        ({"elbow": PAIRS, "tip": PAIRS[1:]}, r"tip must have shape \(9, 2\)"),
        ({"angles": PAIRS, "inputs": {"torque1": T[2:]}}, "a value for each of the 9 times"),
        ({"angles": PAIRS, "inputs": {"torque1": T * np.nan}}, "row 0: the input torque1"),
        ({"angles": PAIRS, "inputs": {"torque": T}}, "not 'torque'"),
        ({"angles": PAIRS, "inputs": {"m2": T + 1}}, "m2 is a recorded input"),
    ],
)
def test_bad_recordings_are_named(given, words):
    with pytest.raises(InputError, match=words):
        fit(System(), [dpend.Recording(T, **given)], ["m2"])
