"""Values that a plain conversion to float or bool would misread."""

import datetime

import numpy as np
import pytest
from dpend import Flip, InputError, System, chaos, control, ensemble, plot, solve
from support import same_bits

TAKES_A_TIME = [
    lambda t: System().sample([t]),
    lambda t: System().sample([0.0, t]),
    lambda t: System().sample(np.array([t])),
    lambda t: System(t=t).t,
    lambda t: System(dt=t, max_step=t).max_step,
    lambda t: (system := System(), system.advance_to(t))[0].t,
    lambda t: (system := System(), system.advance_by(t))[0].t,
    lambda t: solve(System(), (0, t)).t,
    lambda t: solve(System(), (0, 1), t_eval=[t]).y,
    lambda t: solve(System(), (0, 1), dense_output=True).sol(t),
    lambda t: ensemble.advance(System(), t),
    lambda t: ensemble.sample(System(), [t]),
    lambda t: ensemble.flip_map(System(), t, 2).duration,
    lambda t: chaos.transition_matrix(System(), t)[0],
    lambda t: chaos.lyapunov_spectrum(System(), t).duration,
    lambda t: chaos.section(System(), t).system.t,
]


@pytest.mark.parametrize("call", TAKES_A_TIME)
def test_a_timedelta_counts_in_its_own_unit(call):
    halves = np.timedelta64(500, "ms"), np.timedelta64(5 * 10**8, "ns")
    for half in *halves, datetime.timedelta(milliseconds=500):
        assert same_bits(call(half), call(0.5))
    with pytest.raises((TypeError, InputError), match="subtract the start"):
        call(np.datetime64(1, "ns"))


@pytest.mark.parametrize("value", [np.timedelta64(1, "ns"), np.complex128(1j)])
def test_other_quantities_must_be_real_numbers(value):
    with pytest.raises(TypeError, match="l1 must be a real number"):
        System(l1=value)
    with pytest.raises(TypeError, match="state must be real numbers"):
        System(state=[value] * 4)


@pytest.mark.parametrize(
    "call",
    [
        lambda values: System().sample(values),
        lambda values: System(state=values).state,
        lambda values: System(l1=values[2]).l1,
        lambda values: System().energy_of([values, values]).total,
        lambda values: solve(System(), (0, 5), t_eval=values).y,
        lambda values: ensemble.advance(System(), 1, values),
        lambda values: ensemble.advance(System(), 1, vary={"m2": values}),
        lambda values: ensemble.advance(System(), 1, out=values),
        control.from_convention,
    ],
)
def test_masked_values_are_refused(call):
    values = np.arange(1.0, 5.0)
    assert same_bits(call(np.ma.array(values, copy=True)), call(values.copy()))
    with pytest.raises(InputError, match="masked"):
        call(np.ma.masked_equal(values, 3))


@pytest.mark.parametrize(
    "call",
    [
        lambda flag: System(keep_ledger=flag),
        lambda flag: System().solve_tip(1, 0, nearest=flag),
        lambda flag: System().advance_to(1, progress=flag),
        lambda flag: solve(System(), (0, 1), dense_output=flag),
        lambda flag: solve(System(), (0, 1), events=Flip(terminal=flag)),
        lambda flag: control.to_convention([0, 0, 0, 0], from_upright=flag),
        lambda flag: plot.energy(solve(System(), (0, 1)), variation=flag),
    ],
)
def test_text_is_not_a_flag(call):
    call(np.False_)
    with pytest.raises((TypeError, InputError), match="'False'"):
        call("False")
