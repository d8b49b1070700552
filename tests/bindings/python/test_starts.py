"""Where and when the members of an ensemble start."""

import numpy as np
import pytest
from dpend import MemberError, System, ensemble


def driven():
    return System(formula="torque1 = 4*sin(2*t)", t=7, state=(1, 0.5, 0, 0))


def test_the_state_of_the_system_comes_with_its_clock():
    assert ensemble.advance(driven(), 2)[0] == pytest.approx(-0.41929765, abs=1e-8)


@pytest.mark.parametrize(
    "call",
    [
        lambda s, **k: ensemble.sample(s, [8, 9], **k),
        lambda s, **k: ensemble.first_flip(s, 30, vary={"omega1": 9}, **k),
        lambda s, **k: ensemble.lyapunov(s, 2, **k),
        lambda s, **k: ensemble.sensitivities(s, [9], **k)[1],
        lambda s, **k: ensemble.section(s, 5, **k).t,
        lambda s, **k: ensemble.stroboscopic(s, np.pi, 2, **k).states,
        lambda s, **k: ensemble.sweep(s, lambda member: member.t, **k),
    ],
)
def test_every_call_takes_that_clock(call):
    system = driven()
    assert np.array_equal(call(system), call(system, starts=system.state, start_time=7))


def test_starts_of_ones_own_are_at_time_zero():
    assert ensemble.sweep(driven(), lambda member: member.t, np.zeros(4)) == 0


def test_a_float32_that_rounds_past_a_stop_lies_on_it():
    system, start = System(state=(0, 0, 0, 0), max2=0.3), np.float32([0, 0.3, 0, 0])
    assert float(start[1]) > 0.3
    assert np.array_equal(
        ensemble.advance(system, 1, start), ensemble.advance(system, 1, [0, 0.3, 0, 0])
    )
    for beyond in start.astype(float), np.float32([0, 0.3001, 0, 0]):
        with pytest.raises(MemberError, match="max2"):
            ensemble.advance(system, 1, beyond)


def test_confine_moves_the_angles_alone():
    system = System(state=(0, 0, 0, 0), min1=-1)
    moved = ensemble.confine(system, [-2, 3, 5, 6], vary={"max2": [0.5, 9]})
    assert moved.tolist() == [[-1, -0.5, 5, 6], [-1, 4, 5, 6]]


@pytest.mark.parametrize(
    ("formula", "period"),
    [("", 0), ("torque1 = sign(sin(0.5*t))", 4 * np.pi), ("torque1 = exp(-t^2)", None)],
)
def test_the_period_of_a_drive(formula, period):
    assert System(formula=formula).drive_period == pytest.approx(period)
