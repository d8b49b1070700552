import gc
import math
import weakref

import dpend
import numpy as np
import pytest
from dpend import Flip, InputError, Status, System
from support import euler, same_bits


def test_defaults():
    system = System()
    assert system.state == pytest.approx((math.radians(120), math.radians(-30), 0, 0))
    assert (system.shape, system.method, system.t) == ("point_masses", "taylor", 0)
    assert system.energy.total == pytest.approx(1.3138419739773347)
    assert system.budget == math.inf and system.hit is None


def test_settings_apply_in_any_order():
    settings = {
        "canonical": (0, 0, 1, 2),
        "damping_factor": 0.5,
        "method": "RK4",
        "l1": 3,
        "shape": "rods",
        "formulation": "hamiltonian",
        "instruction_set": "scalar",
    }
    system = System(**settings)
    assert system.save() == System(**dict(reversed(settings.items()))).save()
    assert (system.c1, system.i1, system.method) == (1.5, 0.75, "rk4")
    assert system.canonical == pytest.approx((0, 0, 1, 2))
    assert (system.formulation, system.instruction_set) == ("hamiltonian", "scalar")
    system.update(method="taylor", damping_factor=1)
    assert system.method == "taylor"


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"m2": -1}, InputError, "m2"),
        ({"l1": math.nan}, InputError, "l1"),
        ({"l1": "2"}, TypeError, "l1 must be a real number"),
        ({"l1": 1j}, TypeError, "l1 must be a real number"),
        ({"tol": 1}, InputError, "tol"),
        ({"budget": 0.5}, InputError, "budget"),
        ({"damping_factor": 0.9}, InputError, "damping_factor"),
        ({"shape": "rod"}, InputError, "'rods'"),
        ({"method": 4}, TypeError, "method"),
        ({"L1": 2}, TypeError, "did you mean 'l1'"),
        ({"g": 9.81}, TypeError, "did you mean 'gravity'"),
        ({"theta1": 2}, TypeError, "pass state="),
        ({"state": (0, 0, 0, 0), "canonical": (0, 0, 0, 0)}, InputError, "not both"),
    ],
)
def test_a_refused_update_names_the_cause_and_changes_nothing(settings, error, words):
    system = System()
    before = system.save()
    with pytest.raises(error, match=words):
        system.update(m1=7, **settings)
    assert system.save() == before


def test_a_misspelt_attribute_is_refused():
    with pytest.raises(AttributeError):
        System().L1 = 2


@pytest.mark.parametrize(
    "settings", [{}, {"shape": "rods", "l2": 2, "tol": 1e-9}, {"c1": 0.5, "state": (1, 2, 3, 4)}]
)
def test_repr_rebuilds_the_system(settings):
    system = System(**settings)
    twin = eval(repr(system), vars(dpend))
    assert (twin.parameters, twin.state, twin.tol) == (system.parameters, system.state, system.tol)


def test_frames_and_steps():
    system = System(method="rk4", dt=0.25, state=(0.1, 0, 0, 0))
    assert system.step() == Status.OK and system.t == 0.25
    for _ in range(600):
        system.advance_by(1 / 60)
    assert system.t == 10.25 and system.counts.steps == 41


def test_a_frame_resumes_after_an_event():
    system = System()
    system.add_event(Flip(terminal=True))
    assert system.advance_by(2.7) == Status.STOPPED_AT_EVENT
    assert system.resume() == Status.OK
    assert same_bits(system.state, System().sample([2.7])[0])


def test_sample_fills_the_callers_array():
    out = np.empty((3, 4))
    assert System().sample([0, 1, 1], out=out) is out
    assert out[1:, 0] == pytest.approx(-1.5991462460017583, abs=2e-12)
    for wrong in np.empty((2, 4)), np.empty((3, 4), "f4"), np.empty((4, 3)).T, [[0] * 4] * 3:
        with pytest.raises(InputError, match="out must be"):
            System().sample([0, 1, 2], out=wrong)


def test_sample_stops_at_an_event():
    system = System()
    flip = system.add_event(Flip(terminal=True))
    assert len(system.sample(np.arange(10))) == 3
    assert (system.hit.event, system.hit.link, system.hit.direction) == (flip, 2, 1)
    assert system.t == system.hit.t == pytest.approx(2.623986753178316, abs=1e-9)
    system.remove_event(flip)
    assert system.advance_to(10) == Status.OK


def test_a_bad_time_far_down_the_list_changes_nothing():
    system, times = System(), np.linspace(0, 1e4, 200_000)
    times[-2] = 0
    with pytest.raises(InputError):
        system.sample(times)
    assert system.t == 0


