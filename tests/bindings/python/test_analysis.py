import math

import dpend
import numpy as np
import pytest
from dpend import System, chaos, control
from support import same_bits, table

STATE = np.array([0.7, -0.4, 1.1, 0.3])
G = 9.80665


def differences(function, at):
    return np.transpose([(function(at + d) - function(at - d)) / 2e-6 for d in 1e-6 * np.eye(4)])


@pytest.mark.parametrize("formulation", ["lagrangian", "hamiltonian"])
def test_jacobian(formulation):
    system = System(shape="rods", drag2=0.3)
    expected = differences(lambda y: system.derivative(0, y, formulation), STATE)
    assert chaos.jacobian(system, 0, STATE, formulation) == pytest.approx(expected, abs=1e-7)


def test_transition_matrix():
    def flow(y):
        return System(state=y).sample([0.5])[0]

    matrix, end = chaos.transition_matrix(System(state=STATE), 0.5)
    assert matrix == pytest.approx(differences(flow, STATE), abs=1e-7)
    assert end == pytest.approx(flow(STATE), abs=1e-12)


def test_lyapunov_spectrum_and_horizon():
    row = table("lyapunov.csv")[0]
    spectrum = chaos.lyapunov_spectrum(System(), float(row["duration"]))
    largest = spectrum.exponents[0]
    assert largest == pytest.approx(float(row["largest"]), abs=float(row["tolerance"]))
    assert (spectrum.verdict, spectrum.duration) == ("chaotic", float(row["duration"]))
    assert spectrum.horizon(1e-9, 0.1) == pytest.approx(math.log(1e8) / largest)
    with pytest.raises(dpend.NoSolutionError, match="undecided"):
        chaos.lyapunov_spectrum(System(), 1).horizon()


@pytest.mark.parametrize("budget", [100, 25_000])
def test_a_running_estimate_keeps_to_the_budget(budget):
    with chaos.Lyapunov(System(budget=budget)) as estimate:
        assert estimate.advance_to(4000) == dpend.Status.BUDGET_SPENT
        assert 0 < estimate.spectrum.duration < 4000
        while estimate.advance_to(4000):
            pass
        whole = chaos.lyapunov_spectrum(System(), 4000)
        assert same_bits(estimate.spectrum.exponents, whole.exponents)
    with pytest.raises(ValueError, match="closed"):
        estimate.advance_to(5000)


def test_a_short_spectrum_is_never_passed_off_as_the_whole():
    with pytest.raises(dpend.IntegrationError, match="budget") as caught:
        chaos.lyapunov_spectrum(System(budget=100), 1000)
    assert caught.value.partial.duration < 1000


def test_section():
    system, energy = System(), -20.0
    start = chaos.section_start(system, energy, 0.2, 0.5)
    assert system.canonical_of(start)[[0, 1, 3]] == pytest.approx([0, 0.2, 0.5])
    orbit, box = chaos.section(system, 200, start), chaos.section_bounds(system, energy)
    assert len(orbit.t) > 50 and np.all(orbit.omega1 > 0)
    assert orbit.theta1 == pytest.approx(0, abs=1e-12)
    assert orbit.energy.total == pytest.approx(energy)
    assert box.theta2_max == -box.theta2_min == pytest.approx(math.acos(-energy / G - 2))
    assert np.abs(orbit.p2).max() < box.p2_max
    with pytest.raises(dpend.NoSolutionError, match="energy = -100"):
        chaos.section_bounds(system, -100)


def test_the_manipulator_equation():
    system, torques = System(shape="rods", friction2=0.2), (0.3, -0.8)
    system.add_force(lambda t, y: (t, 0))
    driven = system.copy()
    driven.update(torque1=torques[0], torque2=torques[1])
    alpha = driven.derivative(2, STATE)[2:]
    left = control.mass_matrix(system, STATE) @ alpha + control.bias(system, STATE, t=2)
    assert left == pytest.approx([torques[0] - torques[1], torques[1]])
    system.t = 2
    assert control.inverse_dynamics(system, STATE, alpha) == pytest.approx(torques)


def test_linearisation_when_hanging():
    a, b = control.linearisation(System(), (0, 0, 0, 0))
    assert a[2:, :2] == pytest.approx(G * np.array([[-2, 1], [2, -2]]))
    assert b == pytest.approx(np.array([[0, 0], [0, 0], [1, -2], [-1, 3]]))


def test_normal_modes():
    modes, root = control.normal_modes(System()), math.sqrt(2)
    assert modes.omega_squared == pytest.approx([G * (2 - root), G * (2 + root)])
    assert modes.shapes[:, 1] / modes.shapes[:, 0] == pytest.approx([root, -root])
    assert modes.stable and not control.normal_modes(System(), "up_up").stable


def test_conventions():
    theirs = np.array([[[0.5, 0.25, 1, 2]]] * 2)
    ours = control.from_convention(theirs, relative_elbow=True)
    assert same_bits(ours, [[[0.5, 0.75, 1, 3]]] * 2)
    assert same_bits(control.to_convention(ours, relative_elbow=True), theirs)
    upright = control.from_convention([0, 0, 0, 0], from_upright=True)
    assert System(state=upright).points.tip.y == pytest.approx(2)


def test_inertia_of_a_rod():
    assert control.inertia_about_centre(mass=3, centre=1, about_joint=4) == 1
    assert control.inertia_about_joint(mass=3, centre=1, about_centre=1) == 4
    with pytest.raises(dpend.InputError, match="inertia = 2"):
        control.inertia_about_centre(mass=3, centre=1, about_joint=2)
