"""Rollouts and their derivatives, against the reference table and loops over single systems."""

import pickle

import dpend
import numpy as np
import pytest
from dpend import System, ensemble
from steering import KNOTS, MODELS, START, TORQUES, differences, gradient_of_cost, model, one_by_one
from support import same_bits, spring, system_for, table

RANDOM = np.random.default_rng(16)
STARTS, PUSHES = RANDOM.uniform(-1, 1, (70, 4)), RANDOM.uniform(-3, 3, (70, 5))


@pytest.mark.parametrize("name", MODELS)
def test_a_rollout_is_a_loop_over_one_system(name):
    system, parameter = model(name)
    inputs = {"torque2": TORQUES, "pivot_ax": -TORQUES}
    if name == "saturated":
        inputs[parameter] = 5 + TORQUES
    expected = one_by_one(system, KNOTS, START, inputs)
    assert ensemble.rollout(system, KNOTS, START, inputs) == pytest.approx(expected, abs=1e-11)


def test_other_methods_and_callbacks_roll_out_too():
    system, inputs = System(), {"torque2": TORQUES}
    system.add_force(spring)
    expected = one_by_one(system, KNOTS, START, inputs)
    assert ensemble.rollout(system, KNOTS, START, inputs) == pytest.approx(expected, abs=1e-10)
    with pytest.raises(dpend.InputError, match="force callback"):
        ensemble.linearise(system, KNOTS, START, inputs)


@pytest.mark.parametrize("options", [{}, {"workers": 2, "progress": lambda done: None}])
def test_members_broadcast_and_have_the_same_bits_as_alone(options):
    masses, carts = np.array([[1.0], [2.0]]), np.stack([TORQUES, -TORQUES])[:, None]
    members = STARTS, {"torque2": PUSHES, "pivot_ax": carts}
    states = ensemble.rollout(System(), KNOTS, *members, vary={"m2": masses}, **options)
    path = ensemble.linearise(System(), KNOTS, *members, vary={"m2": masses}, **options)
    assert states.shape == (2, 70, 6, 4) and same_bits(path.states, states)
    for i, j in (0, 0), (1, 33), (1, 69):
        inputs = {"torque2": PUSHES[j], "pivot_ax": carts[i, 0]}
        alone = ensemble.linearise(System(m2=masses[i, 0]), KNOTS, STARTS[j], inputs)
        assert same_bits(alone.states, states[i, j])
        assert same_bits(alone.matrices, path.matrices[i, j])


def test_inputs_alone_make_members():
    out = np.empty((70, 6, 4))
    states = ensemble.rollout(
        System(), KNOTS, START, {"torque1": PUSHES}, vary={"omega1": 2, "m1": 3}, out=out
    )
    expected = one_by_one(System(m1=3), KNOTS, [0.3, 0.1, 2, 2], {"torque1": PUSHES[9]})
    assert states is out and states[9] == pytest.approx(expected, abs=1e-11)


def test_no_intervals_and_no_members():
    assert same_bits(ensemble.rollout(System(), [3], START, {"torque1": []}), [START])
    assert ensemble.linearise(System(), KNOTS, START, {"m1": PUSHES[:0]}).B.shape == (0, 5, 4, 1)


def test_a_job_that_proves_long_moves_to_threads():
    arguments = System(), np.arange(6) * 30, STARTS, {"pivot_ax": PUSHES}
    shared, alone = (ensemble.linearise(*arguments, workers=n) for n in (2, 1))
    assert same_bits(shared.states, alone.states) and same_bits(shared.matrices, alone.matrices)


@pytest.mark.parametrize("row", table("gradients.csv"), ids=lambda r: f"{r['case']}-{r['by']}")
def test_sensitivities_match_the_reference(row):
    _, found = ensemble.sensitivities(system_for(row), [float(row["t"])], wrt=[row["by"]])
    expected = [float(row[name]) for name in dpend.State._fields]
    assert found[0, :, 0] == pytest.approx(expected, abs=float(row["allowed"]))


