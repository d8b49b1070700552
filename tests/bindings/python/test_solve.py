import math
import pickle

import dpend
import numpy as np
import pytest
from dpend import Crossing, Flip, InputError, System, solve
from scipy.integrate import solve_ivp
from support import aligned, same_bits, spring, system_for, table


@pytest.mark.parametrize("row", table("trajectories.csv"), ids=lambda row: row["case"] + row["t"])
def test_reference_trajectories(row):
    solution = solve(system_for(row), (0, float(row["t"])))
    assert solution.t[-1] == float(row["t"])
    for name in dpend.State._fields:
        allowed = float(row[f"tol_{name[:5]}"])
        assert abs(getattr(solution, name)[-1] - float(row[name])) <= allowed


def test_reference_events():
    rows = [row for row in table("events.csv") if row["case"] == "default"]
    solution = solve(System(), (0, 10), events=[Flip(), Crossing(1, direction=1)])
    sections = [row for row in rows if row["event"] == "section"]
    assert solution.t_events[0][0] == pytest.approx(float(rows[0]["t"]), abs=1e-9)
    assert solution.t_events[1] == pytest.approx([float(row["t"]) for row in sections], abs=1e-9)
    omega2 = [float(row["omega2"]) for row in sections]
    assert solution.y_events[1][:, 3] == pytest.approx(omega2, abs=1e-7)


@pytest.mark.parametrize("terminal", [False, True, 3])
@pytest.mark.parametrize("t_eval", [None, np.linspace(1, 5, 41), [2, 3]])
def test_it_answers_as_solve_ivp_does(terminal, t_eval):
    if terminal == 3:
        pytest.importorskip("scipy", minversion="1.13", reason="it could not count events")

    def event(t, y):
        return y[0] - y[1]

    event.terminal, event.direction = terminal, -2.5
    system, arguments = System(), ((1, 6), [1, 0.5, 0, 0], "DOP853", t_eval, True, [event])
    ours = solve(system, *arguments, rtol=1e-13)
    theirs = solve_ivp(system.derivative, *arguments, rtol=1e-13, atol=1e-13)
    assert (ours.status, ours.success) == (theirs.status, theirs.success)
    np.testing.assert_allclose(ours.t_events, theirs.t_events, atol=1e-9)
    np.testing.assert_allclose(ours.y_events, theirs.y_events, atol=1e-9)
    np.testing.assert_allclose(ours.sol([1.2, 1.1]), theirs.sol([1.2, 1.1]), atol=1e-9)
    rows = [0, -1] if t_eval is None else slice(None)
    np.testing.assert_allclose(ours.t[rows], theirs.t[rows], atol=1e-9)
    np.testing.assert_allclose(ours.y[:, rows], np.reshape(theirs.y, (4, -1))[:, rows], atol=1e-9)


def test_without_t_eval_there_is_a_row_for_each_step():
    solution = solve(System(), (0, -0.055), method="rk4", dt=0.01)
    assert solution.t == pytest.approx([0, -0.01, -0.02, -0.03, -0.04, -0.05, -0.055])
    assert solution.t_events is None and solution.nfev >= 24


def test_named_arrays():
    solution = solve(System(l1=2, m2=3), (0, 2), t_eval=np.linspace(0, 2, 9))
    theta1, theta2, omega1, omega2 = solution.y
    coupling = 6 * np.cos(theta1 - theta2)
    assert solution.p1 == pytest.approx(16 * omega1 + coupling * omega2)
    assert solution.p2 == pytest.approx(3 * omega2 + coupling * omega1)
    assert solution.momentum.angular == pytest.approx(solution.p1 + solution.p2)
    assert solution.points.tip.x == pytest.approx(2 * np.sin(theta1) + np.sin(theta2))
    points = solution.points
    assert solution.energy.potential == pytest.approx(9.80665 * (points.elbow.y + 3 * points.tip.y))
    assert np.shares_memory(solution.y, solution.theta1)


def test_the_system_and_the_solution_are_independent():
    system, times = System(), np.array([0.0, 1.0])
    before = system.save()
    solution = solve(system, (0, 1), t_eval=times, m1=1, events=Flip())
    assert system.save() == before
    system.m1 = solution.system.m1 = times[1] = 5
    system.close()
    assert solution.energy.total == pytest.approx(1.3138419739773347)
    assert solution.t[1] == 1


def test_a_run_goes_on_from_its_end_with_the_same_bits():
    first = solve(System(), (0, 10), events=Flip(terminal=True))
    second = solve(first.system, (first.system.t, 10))
    assert (first.status, second.status) == (1, 0)
    assert same_bits(second.states[-1], System().sample([10])[0])


