"""Fits of models with a cart or a formula's states, to synthetic recordings."""

import dpend
import numpy as np
import pytest
from dpend import InputError, Recording, System, ensemble

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

T = np.arange(600) / 100
PUSH = 1.5 * np.sin(3 * T) + np.sign(np.sin(7.3 * T))
RIG = {"l1": 0.3, "l2": 0.25, "m1": 0.4, "m2": 0.3, "friction1": 0.002}
CART = {"cart_mass": 1.2, "cart_friction": 0.8, "l1": 0.3, "l2": 0.25}
GUESS = {"cart_mass": 1.6, "cart_friction": 0.4, "l1": 0.34, "l2": 0.22}


def pushed_cart(**settings):
    system = System(**RIG | CART | settings, state=(1, 0.4, 0, 0, 0.1, 0.2))
    return system, ensemble.rollout(system, T, inputs={"cart_force": PUSH[:-1]})


def recording_of(kind, system, states, seed):
    random, inputs = np.random.default_rng(seed), {"cart_force": PUSH}
    cart = None if kind == "angles" else random.normal(states[:, 4], 5e-4)
    if kind != "markers":
        return Recording(T, random.normal(states[:, :2], 2e-3), cart=cart, inputs=inputs)
    points = system.points_of(states)
    seen = [
        (states[:, 4] + each.x + 1j * each.y) * 600 * np.exp(0.1j)
        for each in (points.elbow, points.tip)
    ]
    elbow, tip = (random.normal(np.c_[500 + z.real, 200 - z.imag], 0.4) for z in seen)
    return Recording(T, elbow=elbow, tip=tip, cart=cart, inputs=inputs)


def deviations(result, truth):
    return [(result.values[name] - value) / result.errors[name] for name, value in truth.items()]


@pytest.mark.parametrize("kind", ["angles", "cart", "markers"])
def test_a_cart_with_honest_standard_errors(kind):
    system, states = pushed_cart()
    found = []
    for seed in range(8):
        recording = recording_of(kind, system, states, seed)
        result = dpend.fit(System(**RIG | GUESS), [recording], list(CART))
        assert result.converged and not result.unfixed
        assert result.values == pytest.approx(CART, rel=0.02)
        found += deviations(result, CART)
    assert 0.6 < np.sqrt(np.mean(np.square(found))) < 1.5
    if kind != "angles":
        assert result.recordings[0].states == pytest.approx(states, abs=0.02)


def test_the_ends_and_the_dry_friction_of_a_rail():
    rail = {"cart_dry": 0.3, "cart_max": 0.3}
    system, states = pushed_cart(**rail, restitution=0.4)
    assert states[:, 4].max() > 0.299
    guess = System(**RIG | CART, cart_dry=0.2, cart_max=0.305, restitution=0.4)
    result = dpend.fit(guess, [recording_of("cart", system, states, 0)], list(rail))
    assert np.abs(deviations(result, rail)).max() < 4 and not result.bounds


def test_a_motors_lag_is_a_state_that_nothing_measures():
    truth, found = {"lag": 0.08, "gain": 0.2, "l2": 0.25}, []
    formula = "volts = 0; lag = 0.15; gain = 0.3; u' = (volts - u)/lag; torque1 = gain*u"
    system = System(**RIG | truth, formula=formula, state=(1, 0.4, 0, 0, 0.5))
    states = ensemble.rollout(system, T, inputs={"volts": PUSH[:-1]})
    for seed in range(8):
        angles = np.random.default_rng(seed).normal(states[:, :2], 2e-3)
        recording = Recording(T, angles, inputs={"volts": PUSH})
        result = dpend.fit(System(**RIG | {"l2": 0.22}, formula=formula), [recording], list(truth))
        assert result.converged
        assert result.recordings[0].states[50:] == pytest.approx(states[50:], abs=0.02)
        found += deviations(result, truth)
    assert 0.6 < np.sqrt(np.mean(np.square(found))) < 1.5


def test_a_state_without_any_effect_does_no_harm():
    system = System(**RIG, formula="cost' = theta1^2", state=(1, 0.4, 0, 0, 0))
    angles = np.random.default_rng(0).normal(system.copy().sample(T)[:, :2], 2e-3)
    system.l2 = 0.22
    result = dpend.fit(system, [(T, angles)], ["l2"])
    assert abs(deviations(result, {"l2": 0.25})[0]) < 4 and result.errors["l2"] < 1e-4


def test_a_cart_must_be_in_both_the_model_and_the_markers():
    system, states = pushed_cart()
    with pytest.raises(InputError, match="give it a cart_mass"):
        dpend.fit(System(), [Recording(T, states[:, :2], cart=states[:, 4])], ["l1"])
    with pytest.raises(InputError, match="cart_dry needs a model with a cart"):
        dpend.fit(System(), [(T, states[:, :2])], ["cart_dry"])
    with pytest.raises(InputError, match="give cart= too"):
        dpend.fit(system, [Recording(T, elbow=states[:, :2], tip=states[:, 2:4])], ["l1"])
    with pytest.raises(InputError, match=r"cart must have shape \(600,\)"):
        Recording(T, states[:, :2], cart=states[:, 4:])
