"""Surfaces for a system and for a crowd, against statics."""

import math

import dpend
import numpy as np
import pytest
from dpend import Surface, ensemble

GRAVITY, FRAME, ANGLE = 9.80665, 1 / 60, 0.6
# Link 2 props up the elbow, so the floor gives 2 g upward and g tan(ANGLE) sideways.
PROPPED = (math.pi / 2, ANGLE, 0, 0)
FLOOR = Surface(point=(0, -math.cos(ANGLE)), normal=(0, 1), friction=1)
CEILING = Surface((0, 9), (0, -1))


def test_a_touch_has_its_place_and_impulse():
    system = dpend.System(state=PROPPED)
    status, (touch,), pull = system.carry(0, 0, FRAME, surfaces=[CEILING, FLOOR])
    assert (status, touch.surface, touch.link, touch.speed) == (dpend.Status.OK, 1, 2, 0)
    assert touch.point == pytest.approx((1 + math.sin(ANGLE), -math.cos(ANGLE)))
    sideways = -GRAVITY * math.tan(ANGLE) * FRAME
    assert touch.impulse == pytest.approx((sideways, 2 * GRAVITY * FRAME))
    assert pull == pytest.approx((sideways, 0))
    assert system.t == FRAME


def test_no_surfaces_give_the_bits_of_a_plain_frame():
    system, twin = dpend.System(), dpend.System()
    assert system.carry(0.1, 0, FRAME, surfaces=[]).touches == []
    assert twin.carry(0.1, 0, FRAME) == dpend.Status.OK
    assert system.state == twin.state


def test_a_moving_surface_strikes_a_ball_on_a_link():
    system = dpend.System(gravity=0, state=(0, 0, 0, 0))
    bat = Surface((-0.1, 0), (1, 0), restitution=0.5, velocity=(3, 0), radius=0.1, link=2, at=1)
    (touch,) = system.carry(0, 0, 1e-6, surfaces=bat).touches
    assert (touch.speed, touch.impulse[0]) == pytest.approx((3, 4.5))


def test_a_turn_pushes_a_joint_on_its_stop():
    system = dpend.System(state=(0.5, 0, 0, 0), min1=0.5)
    system.carry(0, 0, FRAME, turn=0.01)
    assert (system.state.theta1, system.min1) == pytest.approx((0.51, 0.51), abs=1e-14)


def test_each_member_has_its_own_surfaces():
    crowd = ensemble.crowd(np.tile(PROPPED, (3, 40, 1)))
    frictions = np.linspace(0, 1, 40)
    floors = [CEILING, FLOOR._replace(friction=frictions)]
    frame = ensemble.carry(dpend.System(), FRAME, crowd, surfaces=floors, workers=2)
    holds = frictions > math.tan(ANGLE) / 2
    np.testing.assert_array_equal(crowd[1, :, 3] == 0, holds)
    np.testing.assert_allclose(frame.impulses[:, holds, 1, 1, 1], 2 * GRAVITY * FRAME)
    np.testing.assert_allclose(frame.points[..., 1, 1], -math.cos(ANGLE), atol=1e-6)
    assert not frame.impulses[..., 0, :, :].any() and not frame.depths.any()
    alone = dpend.System(state=PROPPED)
    pull = alone.carry(0, 0, FRAME, surfaces=FLOOR._replace(friction=0)).pivot_impulse
    assert (*crowd[0, 0, :4], *frame.pivot_impulses[0, 0]) == (*alone.state, *pull)


def test_a_crowd_turns_the_stops_that_it_varies():
    system, crowd = dpend.System(min1=0.5), ensemble.crowd([[0.5, 0, 0, 0]] * 2)
    ensemble.carry(system, FRAME, crowd, turns=[0.01, 0.02], vary={"min1": 0.5})
    np.testing.assert_allclose(crowd[:, 0], [0.51, 0.52], atol=1e-14)
    with pytest.raises(dpend.MemberError, match="min1 turns with the torso"):
        ensemble.carry(system, FRAME, crowd, turns=0.01)


@pytest.mark.parametrize(
    ("surfaces", "error", "cause"),
    [
        ([Surface((0, -1), (0, 0))], dpend.InputError, "normal"),
        ([Surface((0, -1, 0), (0, 1))], dpend.InputError, "point"),
        ([FLOOR._replace(link=2)], dpend.InputError, "together"),
        ([FLOOR._replace(friction=[1, 2])], dpend.InputError, "crowd"),
        ([FLOOR] * 17, dpend.Error, "at most 16"),
        ([((0, -1), (0, 1))], TypeError, "Surface"),
    ],
)
def test_bad_surfaces_are_refused(surfaces, error, cause):
    with pytest.raises(error, match=cause):
        dpend.System().carry(0, 0, FRAME, surfaces=surfaces)
