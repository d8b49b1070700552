"""Indicators, sections and bifurcations of many members, and starts for them."""

import math
import pickle

import numpy as np
import pytest
from dpend import Crossing, InputError, MemberError, NoSolutionError, System, chaos, ensemble, solve
from scipy.integrate import dblquad, solve_ivp
from support import same_bits, system_for, table

DRIVEN = {"formula": "a = 4; w = 2; torque1 = a*sin(w*t)", "friction1": 0.5, "friction2": 0.3}
STARTS = np.random.default_rng(5).uniform(-2, 2, (3, 4))


def by_scipy(system, span, start, **options):
    return solve_ivp(system.derivative, span, start, "DOP853", rtol=3e-14, atol=3e-14, **options)


def test_a_start_time_sets_the_drives_phase():
    system, members = System(**DRIVEN), {"starts": STARTS, "start_time": 1.5}
    ends = ensemble.advance(system, 2, **members)
    assert ends[0] == pytest.approx(by_scipy(system, (1.5, 3.5), STARTS[0]).y[:, -1], abs=1e-9)
    assert same_bits(ensemble.sample(system, [3.5], **members)[:, 0], ends)
    assert same_bits(ensemble.sweep(system, lambda s: s.sample([3.5])[0], **members), ends)
    late = ensemble.first_flip(System(), 9, start_time=100)
    assert late == pytest.approx(100 + ensemble.first_flip(System(), 9), abs=1e-12)
    now, later = (ensemble.flip_map(System(), 5, 4, start_time=t).times for t in (0, 100))
    assert later == pytest.approx(now, abs=1e-11)
    with pytest.raises(InputError, match="start_time"):
        ensemble.advance(system, 1, start_time=math.nan)


@pytest.mark.parametrize("row", table("lyapunov.csv"), ids=lambda row: row["case"])
def test_reference_exponents(row):
    system, duration = system_for(row), float(row["duration"])
    nudges = system.state.theta1 + 1e-9 * np.arange(4)
    exponent, megno = ensemble.indicators(system, duration, vary={"theta1": nudges})
    assert exponent.mean() == pytest.approx(float(row["largest"]), abs=float(row["tolerance"]))
    expected = float(row["largest"]) * duration / 2 or 2
    assert megno.mean() == pytest.approx(expected, rel=0.1)


def test_a_damped_rest_has_the_exponent_of_theory():
    # Drag of gamma m on each point mass makes both modes decay at gamma / 2.
    gamma = np.array([0.1, 0.4])
    found = ensemble.lyapunov(System(), 500, np.zeros(4), vary={"drag1": gamma, "drag2": gamma})
    assert found == pytest.approx(-gamma / 2, abs=0.005)


def test_a_map_over_any_window():
    system, window = System(**DRIVEN), {"omega2": (0, 6), "a": (1, 3)}
    cells = ensemble.chaos_map(system, 5, (3, 2), window=window, start=(1, 2, 3, 4))
    assert (cells.names, list(cells.x), list(cells.y)) == (("omega2", "a"), [1, 3, 5], [1.5, 2.5])
    alone = ensemble.indicators(system, 5, (1, 2, 3, 5), vary={"a": 1.5})
    assert same_bits([cells.exponent[0, 2], cells.megno[0, 2]], alone)
    with pytest.raises(InputError, match="two names"):
        ensemble.chaos_map(system, 5, window={"a": (0, 1)})
    with pytest.raises(MemberError) as caught:
        ensemble.chaos_map(System(min1=0, restitution=1), 1, 2)
    assert np.isnan(caught.value.partial.exponent).tolist() == [[True, False]] * 2


@pytest.mark.parametrize("duration", [6, -6])
def test_sections_match_scipy_with_each_members_momenta(duration):
    masses = [0.5, 1, 2]
    where = {"link": 2, "angle": 0.3, "direction": 0}
    found = ensemble.section(System(), duration, STARTS, vary={"m2": masses}, **where)
    assert np.isfinite(found.t[:, -1]).any()
    for start, m2, t, states, momenta in zip(STARTS, masses, found.t, found.states, found.momenta):
        run = by_scipy(
            System(m2=m2), (0, duration), start, events=lambda t, y: math.sin((y[1] - 0.3) / 2)
        )
        count, (theta1, theta2, omega1, omega2) = len(run.t_events[0]), run.y_events[0].T
        assert t[:count] == pytest.approx(run.t_events[0], abs=1e-8) and np.isnan(t[count:]).all()
        assert states[:count] == pytest.approx(run.y_events[0], abs=1e-7)
        p2 = m2 * (omega2 + omega1 * np.cos(theta1 - theta2))
        assert momenta[:count, 1] == pytest.approx(p2, abs=1e-7)