def test_sensitivities_of_many_members_from_a_later_time():
    system, masses = model("saturated")[0], np.linspace(1, 2, 70)
    states, found = ensemble.sensitivities(
        system, KNOTS, STARTS, ["omega2", "m2"], vary={"m2": masses}, start_time=KNOTS[0]
    )

    def alone(x):
        system.m2 = x[1]
        return one_by_one(system, KNOTS, [*STARTS[50, :3], x[0]], {})

    x = np.array([STARTS[50, 3], masses[50]])
    assert found.shape == (70, 6, 4, 2) and states[50] == pytest.approx(alone(x), abs=1e-11)
    assert found[50] == pytest.approx(differences(alone, x), abs=1e-7)


def test_a_and_b_of_every_interval():
    system = model("saturated")[0]
    path = ensemble.linearise(system, KNOTS, START, {"torque2": TORQUES})
    assert pickle.loads(pickle.dumps(path)).wrt == ("torque2",)
    for n, torque in enumerate(TORQUES):
        expected = differences(
            lambda x, n=n: one_by_one(system, KNOTS[n : n + 2], x[:4], {"torque2": x[4:]})[1],
            np.r_[path.states[n], torque],
        )
        assert np.hstack([path.A[n], path.B[n]]) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("name", MODELS)
def test_the_gradient_of_a_cost(name):
    system, parameter = model(name)
    rollout = system, KNOTS, START, {"torque2": TORQUES}
    found = ensemble.gradient(*rollout, by_states=lambda x: 2 * (x - 1), wrt=["torque2", parameter])
    flat = np.r_[found.start, found.inputs["torque2"], found.inputs[parameter].sum()]
    assert flat == pytest.approx(gradient_of_cost(system, parameter), abs=1e-6)
    again = ensemble.gradient(*rollout, by_states=2 * (found.states - 1))
    assert again.inputs["torque2"] == pytest.approx(found.inputs["torque2"], abs=1e-12)


@pytest.mark.parametrize("call", [ensemble.rollout, ensemble.linearise])
def test_a_bad_member_spoils_no_other(call):
    pushes = PUSHES.copy()
    pushes[41, 2] = np.nan
    with pytest.raises(dpend.MemberError, match=r"1 of 70 .*\[41\]: .*torque2 = nan") as caught:
        call(System(), KNOTS, STARTS, {"torque2": pushes})
    states = getattr(caught.value.partial, "states", caught.value.partial)
    good = ensemble.rollout(System(), KNOTS, STARTS, {"torque2": PUSHES})
    assert same_bits(np.delete(states, 41, 0), np.delete(good, 41, 0))
    assert same_bits(states[41, :3], good[41, :3]) and np.isnan(states[41, 3:]).all()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"inputs": {"torque2": np.zeros(6)}}, r"'torque2'.*\(\.\.\., 5\).*\(6,\)"),
        ({"inputs": {"torque2": 1.0}}, r"'torque2'.*\(\.\.\., 5\)"),
        ({"inputs": {"torque2": PUSHES[:3]}}, r"\(70,\), 'inputs': \(3,\)"),
        ({"inputs": {"m1": PUSHES[:3], "m2": PUSHES}}, r"'m1': \(3, 5\), 'm2': \(70, 5\)"),
        ({"inputs": {"torque": PUSHES}}, "not 'torque'; did you mean"),
        ({"inputs": {"m1": PUSHES}, "vary": {"m1": 1}}, "m1 is both an input and varied"),
        ({"times": [0, 2, 1]}, r"times\[2\]"),
        ({"times": [0, np.nan]}, "times = nan"),
        ({"times": []}, "times is empty"),
        ({"wrt": ["mass"]}, "wrt takes .* not 'mass'"),
    ],
)
def test_bad_arguments_are_named(changes, words):
    with pytest.raises(dpend.InputError, match=words):
        ensemble.linearise(System(), **{"times": KNOTS, "starts": STARTS} | changes)


def test_bad_names_and_costs_are_named():
    with pytest.raises(TypeError, match=r"list of names, such as \['m2'\]"):
        ensemble.sensitivities(System(), [1], wrt="m2")
    with pytest.raises(dpend.InputError, match=r"by_states .*\(6, 4\).*\(4,\)"):
        ensemble.gradient(System(), KNOTS, by_states=np.ones(4))


def test_a_gradient_that_overflows_is_an_error():
    with pytest.raises(dpend.IntegrationError, match="overflows"):
        ensemble.gradient(System(), np.arange(1001.0), by_states=np.ones_like)
