"""Stops, dry friction, rotors and a carried pivot."""

import math
import pickle

import dpend
import numpy as np
import pytest
from dpend import Contact, InputError, System, control, ensemble, solve
from scipy.integrate import quad
from support import same_bits

GRAVITY = 9.80665
KNEE = {"min2": -0.5, "max2": 0.5, "restitution": 0.6}
INSIDE = (1.0, 1.2, 0, 0)


@pytest.mark.parametrize("start", ["state", "canonical"])
def test_stops_and_the_start_come_in_any_order(start):
    expected = System(**KNEE, state=INSIDE).sample([3])
    used = System(state=(0, 2, 0, 0), min2=1, max2=3)
    assert same_bits(System(**{start: INSIDE}, **KNEE).sample([3]), expected)
    assert same_bits(solve(System(**KNEE), (0, 3), INSIDE, t_eval=[3]).states, expected)
    assert same_bits(solve(used, (0, 3), INSIDE, t_eval=[3], **KNEE).states, expected)
    assert same_bits(ensemble.advance(used, 3, [INSIDE], vary=KNEE), expected)
    assert same_bits(ensemble.sweep(used, lambda s: s.sample([3]), INSIDE, vary=KNEE), expected)
    used.update(**{start: INSIDE}, **KNEE)
    assert same_bits(eval(repr(used), vars(dpend)).sample([3]), expected)
    assert same_bits(used.sample([3]), expected)


def test_a_start_outside_the_stops_changes_nothing():
    system = System(state=(0, 2, 0, 0), min2=1, max2=3)
    before = system.save()
    for settings in {"state": INSIDE}, KNEE, {"state": INSIDE, "max2": 1.5}:
        with pytest.raises(InputError, match=r"min2|max2"):
            system.update(**settings)
    assert system.save() == before


def simple_pendulum(**settings):
    """Link 2 is balanced on the elbow, so link 1 swings alone, with 2 kg at 1 m."""
    return System(state=(1, 0, 0, 0), c2=0, i2=1, **settings)


def test_an_impact_has_the_time_and_impulse_of_theory():
    def speed(angle):
        return math.sqrt(2 * GRAVITY * (math.cos(angle) - math.cos(1)))

    system = simple_pendulum(min1=0.3, restitution=0.5)
    system.add_event(Contact("impact", terminal=True))
    assert system.advance_to(5) == dpend.Status.STOPPED_AT_EVENT
    hit, fall = system.hit, quad(lambda angle: 1 / speed(angle), 0.3, 1)[0]
    assert (hit.kind, hit.joint) == ("impact", 1)
    expected = fall, 2 * 1.5 * speed(0.3), 0.5 * speed(0.3)
    assert (hit.t, hit.impulse, hit.state.omega1) == pytest.approx(expected, rel=1e-9)


def test_a_copy_describes_its_own_contacts():
    system, heard = simple_pendulum(min1=0.3, restitution=0.5), []
    system.add_event(Contact())
    system.add_event(dpend.Crossing(1, 0.9))
    system.listener = heard.append
    twin = system.copy()
    system.close()
    twin.advance_to(5)
    assert type(heard[0]) is dpend.Hit and heard[-1] == twin.hit
    assert [hit.kind for hit in (heard[1], heard[2], heard[-1])] == ["impact", "impact", "stick"]
    assert heard[2].impulse == pytest.approx(heard[1].impulse / 2)
    assert twin.contact_torques == pytest.approx((2 * GRAVITY * math.sin(0.3), 0))


def test_contacts_in_solve():
    system = simple_pendulum(min1=0.3, restitution=0.5)
    run = solve(system, (0, math.inf), events=[dpend.Flip(), Contact(["impact"], terminal=3)])
    assert [hit.t for hit in run.contacts] == list(run.t_events[1]) and len(run.contacts) == 3
    assert run.t[-1] == run.contacts[-1].t
    assert pickle.loads(pickle.dumps(run)).contacts == run.contacts
    ramp = System(state=(0, 0, 0, 0), dry1=1, dry2=5, formula="torque1 = 0.8*t")
    (release,) = solve(ramp, (0, 1.5), events=Contact("release")).contacts
    assert (release.t, release.joint, release.impulse) == pytest.approx((1 / 0.8, 1, 0))
    with pytest.raises(InputError, match=r"'bounce'.*'impact'"):
        system.add_event(Contact("bounce"))


def test_joint_inertias_give_a_robots_mass_matrix():
    system, inertia1, inertia2, rotor, gear = System(c1=0.4, c2=0.6), 0.1, 0.5, 0.01, 6
    system.set_joint_inertias(inertia1, inertia2, rotor, gear)
    cross = 0.6 * math.cos(0.7)
    shared = inertia2 + cross - gear * rotor
    first = inertia1 + inertia2 + 1 + 2 * cross + (gear**2 + 1) * rotor
    to_absolute = np.array([[1, 0], [1, 1]])
    found = to_absolute.T @ control.mass_matrix(system, (0, 0.7, 0, 0)) @ to_absolute
    expected = [[first, shared], [shared, inertia2 + gear**2 * rotor]]
    assert found == pytest.approx(np.array(expected), rel=1e-13)


def test_a_carried_lantern_trails():
    system = System(state=(0, 0, 0, 0), drag1=1, drag2=1)
    for _ in range(60):
        assert system.carry(5, 0, 1) == dpend.Status.OK
    assert (system.t, system.pivot_vx) == (60, 5)
    assert system.state[:2] == pytest.approx([-math.atan(5 / GRAVITY)] * 2, abs=1e-9)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_crowd_moves_as_its_members_would(workers):
    random, model = np.random.default_rng(1), {"drag2": 0.5, "dry1": 0.1, "spring2": 2, **KNEE}
    moves, torques = random.normal(0, 0.05, (5, 40, 2)), random.normal(size=40)
    model["formula"] = "torque2 = sin(9*t)"
    crowd = ensemble.crowd([INSIDE] * 40)
    alone = System(**model, state=INSIDE, torque1=torques[33])
    for frame, move in enumerate(moves):
        how = {"vary": {"torque1": torques}, "start_time": frame / 10, "workers": workers}
        points = ensemble.carry(System(**model), 0.1, crowd, move, **how)
        alone.carry(*move[33], 0.1)
    assert crowd[33] == pytest.approx([*alone.state, *moves[-1, 33] / 0.1], abs=1e-11)
    elbow, tip = alone.points.elbow, alone.points.tip
    assert points[33].ravel() == pytest.approx([elbow.x, elbow.y, tip.x, tip.y], abs=1e-11)


def test_a_long_frame_moves_each_member_once():
    crowd = ensemble.crowd(np.tile([0, 0, 1, 1], (2, 20, 1)))
    ensemble.carry(System(gravity=0, max_step=0.01), 200, crowd, workers=2)
    assert crowd[..., 0] == pytest.approx(200)


def test_a_crowds_refusals():
    crowd = ensemble.crowd([INSIDE, (0, 2, 0, 0)])
    for cause, arguments in {
        "ensemble.crowd": (crowd[:, :4],),
        r"\(\.\.\., 2\)": (crowd, [1, 2, 3]),
        "the crowd has": (crowd, np.zeros((3, 2, 2))),
    }.items():
        with pytest.raises(InputError, match=cause):
            ensemble.carry(System(), 0.1, *arguments)
    with pytest.raises(dpend.MemberError, match=r"\[1\].*max2"):
        ensemble.carry(System(**KNEE), 0.1, crowd, (0.1, 0))
    assert crowd[0, 4] == 1 and list(crowd[1]) == [0, 2, 0, 0, 0, 0]