def test_arrays_of_any_layout():
    system = System(shape="rods")
    states = np.random.default_rng(1).normal(size=(3, 5, 4))
    energy = system.energy_of(states).total
    assert energy.shape == (3, 5)
    assert energy[2, 1] == System(shape="rods", state=states[2, 1]).energy.total
    assert same_bits(system.energy_of(np.asfortranarray(states)[::2]).total, energy[::2])
    assert same_bits(system.energy_of(states.astype(">f8")).total, energy)
    assert system.state_of(system.canonical_of(states)) == pytest.approx(states)
    assert system.points_of(np.empty((0, 4))).tip.x.shape == (0,)
    with pytest.raises(InputError, match="transpose"):
        system.energy_of(states[0].T)


def test_derivative_in_both_formulations():
    # Both links level: both masses fall freely, so link 2 stays level.
    level = (math.pi / 2, math.pi / 2, 0, 0)
    system = System(gravity=10)
    assert system.derivative(0, level) == pytest.approx([0, 0, -10, 0])
    assert system.derivative(0, level, "hamiltonian") == pytest.approx([0, 0, -20, -10])


def test_ledger():
    system = System(drag1=0.1, drag2=0.1)
    with pytest.raises(InputError, match="keep_ledger"):
        _ = system.ledger
    system.keep_ledger = True
    system.advance_to(10)
    assert system.energy_variation == system.ledger.variation
    assert system.ledger.dissipation == pytest.approx(-16.64 - 1.3138419739773347, abs=0.005)


def test_solve_tip():
    system = System()
    for pose in system.solve_tip(1, 0.5):
        tip = system.points_of(pose).tip
        assert (tip.x, tip.y) == pytest.approx((1, 0.5))
    with pytest.raises(dpend.NoSolutionError, match=r"tip at \(3, 0\)"):
        system.solve_tip(3, 0)
    assert system.solve_tip(3, 0, nearest=True)[0][:2] == pytest.approx([math.pi / 2] * 2)


def test_a_closed_system_refuses_every_call():
    with System() as system:
        pass
    system.close()
    calls = [
        lambda: system.state,
        lambda: system.budget,
        lambda: system.keep_ledger,
        lambda: system.hit,
        lambda: setattr(system, "budget", math.inf),
        lambda: system.update(l1=2),
        lambda: system.advance_by(1),
        lambda: system.sample([1]),
        lambda: system.add_event(Flip()),
        lambda: System().copy_from(system),
        lambda: dpend.solve(system, (0, 1)),
        lambda: dpend.ensemble.advance(system, 1),
        lambda: dpend.chaos.Lyapunov(system),
        system.save,
    ]
    for call in calls:
        with pytest.raises(ValueError, match="closed"):
            call()
    assert repr(system) == "<closed System>"


def test_a_cycle_through_callbacks_is_collected():
    def make():
        system = System(method=dpend.Integrator(euler))
        system.add_force(lambda t, y: (system.l1, 0))
        system.listener = lambda hit: system.t
        return weakref.ref(system)

    reference = make()
    gc.collect()
    assert reference() is None


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.energy_of([0, math.nan, 0, 0]), "theta2 = "),
        (lambda s: s.derivative(0, [0, 0, 0, math.inf]), "omega2 = "),
        (lambda s: dpend.control.mass_matrix(s, [math.nan, 0, 0, 0]), "theta1 = "),
        (lambda s: dpend.chaos.transition_matrix(s, 1), "damping_factor = 0.5"),
        (lambda s: dpend.ensemble.sample(s, [2, 1]), r"times\[1\] = 1"),
        (lambda s: dpend.control.to_convention([[0] * 4, [0, 0, math.nan, 0]]), "row 1.*omega1"),
    ],
)
def test_a_call_that_only_reads_names_the_field(call, words):
    for system in (first := System(method="rk4", damping_factor=0.5)), first.copy():
        with pytest.raises(InputError, match=words):
            call(system)


def test_conventions_of_many_rows():
    given = np.random.default_rng(3).normal(size=(5, 7, 4))
    a, b, c, d = np.moveaxis(given, -1, 0)
    expected = np.stack([a + math.pi, a + b + math.pi, c, c + d], axis=-1)
    both = {"relative_elbow": True, "from_upright": True}
    assert same_bits(dpend.control.from_convention(given, **both), expected)
    assert dpend.control.to_convention(expected, **both) == pytest.approx(given)