def test_a_section_keeps_every_crossing_or_the_first_few():
    fast = System(gravity=0, state=(0, 0, 100, 100))
    turns = math.tau / 100 * np.arange(1, 160)
    assert ensemble.section(fast, 10).t == pytest.approx(turns)
    assert ensemble.section(fast, 1e9, count=3).t == pytest.approx(turns[:3])
    assert ensemble.section(fast, 0.01, STARTS[:0]).states.shape == (0, 0, 4)
    with pytest.raises(InputError, match="give count"):
        ensemble.section(fast, 1e9)
    with pytest.raises(MemberError, match=r"\[1\]: l1") as caught:
        ensemble.section(System(), 9, vary={"l1": [1, -1]})
    alone = solve(System(), (0, 9), events=Crossing(1, direction=1)).y_events[0]
    assert same_bits(caught.value.partial.states[0], alone)
    assert b"dpend._" not in pickle.dumps(caught.value.partial)


@pytest.mark.parametrize("workers", [1, 2])
def test_each_member_may_have_its_own_period(workers):
    system, rates = System(**DRIVEN), np.repeat(np.linspace(1, 3, 10), 2)
    how = {"skip": 1, "start_time": 0.5, "workers": workers}
    found = ensemble.stroboscopic(system, math.tau / rates, 2, vary={"w": rates}, **how)
    for n in 0, 13:
        times = 0.5 + math.tau / rates[n] * np.array([2, 3])
        run = by_scipy(System(**DRIVEN, w=rates[n]), (0.5, times[1]), system.state, t_eval=times)
        assert found.t[n] == pytest.approx(times)
        assert found.states[n] == pytest.approx(run.y.T, abs=1e-7)
    lengths = np.where(np.arange(20) == 13, -1, 1)
    with pytest.raises(MemberError, match=r"1 of 20.*first is \[13\]: l1"):
        ensemble.stroboscopic(system, math.tau / rates, 2, vary={"l1": lengths}, **how)


def test_a_bifurcation_diagram_settles_on_the_reference_orbit():
    row = next(row for row in table("orbits.csv") if row["case"] == "driven")
    system, period = system_for(row), float(row["period"])
    diagram = ensemble.bifurcation(system, "a", [0, 4], period, np.zeros((3, 1, 4)), count=5)
    assert diagram.states.shape == (3, 2, 5, 4) and not diagram.states[:, 0].any()
    assert diagram.states[0, 1] == pytest.approx(np.tile(system.state, (5, 1)), abs=1e-10)
    for cause, arguments in {"period": ("a", [1], 0), "one dimension": ("a", 1, 1)}.items():
        with pytest.raises(InputError, match=cause):
            ensemble.bifurcation(system, *arguments)


def test_surface_starts_follow_the_natural_measure():
    system, energy = System(), -10.0
    starts = chaos.surface_starts(system, energy, 20_000, seed=7)
    assert system.energy_of(starts).total == pytest.approx(energy, abs=1e-12)
    assert same_bits(chaos.surface_starts(system, energy, 9, seed=7), starts[:9])

    def reach(theta1):
        return math.acos(np.clip(-energy / 9.80665 - 2 * math.cos(theta1), -1, 1))

    def total(function):
        def weighted(b, a):
            return function(a, b) * math.sqrt(2 - math.cos(a - b) ** 2)

        return dblquad(weighted, 0, math.pi, lambda a: -reach(a), reach, epsabs=1e-4)[0]

    expected = total(lambda a, b: math.cos(a - b) ** 2) / total(lambda a, b: 1)
    assert np.mean(np.cos(starts[:, 0] - starts[:, 1]) ** 2) == pytest.approx(expected, abs=0.008)
    with pytest.raises(NoSolutionError, match="energy = -30"):
        chaos.surface_starts(system, -30, 1)


def test_section_starts_lie_on_the_section_and_apart():
    system = System()
    starts = chaos.section_starts(system, -20, 8, duration=50)
    assert system.energy_of(starts).total == pytest.approx(-20)
    assert not starts[:, 0].any() and (starts[:, 2] > 0).all()
    assert len(np.unique(starts, axis=0)) == 8


@pytest.mark.parametrize("drag", [0.01, 0.05])
def test_chaos_that_passes(drag):
    system, error = System(drag1=drag, drag2=drag), math.radians(0.1)
    spectrum, horizon = chaos.lyapunov_spectrum(system, 3000), chaos.measure_horizon(system, error)
    assert (spectrum.verdict, spectrum.horizon()) == ("regular", math.inf)
    assert horizon < spectrum.transient < 3000
    times, nudges = np.linspace(0, 12, 1201), error * np.eye(4)[:2]
    first, *others = (
        by_scipy(system, (0, 12), system.state + nudge, t_eval=times).y[:2]
        for nudge in [np.zeros(4), *nudges, *-nudges]
    )
    apart = np.abs(np.array(others) - first).max(axis=(0, 1)) >= 1
    assert horizon == pytest.approx(times[apart][0], abs=0.02)


def test_a_calm_motion_has_no_horizon_or_transient():
    system = System(state=(0.2, 0.2, 0, 0), drag1=0.05, drag2=0.05)
    assert chaos.measure_horizon(system, 1e-3, duration=50) == math.inf
    assert chaos.lyapunov_spectrum(system, 1000).transient == 0
    with pytest.raises(InputError, match="start_error"):
        chaos.measure_horizon(system, 0)
