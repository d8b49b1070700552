"""dpend.fit, on swings whose model and noise are known."""

import dpend
import numpy as np
import pytest
from dpend import System, plot

TRUE = {"l1": 1.0, "l2": 0.8, "m2": 1.3, "friction1": 0.02, "friction2": 0.01}
NOISE = 0.01


def recording(system, duration, seed=0, noise=NOISE, width=2, rate=50):
    random = np.random.default_rng(seed)
    t = system.t + np.sort(random.uniform(0, duration, round(rate * duration)))
    return t, system.copy().sample(t)[:, :width] + noise * random.normal(size=(len(t), width))


def spoiled(t, measured):
    """Wrapped, with values missing here and there, and all of them for a while."""
    measured = (measured + np.pi) % (2 * np.pi) - np.pi
    measured[np.random.default_rng(1).random(measured.shape) < 0.1] = np.nan
    measured[(t > 2) & (t < 2.7)] = np.nan
    return t, measured


def off(true, seed=0):
    factors = np.random.default_rng(seed).choice([0.7, 1.3], len(true))
    return {name: value * factor for (name, value), factor in zip(true.items(), factors)}


def scores(result, true):
    return np.array([(result.values[name] - true[name]) / result.errors[name] for name in true])


@pytest.mark.parametrize(
    ("duration", "rate", "whole"), [(10, 50, True), (10, 10, True), (25, 30, False)]
)
def test_a_chaotic_swing_from_a_guess_30_percent_off(duration, rate, whole):
    swing, guess = spoiled(*recording(System(**TRUE), duration, rate=rate)), System(**off(TRUE))
    result = dpend.fit(guess, [swing], list(TRUE))
    assert result.converged and not result.unfixed and np.abs(scores(result, TRUE)).max() < 4
    assert result.rms == pytest.approx(NOISE, rel=0.2) and result.errors["l2"] < 1e-3
    assert (len(result.recordings[0].pieces) == 1) == whole
    assert result.system.m2 == result.values["m2"] and guess.m2 == off(TRUE)["m2"]


def test_exact_data_give_the_model_and_the_start():
    t, states = recording(System(**TRUE), 6, noise=0, width=4)
    result = dpend.fit(System(**off(TRUE, 3)), [(t, states[:, :2])], list(TRUE))
    assert result.values == pytest.approx(TRUE, rel=1e-9)
    assert result.recordings[0].start == pytest.approx(states[0], abs=1e-9)
    assert result.system.sample(t) == pytest.approx(states, abs=1e-7)


def test_standard_errors_are_the_scatter_of_repeated_fits():
    true = {"l2": 0.8, "friction1": 1.0}  # Far from their bounds, which would narrow the scatter.
    system = System(**true)
    noise = np.array([0.002, 0.01, 0.3, 0.05])
    swings = (recording(system, 1, seed, noise, width=4, rate=80) for seed in range(100))
    found = np.array([scores(dpend.fit(system, [swing], list(true)), true) for swing in swings])
    # Three standard deviations of the mean, and of the deviation, of 100 normal numbers.
    assert np.abs(found.mean(axis=0)).max() < 0.3
    assert found.std(axis=0) == pytest.approx([1, 1], abs=0.21)


def test_several_recordings_with_a_formula_and_dry_friction():
    formula, true = "a = 2; torque1 = a*sin(3*t)", {"a": 2, "m2": 1.3, "dry2": 0.3}
    first, second = (System(formula=formula, t=t, state=(t, 1, 0, 0), **true) for t in (0, 1))
    swings = [recording(first, 3), recording(second, 2, 1, noise=3 * NOISE, width=4)]
    result = dpend.fit(System(formula=formula, a=1.4, m2=1.7), swings, list(true))
    assert np.abs(scores(result, true)).max() < 4 and result.errors["dry2"] < 0.03
    assert result.recordings[1].rms == pytest.approx([3 * NOISE] * 2, rel=0.2)
    figure = plot.fit(result)
    assert len(figure.axes) == 4
    assert figure.axes[3].lines[1].get_ydata() == pytest.approx(result.recordings[1].misses[:, 1])


def test_a_swing_that_rests_on_a_stop():
    true = {"max2": 0.2, "l2": 0.8}
    swing = recording(System(state=(-1, -0.8, 0, 0), **true), 4)
    result = dpend.fit(System(state=(0, 0, 0, 0), **off(true)), [swing], list(true))
    assert np.abs(scores(result, true)).max() < 4 and result.rms < 1.2 * NOISE


def test_what_the_data_cannot_fix_is_named():
    """Only the ratio of the masses counts, and charge1 does nothing."""
    system = System(m2=2)
    result = dpend.fit(system, [recording(system, 3)], ["m1", "m2", "l1", "charge1"])
    masses, charge = sorted(result.unfixed, key=len, reverse=True)
    assert masses == pytest.approx({"m1": 0.5, "m2": 1}, rel=0.02) and charge == {"charge1": 1}
    assert result.errors["m1"] == np.inf and abs(scores(result, {"l1": 1})) < 4
    assert "cannot see a change along: m1 +0.5" in str(result)


def test_the_start_alone_with_masked_gaps():
    t, states = recording(System(), 2, noise=0, width=4)
    result = dpend.fit(System(), [(t, np.ma.masked_greater(states[:, :2], 2))], [])
    assert result.recordings[0].start == pytest.approx(states[0], abs=1e-9)


T, ANGLES = np.arange(9.0), np.ones((9, 2))


@pytest.mark.parametrize(
    ("recordings", "free", "words"),
    [
        ([], ["m1"], "recordings is empty"),
        ((T, ANGLES), ["m1"], r"one recording is \[\(t, measured\)\]"),
        ([(T, ANGLES.T)], ["m1"], r"\(9, 2\) or \(9, 4\), but has shape \(2, 9\)"),
        ([(T, ANGLES), (T % 5, ANGLES)], ["m1"], r"recordings\[1\], row 5: t must increase"),
        ([(T * np.nan, ANGLES)], ["m1"], "row 0: t must be finite"),
        ([(T, ANGLES * np.inf)], ["m1"], "measured is infinite"),
        ([(T, ANGLES * [1, np.nan])], ["m1"], "0 values of theta2"),
        ([(T[:3], ANGLES[:3])], ["m1", "l1"], "6 measured numbers are too few for 8"),
        ([(T, ANGLES)], ["mass"], "free takes .* not 'mass'"),
        ([(T, ANGLES)], ["m1", "m1"], "m1 twice"),
        ([(T, ANGLES)], ["max2"], "max2 = inf: .* finite guess"),
    ],
)
def test_bad_arguments_are_named(recordings, free, words):
    with pytest.raises(dpend.InputError, match=words):
        dpend.fit(System(), recordings, free)


def test_a_guess_that_cannot_run_is_explained():
    with pytest.raises(dpend.IntegrationError, match="cannot follow the recordings"):
        dpend.fit(System(friction2=1e9), [recording(System(), 1)], ["m1"])
