"""Usage: python tests/bindings/python/make_pickle.py

Writes the fixture for the installed package's pickle format. Run it once, when a format is
released; the file then stays as it is, to prove that later versions can still read it.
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


if __name__ == "__main__":
    objects = [plain(), with_callbacks(), solution()]
    path = Path(__file__).with_name(f"format-{objects[0].__getstate__()['format']}.pickle")
    path.write_bytes(pickle.dumps(objects, protocol=4))
