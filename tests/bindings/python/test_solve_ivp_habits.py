"""Code that was written for solve_ivp. The expected values are SciPy's, from DOP853 at 1e-13."""

import copy
import functools
import math
import multiprocessing
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor

import dpend
import numpy as np
import pytest
from dpend import Crossing, Flip, System, solve
from scipy.integrate import solve_ivp
from scipy.interpolate import interp1d
from support import same_bits

START = (1, 0.5, 0, 0)
FIRST_ZERO = 0.648541156  # Of theta1, from the default start.
THETA1_AT_4 = -0.860226119


def scipy_solution(end, start=START, **arguments):
    tight = {"method": "DOP853", "rtol": 1e-13, "atol": 1e-13}
    return solve_ivp(System().derivative, (0, end), start, **tight, **arguments)


def first_hit(event, start=None):
    return solve(System(), (0, 2), start, events=event).t_events[0][0]


def pulsed(begin, length, **settings):
    system = System(state=(0, 0, 0, 0), **settings)
    system.add_force(lambda t, y: (begin < t < begin + length, 0))
    return system


def test_a_short_force_is_not_stepped_over():
    expected = -0.007025086, 0.018912275, -0.047520391, 0.102478699
    solution = solve(pulsed(1.1, 0.1), (0, 4), dense_output=True)
    assert solution.states[-1] == pytest.approx(expected, abs=1e-9)
    assert solution.sol(4) == pytest.approx(expected, abs=1e-9)
    assert solution.sol(np.linspace(0, 4, 101))[:, -1] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("begin", "length", "max_step"), [(0.3, 0.1, math.inf), (9.63, 0.1, math.inf), (2, 2e-3, 1e-3)]
)
def test_without_gravity_a_pulse_leaves_its_angular_momentum(begin, length, max_step):
    solution = solve(pulsed(begin, length, gravity=0), (0, begin + 0.3), max_step=max_step)
    assert solution.momentum.angular[-1] == pytest.approx(length, abs=1e-9)


def test_an_event_gets_array_arithmetic():
    assert first_hit(lambda t, y: np.linalg.norm(y[:2] + y[2:]) - 4) == pytest.approx(
        0.487876020, abs=1e-9
    )


def test_an_events_state_keeps_its_names():
    seen, system = [], System(state=START)
    system.add_event(lambda t, y: seen.append(y) or 1)
    system.advance_to(0.01)
    y = seen[0]
    theta1, theta2, omega1, omega2 = y
    assert (y.theta1, y.theta2, y.omega1, y.omega2) == (theta1, theta2, omega1, omega2) == START
    assert y._replace(omega1=3) == (1, 0.5, 3, 0) and y._asdict()["theta2"] == 0.5
    assert type(2 * y) is np.ndarray and isinstance(y.sum(), float) and y @ y == 1.25
    assert not hasattr(y[2:], "theta1")


def test_a_run_restarted_from_a_hit_does_not_fire_at_once():
    def wall(t, y):
        return y[0]

    wall.terminal = True
    t, y = 0, START
    for _ in range(3):
        solution = solve(System(), (t, 3), y, events=wall)
        t, y = solution.t_events[0][0], solution.y_events[0][0] * [1, 1, -1, 1]
    solution = solve(System(), (t, 3), y, events=wall)
    assert solution.status == 0 and solution.theta1[-1] == pytest.approx(0.174206217, abs=1e-9)


@pytest.mark.parametrize(
    "event", [lambda t, y: max(y[0], 0), lambda t, y: y[0] < 0, lambda t, y: y.theta1 > 0]
)
def test_an_event_that_stays_at_zero_or_is_boolean(event):
    assert first_hit(event) == pytest.approx(FIRST_ZERO, abs=1e-9)


def test_an_event_is_not_called_past_the_span():
    table = interp1d([0, 2], [0, 0.2])
    assert first_hit(lambda t, y: y[0] - table(t), START) == pytest.approx(0.496331545, abs=1e-9)


@pytest.mark.parametrize("method", ["taylor", "dop853", "gauss8"])
@pytest.mark.parametrize("start", [1.7e9, 1e14, -1e15])
def test_each_row_on_a_huge_clock_holds_the_state_at_its_time(start, method):
    solution = solve(System(), (start, start + 4), START, method)
    assert solution.theta1[-1] == pytest.approx(THETA1_AT_4, abs=1e-9)
    expected = scipy_solution(4, t_eval=solution.t - start).y
    np.testing.assert_allclose(solution.y, expected, atol=1e-9, rtol=0)


def test_frames_on_a_huge_clock_move():
    system = System(t=1e17, state=START)
    for _ in range(240):
        system.advance_by(1 / 60)
    assert system.state.theta1 == pytest.approx(THETA1_AT_4, abs=1e-9)


def test_args_go_to_the_event_functions():
    def above(t, y, level, index):
        return y[index] - level

    above.direction, above.terminal = -1, 2
    ours = solve(System(), (0, 9), START, None, None, False, [above, Flip()], True, (0.25, 1))
    theirs = scipy_solution(9, events=lambda t, y: y[1] - 0.25).t_events[0]
    assert ours.status == 1 and ours.t_events[0] == pytest.approx(theirs[[0, 2]], abs=1e-9)
    with pytest.warns(UserWarning, match="args has no effect"):
        solve(System(), (0, 1), args=(2.0,))


