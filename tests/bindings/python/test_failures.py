"""The failure record, as the attributes of an exception."""

import math
import pickle

import numpy as np
import pytest
from dpend import Error, MemberError, System, chaos, ensemble


def raised(call, *arguments, **keywords):
    with pytest.raises(Error) as caught:
        call(*arguments, **keywords)
    return caught.value


@pytest.mark.parametrize(
    ("settings", "field"),
    [({"m2": -1}, "m2"), ({"tol": 1}, "tol"), ({"state": (0, 0, math.nan, 0)}, "omega1")],
)
def test_a_refused_setting_is_named(settings, field):
    error = raised(System, **settings)
    assert (error.field, error.member, error.t, error.line) == (field, None, None, None)


def test_a_place_in_a_formula():
    error = raised(System, formula="a = 1\ntorque1 = a*)")
    assert (error.line, error.column) == (2, 13)


def test_the_time_of_a_pole():
    error = raised(System(formula="torque1 = 1/(t - 1.5)").advance_to, 2)
    assert error.t == pytest.approx(1.5, abs=1e-6)


def test_a_const_call():
    assert raised(chaos.surface_starts, System(), -30, 1).field == "energy"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_member_counts_from_the_start_of_the_whole_ensemble(workers):
    masses = np.ones(9000)
    masses[8500] = -1
    error = raised(ensemble.advance, System(), 0.01, vary={"m2": masses}, workers=workers)
    error = pickle.loads(pickle.dumps(error))
    assert isinstance(error, MemberError) and (error.member, error.field) == (8500, "m2")
    assert "[8500]: m2 = -1" in str(error)
