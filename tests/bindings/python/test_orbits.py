"""Periodic orbits and their families."""

import pickle

import dpend
import numpy as np
import pytest
from dpend import InputError, NoSolutionError, System, chaos
from scipy.integrate import solve_ivp
from support import system_for, table

ROWS = {row["case"]: row for row in table("orbits.csv")}


def reference(case):
    system = system_for(ROWS[case])
    return system, chaos.periodic_orbit(system, system.state, float(ROWS[case]["period"]))


def gap(system, orbit):
    span = 0, orbit.period
    end = solve_ivp(system.derivative, span, orbit.state, "DOP853", rtol=1e-12, atol=1e-12).y[:, -1]
    return np.abs(end - orbit.state - 2 * np.pi * np.array([*orbit.turns, 0, 0])).max()


@pytest.mark.parametrize("case", ROWS)
def test_reference_orbits_from_rates_that_are_off(case):
    row, system = ROWS[case], system_for(ROWS[case])
    period, driven = float(row["period"]), bool(row["formula"])
    point = system.state if driven else system.copy().sample([period / 5])[0]
    energy = None if driven else system.energy.total
    orbit = chaos.periodic_orbit(system, np.multiply(point, [1, 1, 1.05, 0.95]), period, energy)
    assert orbit.period == pytest.approx(period, abs=1e-10) and gap(system, orbit) < 1e-8
    assert np.trace(orbit.monodromy) == pytest.approx(float(row["trace"]), rel=1e-7)
    assert orbit.multipliers.sum() == pytest.approx(float(row["trace"]), rel=1e-7)
    assert abs(orbit.multipliers[0]) == pytest.approx(float(row["largest_multiplier"]), rel=1e-5)
    assert (orbit.stable, orbit.turns) == (case != "about-down-up", (0, 0))
    assert b"dpend._" not in pickle.dumps(orbit)


def test_an_orbit_that_goes_over_the_top():
    orbit = chaos.periodic_orbit(System(), (0, 0, 12, 12), 0.55, turns=(1, 1))
    assert orbit.turns == (1, 1) and gap(System(), orbit) < 1e-8


def test_an_equilibrium_is_no_orbit():
    with pytest.raises(NoSolutionError, match="no periodic orbit"):
        chaos.periodic_orbit(System(drag1=1, drag2=1), (0.1, 0.1, 0, 0), 2.6)


def test_a_family_marks_where_its_stability_changes():
    system, start = reference("anti-phase")
    family = chaos.follow_orbit(system, start, "energy", -5, step=1)
    assert family.values[-1] == -5 and family.bifurcations
    assert [orbit.energy for orbit in family.orbits] == pytest.approx(family.values)
    assert gap(system, family.orbits[-1]) < 1e-8
    for index in family.bifurcations:
        before, at, after = family.orbits[index - 1 : index + 2]
        # Beside the pair at 1, two multipliers meet at 1 or -1.
        assert abs(np.trace(at.monodromy) - 2) == pytest.approx(2, abs=1e-5)
        assert before.stable != after.stable


def test_a_family_through_a_parameter():
    system, start = reference("driven")
    family = chaos.follow_orbit(system, start, "a", 5, step=0.5)
    assert (family.values[0], family.values[-1], system.a) == (4, 5, 4)
    with pytest.raises(dpend.IntegrationError, match="most = 2") as caught:
        chaos.follow_orbit(system, start, "a", 5, most=2)
    assert len(caught.value.partial.orbits) == 2
    with pytest.raises(InputError, match="did you mean 'energy'"):
        chaos.follow_orbit(system, start, "enrgy", 5)
    system.a = 5
    assert gap(system, family.orbits[-1]) < 1e-9


def test_a_family_ends_at_its_normal_mode():
    system, start = reference("anti-phase")
    with pytest.raises(NoSolutionError, match="family ends") as caught:
        chaos.follow_orbit(system, start, "energy", -30)
    mode = 2 * np.pi / np.sqrt(9.80665 * (2 + np.sqrt(2)))
    assert min(orbit.period for orbit in caught.value.partial.orbits) == pytest.approx(mode, 1e-3)
