"""Stops, dry friction, rotors and a carried pivot."""

import dpend
import pytest
from dpend import InputError, System, ensemble, solve
from support import same_bits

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