@pytest.mark.parametrize("method", ["taylor", "dop853", "gauss8"])
def test_max_step_and_first_step(method):
    limits = {"max_step": 0.004, "first_step": 1e-5, "dt": 0.05}
    solution = solve(System(), (0, 4), START, method, dense_output=True, **limits)
    steps = np.diff(solution.t)
    assert 0 < steps[0] <= 1e-5 and steps.max() == pytest.approx(0.004) and len(steps) < 1100
    assert solution.theta1[-1] == pytest.approx(THETA1_AT_4, abs=1e-9)
    assert solution.sol(solution.t) == pytest.approx(solution.y, abs=1e-12)
    assert solution.system.max_step == 0.004
    sampled = solve(System(), (0, 4), START, method, [0, 1e-6, 4], **limits)
    assert sampled.theta1[-1] == pytest.approx(THETA1_AT_4, abs=1e-9)
    assert solve(System(), (0, 1e-6), None, method, **limits).system.max_step == 0.004


@pytest.mark.parametrize(
    ("given", "tol"),
    [
        ({"atol": 1e-6}, 2.2e-16),
        ({"rtol": 1e-6, "atol": 0}, 1e-6),
        ({"rtol": 1e-9, "atol": 1e-6}, 1e-9),
        ({"rtol": 1e-3, "atol": [1e-9, 1e-10, 0, 1]}, 1e-10),
        ({"rtol": 0, "atol": 1e-30}, 2.2e-16),
        ({"rtol": 0.1}, 1e-3),
    ],
)
def test_the_tightest_tolerance_counts(given, tol):
    assert solve(System(), (0, 1), **given).system.tol == tol


@pytest.mark.parametrize("t_eval", [None, []])
@pytest.mark.parametrize("sense", [1, -1])
@pytest.mark.parametrize("by_function", [False, True])
def test_an_infinite_span_ends_at_a_terminal_event(by_function, sense, t_eval):
    event = functools.partial(lambda t, y: y[0]) if by_function else Crossing(1, terminal=True)
    vars(event)["terminal"] = True
    solution = solve(System(), (0, sense * math.inf), None, None, t_eval, True, event)
    assert solution.status == 1
    assert solution.t_events[0] == pytest.approx([sense * FIRST_ZERO], abs=1e-9)
    limits = solution.sol.t_min, solution.sol.t_max
    assert limits == pytest.approx(sorted([0, sense * FIRST_ZERO]), abs=1e-9)


def test_an_infinite_span_waits_at_rest_for_a_timer():
    def timer(t, y):
        return t - 5000

    timer.terminal = True
    solution = solve(System(drag1=2, drag2=2), (0, math.inf), START, events=timer)
    assert solution.t[-1] == pytest.approx(5000, abs=1e-9)


@pytest.mark.parametrize("drag", [0, 2])
def test_an_infinite_span_fails_if_its_event_cannot_come(drag):
    with pytest.raises(dpend.IntegrationError, match="event"):
        solve(System(drag2=drag), (0, math.inf), (0.1, 0, 0, 0), events=Flip(terminal=True))


def test_the_result_has_the_keys_of_solve_ivps():
    solution = solve(System(), (0, 1))
    assert sorted(solution.keys()) == sorted(scipy_solution(0.1).keys())
    assert solution["t"] is solution.t is dict(solution)["t"] is solution.get("t")
    assert "y" in solution and not solution.sol and dict(solution.items())["success"]
    with pytest.raises(KeyError):
        solution["x"]
    with pytest.raises(dpend.InputError, match="dense_output"):
        solution.sol(0.5)


def driven_run(torque, held=None):
    system = System(state=START)
    system.add_force(lambda t, y: (torque, 0 if held is None else 0 * id(held)))
    system.add_event(lambda t, y: y[0])
    system.listener = lambda hit: None
    return solve(system, (0, 3), dense_output=True)


def test_a_solution_with_lambdas_leaves_a_process_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        solution = pool.submit(driven_run, 2).result()
    expected = System(state=START, torque1=2).sample([1.5, 3, 4])
    assert solution.sol(1.5) == pytest.approx(expected[0], abs=1e-10)
    assert solution.states[-1] == pytest.approx(expected[1], abs=1e-10)
    again = pickle.loads(pickle.dumps(solution))
    assert again.system.sample([4])[0] == pytest.approx(expected[2], abs=1e-10)


def test_the_data_travels_even_if_a_callback_cannot():
    solution = driven_run(2, held=threading.Lock())
    twin = pickle.loads(pickle.dumps(solution))
    assert same_bits(twin.energy.total, solution.energy.total)
    with pytest.raises(dpend.Error, match="<lambda> could not travel"):
        twin.sol(1.5)
    for duplicate in copy.copy, copy.deepcopy:
        assert same_bits(duplicate(solution).sol(1.5), solution.sol(1.5))


def test_a_callback_may_refer_to_its_own_solution():
    held = []
    held.append(driven_run(2, held))
    assert same_bits(pickle.loads(pickle.dumps(held[0])).sol(1.5), held[0].sol(1.5))


def test_a_solution_with_a_local_integrator_is_pickled():
    method = dpend.Integrator(lambda step: setattr(step, "change", [step.h, 0, 0, 0]))
    twin = pickle.loads(pickle.dumps(solve(System(), (0, 0.01), START, method)))
    assert twin.system.sample([0.5])[0, 0] == pytest.approx(1.5)