def test_the_system_keeps_its_own_events_and_listener():
    system, hits = System(), []
    flip = system.add_event(Flip(terminal=True))
    system.listener = hits.append
    solution = solve(system, (0, 10), events=aligned)
    assert [hit.event for hit in hits] == [flip]
    assert (solution.status, solution.t[-1]) == (1, hits[0].t)
    assert len(solution.t_events) == 1


@pytest.mark.parametrize("end", [40, -40])
def test_dense_output_has_the_bits_of_t_eval(end):
    times = np.linspace(0, end, 60)
    solution = solve(System(), (0, end), dense_output=True, events=Flip(terminal=1000))
    shuffle = np.random.default_rng(0).permutation(60)
    assert same_bits(solution.sol(times[shuffle]), System().sample(times)[shuffle].T)
    assert solution.sol(times.reshape(3, 20)).shape == (4, 3, 20)
    assert solution.sol([]).shape == (4, 0)
    assert solution.sol(solution.t) == pytest.approx(solution.y, abs=1e-11)
    with pytest.raises(InputError, match="within the run"):
        solution.sol(end * 1.01)


def test_dense_output_stays_on_a_chaotic_run_with_a_force_callback():
    system = System(tol=1e-9)
    system.add_force(lambda t, y: (0, 0))
    solution = solve(system, (0, 60), t_eval=np.linspace(0, 60, 61), dense_output=True)
    assert solution.sol(solution.t[-3:]) == pytest.approx(solution.y[:, -3:], abs=1e-5)


@pytest.mark.parametrize("t_eval", [None, [1, 2, 9]])
def test_a_spent_budget_is_not_success(t_eval):
    solution = solve(System(), (0, 10), t_eval=t_eval, budget=50)
    assert (solution.status, solution.success) == (2, False)
    assert solution.system.counts.steps == 50 and "budget" in solution.message


def test_a_failure_carries_the_solution_so_far():
    system = System()
    system.add_force(lambda t, y: (math.nan if t > 1.5 else 0, 0))
    with pytest.raises(dpend.IntegrationError) as caught:
        solve(system, (0, 3), t_eval=[0, 1, 2, 3])
    partial = caught.value.partial
    assert list(partial.t) == [0, 1] and not partial.success
    assert partial.theta1[1] == pytest.approx(-1.5991462460017583, abs=1e-11)


def test_an_empty_span():
    assert solve(System(), (2, 2)).t.tolist() == [2]
    assert solve(System(), (0, 1), t_eval=[]).y.shape == (4, 0)


def test_solutions_pickle():
    system = System()
    system.add_force(spring)
    solution = solve(system, (0, 1), dense_output=True, events=lambda t, y: t - 0.5)
    twin = pickle.loads(pickle.dumps(solution))
    assert same_bits(twin.energy.total, solution.energy.total)
    assert same_bits(twin.sol(0.7), solution.sol(0.7))
    assert twin.t_events[0] == pytest.approx([0.5])


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"t_span": 10}, InputError, "t_span must be"),
        ({"t_span": ("now", 1)}, InputError, "t_span must be"),
        ({"t_span": np.linspace(0, 1, 5)}, InputError, "go in t_eval"),
        ({"t_span": (0, math.inf)}, InputError, "finite"),
        ({"t_eval": [0, 2]}, InputError, "within t_span"),
        ({"t_eval": [1, 0]}, InputError, "same order"),
        ({"t_eval": [0, 0.7, 0.3, 1]}, InputError, "times"),
        ({"t_eval": [0, math.nan, 1]}, InputError, "times"),
        ({"t_eval": [[0, 1]]}, InputError, "one dimension"),
        ({"y0": [1, 2, 3]}, InputError, "4 numbers"),
        ({"y0": [1, math.nan, 0, 0]}, InputError, "theta2"),
        ({"method": "RK45"}, InputError, "dop853"),
        ({"atol": -1}, InputError, "atol"),
        ({"rtol": [1e-9, 1e-9]}, InputError, "rtol"),
        ({"first_step": 0}, InputError, "first_step"),
        ({"max_step": -1}, InputError, "max_step"),
        ({"args": 3}, TypeError, r"args=\(3,\)"),
        ({"t_span": (0, math.inf), "events": Flip()}, InputError, "terminal"),
        ({"rtol": 1e-9, "tol": 1e-9}, TypeError, "not both"),
        ({"events": Flip}, TypeError, r"pass Flip\(\)"),
        ({"events": [3]}, TypeError, "callable"),
        ({"events": Flip(terminal=-1)}, InputError, "terminal"),
        ({"events": Crossing(3)}, InputError, "link"),
        ({"system": aligned}, TypeError, "dpend.System"),
    ],
)
def test_bad_input(arguments, error, words):
    with pytest.raises(error, match=words):
        solve(**{"system": System(), "t_span": (0, 1), **arguments})
