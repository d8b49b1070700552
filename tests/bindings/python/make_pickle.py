"""Usage: python tests/bindings/python/make_pickle.py

Writes the fixture for the installed release. Run it once, when a release puts something new in
pickles; the file then stays as it is, to prove that later versions can still read it.
"""

import pickle
from pathlib import Path

import dpend
import support


def plain() -> dpend.System:
    system = dpend.System(shape="rods", l2=0.5, drag1=0.1, budget=10**6, keep_ledger=True)
    system.add_event(dpend.Crossing(1, direction=1, terminal=True))
    system.advance_to(0.25)
    return system


def with_callbacks() -> dpend.System:
    system = dpend.System(method=dpend.Integrator(support.euler), dt=0.01)
    system.add_force(support.spring)
    system.add_event(support.aligned)
    system.listener = support.ignore
    system.advance_to(0.25)
    return system


def solution() -> dpend.Solution:
    return dpend.solve(dpend.System(), (0, 1), None, None, [0, 1], True, dpend.Crossing(1))


def with_formula_and_stops() -> dpend.System:
    system = dpend.System(formula="a = 4; w = 2; torque1 = a*sin(w*t)", a=3, spring1=1, dry2=0.1)
    system.update(min2=-0.2, max2=0.2, restitution=0.8, state=(1.2, 1.1, 0, 3))
    system.add_event(dpend.Contact("impact", terminal=True))
    system.advance_to(5)
    return system


def solution_with_contacts() -> dpend.Solution:
    system = dpend.System(state=(1, 1, 0, 0), min1=0.3, restitution=0.5)
    return dpend.solve(system, (0, 0.7), dense_output=True, events=dpend.Contact())


def on_a_cart() -> dpend.System:
    formula = "f' = 5*(9*cos(t) - f); cart_force = f; potential = theta2^2"
    system = dpend.System(formula=formula, cart_mass=2, cart_max=0.2, restitution=0.6)
    system.state = 0.6, 0.2, 0, 0, -0.1, 0.3, 1
    system.advance_to(0.25)
    return system


def solution_on_a_cart() -> dpend.Solution:
    return dpend.solve(on_a_cart(), (0.25, 2), dense_output=True, events=dpend.Contact())


if __name__ == "__main__":
    objects = [on_a_cart(), solution_on_a_cart()]
    path = Path(__file__).with_name(f"release-{dpend.__version__}.pickle")
    path.write_bytes(pickle.dumps(objects, protocol=4))
