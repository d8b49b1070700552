"""Formulas and their parameters, by name."""

import copy
import pickle

import dpend
import numpy as np
import pytest
from dpend import InputError, Status, System, ensemble, solve
from support import same_bits, system_for, table

DRIVE = "a = 4; w = 2; torque1 = a*sin(w*t)"


@pytest.mark.parametrize(
    "row", table("forces.csv") + table("contact.csv"), ids=lambda row: f"{row['case']}-{row['t']}"
)
def test_reference_rows(row):
    end = solve(system_for(row), (0, float(row["t"])), t_eval=[float(row["t"])]).states[0]
    expected = [float(row[name]) for name in dpend.State._fields]
    assert end == pytest.approx(expected, rel=0, abs=float(row["allowed"]))


def test_a_parameter_by_keyword_attribute_or_text_is_the_same():
    expected = System(formula=DRIVE.replace("4", "3")).sample([2])
    edited, updated = System(formula=DRIVE), System()
    edited.a = 3
    updated.update(a=3, formula=DRIVE)
    for system in edited, updated, System(a=3, formula=DRIVE):
        assert (system.a, system.w, system.formula) == (3, 2, DRIVE) and "w" in dir(system)
        assert list(system.parameters.items())[-2:] == [("a", 3), ("w", 2)]
        assert same_bits(system.sample([2]), expected)
    assert same_bits(solve(System(), (0, 2), t_eval=[2], a=3, formula=DRIVE).states, expected)
    assert same_bits(ensemble.advance(System(formula=DRIVE), 2, vary={"a": [3]}), expected)
    assert ensemble.sweep(edited, lambda member: member.w, vary={"w": [5, 6]}) == [5, 6]


def restored(system):
    twin = System(formula="other = 1; torque2 = other")
    twin.restore(system.save())
    return twin


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        restored,
        lambda s: pickle.loads(pickle.dumps(s)),
        lambda s: eval(repr(s), vars(dpend)),
    ],
)
def test_a_duplicate_has_the_formula_and_its_values(duplicate):
    system = System(formula=DRIVE + '\n# θ\'s "drive"', w=5)
    twin = duplicate(system)
    assert (twin.formula, twin.parameters) == (system.formula, system.parameters)
    assert same_bits(twin.sample([2]), system.sample([2]))


def test_a_removed_formula_takes_its_parameters_along():
    system = System(formula=DRIVE)
    system.formula = None
    assert system.formula == "" and system.parameters == System().parameters
    with pytest.raises(AttributeError, match="'a'"):
        system.a = 1
    assert not hasattr(system, "a")


def test_names_that_python_has_taken():
    formula = "dt = 1; energy = 2; lambda = 3; torque1 = dt + energy + lambda"
    system = System(formula=formula, dt=0.5, energy=0, parameters={"dt": 0.25, "lambda": 1})
    assert (system.dt, system.parameters["dt"], system.energy.kinetic) == (0.5, 0.25, 0)
    twin = eval(repr(system), vars(dpend))
    assert (twin.dt, twin.parameters) == (0.5, system.parameters)
    assert system.sample([1]) == pytest.approx(System(torque1=1.25).sample([1]), abs=1e-12)


def test_refusals_change_nothing():
    system = System(formula=DRIVE, a=3)
    before = system.save()
    with pytest.raises(InputError, match=r"line 1, column 11.*theta1") as caught:
        system.formula = "torque1 = thetha1"
    assert caught.value.status == Status.FORMULA
    with pytest.raises(TypeError, match="did you mean 'gain'"):
        system.update(formula="gain = 1; torque1 = gain", gian=2)
    with pytest.raises(TypeError, match="add_force"):
        system.formula = np.sin
    with pytest.raises(InputError, match="NUL"):
        system.formula = "torque1 = 1\0 + t"
    with pytest.raises(InputError, match="no parameter 'tol'"):
        system.parameters = {"tol": 1e-5}
    assert system.save() == before and system.a == 3
