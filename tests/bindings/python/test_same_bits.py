"""Against reference.c, which is linked with the C library's own build."""

import os
import subprocess
from dataclasses import astuple

import dpend
import numpy as np
import pytest
from dpend import System, chaos, ensemble
from support import aligned, euler, same_bits, spring


@pytest.fixture(scope="module")
def c():
    if "DPEND_C_REFERENCE" not in os.environ:
        pytest.skip("tests/bindings/python/run builds the C program")
    lines = subprocess.check_output(os.environ["DPEND_C_REFERENCE"], text=True).splitlines()
    return {name: [float.fromhex(x) for x in rest] for name, *rest in map(str.split, lines)}


@pytest.mark.parametrize("method", dpend.METHODS)
def test_every_method_by_every_route(c, method):
    system = System(method=method)
    assert same_bits(dpend.solve(system, (0, 30)).y[:, -1], c[method])
    assert same_bits(dpend.solve(system, (0, 30), t_eval=[0.3, 30]).y[:, -1], c[method])
    assert same_bits(dpend.solve(system, (0, 31), None, None, [], True).sol(30), c[method])
    assert same_bits(ensemble.advance(system, 30), c[method])
    system.advance_to(30)
    assert same_bits(system.state, c[method])


def test_a_run_in_many_pieces(c):
    system, reports = System(), []
    system.advance_to(3000, progress=reports.append)
    assert len(reports) > 2
    assert same_bits(system.state, c["long"])
    assert same_bits(System().sample(np.linspace(0, 3000, 300_001))[-1], c["long"])


def test_long_frames_keep_both_halves_of_the_clock(c):
    system = System()
    for duration in 0.1, 0.7, 3000.1, 3000.1:
        assert system.advance_by(duration) == dpend.Status.OK
    assert same_bits(system.state, c["frames"])


def test_a_budget_of_several_pieces(c):
    system = System(budget=25001)
    assert system.advance_to(1e6) == dpend.Status.BUDGET_SPENT
    assert same_bits(system.state, c["budget"])
    assert system.budget == 25001


def test_every_parameter_and_observable(c):
    system = System()
    for index, name in enumerate(system.parameters):
        setattr(
            system, name, {"min": -3, "max": 3}.get(name.removeprefix("cart_")[:3], 1 / (index + 2))
        )
    system.keep_ledger = True
    system.advance_to(1)
    system.apply_impulse(2, 0.25, 0.5, -0.125)
    system.advance_to(2)
    assert same_bits(system.state[:4], c["forced"])
    for name in "ledger", "energy", "momentum", "points", "reactions":
        assert same_bits(np.ravel(astuple(getattr(system, name))), c[name]), name


def test_force_callback(c):
    system = System()
    system.add_force(spring)
    assert same_bits(dpend.solve(system, (0, 3)).y[:, -1], c["spring"])
    system.advance_to(3)
    assert same_bits(system.state, c["spring"])


def test_event_function(c):
    def event(t, y):
        return aligned(t, y)

    event.direction, event.terminal = 1, True
    assert same_bits(dpend.solve(System(), (0, 10), events=event).y[:, -1], c["aligned"])


def test_integrator(c):
    system = System(method=dpend.Integrator(euler))
    system.advance_to(0.2505)
    assert same_bits(system.state, c["euler"])


def test_analysis(c):
    matrix, _ = chaos.transition_matrix(System(), 2, "hamiltonian")
    assert same_bits(matrix.ravel(), c["transition"])
    assert same_bits(chaos.lyapunov_spectrum(System(), 1000).exponents, c["exponents"])


@pytest.mark.parametrize("workers", [1, 3])
def test_ensembles(c, workers):
    k = np.arange(70)
    members = {"starts": (0, 0.5, 0, 0), "vary": {"theta1": 1 + k / 32, "m2": 1 + k / 64}}
    assert same_bits(ensemble.first_flip(System(), 20, **members, workers=workers), c["flips"])
    assert same_bits(ensemble.advance(System(), 20, **members, workers=workers).ravel(), c["ends"])


def test_snapshot(c):
    system = System()
    system.advance_to(1.25)
    assert system.save() == bytes(map(int, c["snapshot"]))
