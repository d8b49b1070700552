import gc
import math
import traceback
import weakref

import dpend
import numpy as np
import pytest
from dpend import Flip, Integrator, Load, Status, System, chaos, control, ensemble
from support import euler, same_bits

THETA1_AT_1 = -1.5991462460017583


def with_callback(kind, callback):
    system = System()
    if kind == "force":
        system.add_force(callback)
    elif kind == "event":
        system.add_event(callback)
    elif kind == "listener":
        system.add_event(Flip())
        system.listener = callback
    elif kind == "attempt":
        system.method = Integrator(callback)
    elif kind == "interpolate":
        system.method = Integrator(euler, interpolate=callback)
    else:
        system.method = Integrator(euler)
        system.add_force(callback)
    return system


KINDS = ["force", "event", "listener", "attempt", "interpolate", "force within attempt"]


def assert_arrives_intact(error, make_call):
    calls = []

    def culprit(*_):
        calls.append(1)
        raise error

    with pytest.raises(type(error)) as caught:
        make_call(culprit)
    assert caught.value is error and len(calls) == 1
    assert traceback.extract_tb(error.__traceback__)[-1].name == "culprit"
    with pytest.raises(dpend.InputError):  # Nothing is left over for the next failure.
        System(l1=-1)


@pytest.mark.parametrize("error", [KeyError, StopIteration, KeyboardInterrupt, SystemExit])
@pytest.mark.parametrize("kind", KINDS)
def test_exceptions_arrive_intact(kind, error):
    assert_arrives_intact(error(), lambda f: with_callback(kind, f).advance_to(3.0005))
    assert_arrives_intact(error(), lambda f: dpend.solve(with_callback(kind, f), (0, 3.0005)))


@pytest.mark.parametrize(
    "call",
    [
        lambda system: system.reactions,
        lambda system: system.derivative(0, system.state),
        lambda system: control.linearisation(system, system.state),
        lambda system: chaos.transition_matrix(system, 1),
        lambda system: chaos.lyapunov_spectrum(system, 1),
        lambda system: ensemble.advance(system, 1, np.ones((40, 4))),
    ],
)
def test_exceptions_arrive_from_every_kind_of_call(call):
    assert_arrives_intact(KeyError(), lambda force: call(with_callback("force", force)))


def test_exceptions_arrive_from_worker_threads():
    system = with_callback("force", lambda t, y: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ensemble.advance(system, 1, np.ones((100, 4)), workers=3)


def test_the_last_good_state_is_kept():
    system = System()
    force = system.add_force(lambda t, y: (0 / (t < 0.5), 0))
    with pytest.raises(ZeroDivisionError):
        system.advance_to(1)
    assert 0 < system.t <= 0.5
    system.remove_force(force)
    system.advance_to(1)
    assert system.state.theta1 == pytest.approx(THETA1_AT_1, abs=1e-11)


@pytest.mark.parametrize(
    ("kind", "result", "error", "words"),
    [
        ("force", None, dpend.InputError, "force's result"),
        ("force", (1, 2, 3), dpend.InputError, "2 numbers"),
        ("force", Load(fx1=math.inf), dpend.IntegrationError, "force"),
        ("event", None, TypeError, "must return a number"),
        ("event", math.nan, dpend.IntegrationError, "event"),
    ],
)
def test_bad_results(kind, result, error, words):
    with pytest.raises(error, match=words):
        with_callback(kind, lambda t, y: result).advance_to(1)


def test_loads_add_up_to_the_built_in_forces():
    system = System()
    system.add_force(lambda t, y: Load(fx1=2, fx2=2))
    system.add_force(lambda t, y: np.array([-0.5, 0.5]))
    expected = System(wind_force=2, torque2=0.5).sample([1])
    assert system.sample([1]) == pytest.approx(expected, abs=1e-11)


def test_a_listener_reads_the_system_at_the_hit():
    system, seen = System(), []
    system.add_event(Flip())
    system.listener = lambda hit: seen.append((hit, system.state, system.budget))
    system.advance_to(5)
    assert seen and all(hit.state == state and budget == math.inf for hit, state, budget in seen)


@pytest.mark.parametrize("outer", [lambda s: s.advance_to(1), lambda s: s.reactions])
@pytest.mark.parametrize("inner", [System.close, System.step, lambda s: s.update(l1=2)])
def test_a_callback_cannot_change_its_system(outer, inner):
    system = System()
    system.add_force(lambda t, y: inner(system))
    with pytest.raises(dpend.Error) as caught:
        outer(system)
    assert caught.value.status == Status.BUSY and system.l1 == 1


def test_callbacks_live_as_long_as_some_handle_needs_them():
    def force(t, y):
        return 1, 0

    system, reference = System(), weakref.ref(force)
    force_id = system.add_force(force)
    twin, estimate = system.copy(), chaos.Lyapunov(system)
    system.remove_force(force_id)
    del force
    gc.collect()
    assert twin.sample([1]) == pytest.approx(System(torque1=1).sample([1]), abs=1e-11)
    twin.close()
    gc.collect()
    assert estimate.advance_to(0.1) == Status.OK
    estimate.close()
    gc.collect()
    assert reference() is None


def bogacki_shampine(attempt):
    t, h, y, f = attempt.t, attempt.h, attempt.y, attempt.derivative
    k1 = f(t, y)
    k2 = f(t + h / 2, y + h / 2 * k1)
    k3 = f(t + 0.75 * h, y + 0.75 * h * k2)
    attempt.change[:] = h * (2 * k1 + 3 * k2 + 4 * k3) / 9
    attempt.error = h * (-5 * k1 + 6 * k2 + 8 * k3 - 9 * f(t + h, y + attempt.change)) / 72


@pytest.mark.parametrize("variables", ["selected", "rates", "canonical"])
def test_an_adaptive_integrator(variables):
    method = Integrator(
        bogacki_shampine,
        control="error_estimate",
        error_order=3,
        min_tolerance=1e-7,
        variables=variables,
    )
    system = System(method=method)
    assert system.method is method
    assert system.sample([1])[0, 0] == pytest.approx(THETA1_AT_1, abs=1e-5)


def test_own_length_workspace_and_dense_output():
    seen = []

    def attempt(step):
        step.h = 0.25
        step.change[:] = [0.5, 0, 0, 0]
        seen.append((step.restarted, step.workspace[0]))
        step.workspace[0] += 1

    def interpolate(step):
        step.dense = [np.zeros(4), step.change]

    method = Integrator(attempt, control="own_length", interpolate=interpolate)
    states = System(method=method, state=(0, 1, 0, 0)).sample([0.125, 0.625])
    assert same_bits(states[:, 0], [0.125, 1.125])
    assert seen == [(True, 0), (False, 1), (False, 2)]


def test_an_attempt_that_is_kept_is_harmless():
    kept = []
    with System(method=Integrator(lambda step: (euler(step), kept.append(step)))) as system:
        start = system.state
        system.step()
    assert kept[0].y == pytest.approx(start)
    with pytest.raises(dpend.Error, match="only inside"):
        kept[0].derivative(0, start)


def test_too_much_dense_output():
    system = System(method=Integrator(lambda step: setattr(step, "dense", np.zeros((25, 4)))))
    with pytest.raises(dpend.InputError, match="the most is 24"):
        system.step()
