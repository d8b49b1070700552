import copy
import functools
import gc
import pickle
import subprocess
import sys
from pathlib import Path

import dpend
import make_pickle
import pytest
from dpend import Flip, InputError, Status, System
from support import aligned, same_bits, spring, steady


def through_pickle(system):
    return pickle.loads(pickle.dumps(system))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, through_pickle])
@pytest.mark.parametrize(
    "make", [make_pickle.plain, make_pickle.with_callbacks, make_pickle.with_formula_and_stops]
)
def test_a_duplicate_continues_bit_for_bit(make, duplicate):
    system = make()
    twin = duplicate(system)
    assert (twin.budget, twin.method, twin.listener) == (
        system.budget,
        system.method,
        system.listener,
    )
    assert twin.advance_to(3) == system.advance_to(3)
    assert twin.save() == system.save() and twin.hit is not None


def test_pickles_of_format_1_still_load():
    plain, custom, solution = pickle.loads(Path(__file__).with_name("format-1.pickle").read_bytes())
    for old, new in (plain, make_pickle.plain()), (custom, make_pickle.with_callbacks()):
        assert (old.parameters, old.t, old.budget) == (new.parameters, new.t, new.budget)
        assert (old.method, old.listener) == (new.method, new.listener)
        assert old.advance_to(3) == new.advance_to(3)
        assert old.state == pytest.approx(new.state, abs=1e-10)
    assert plain.ledger.dissipation < 0 and solution.contacts == []
    assert solution.theta1[1] == pytest.approx(-1.5991462460017583, abs=2e-12)
    assert solution.sol(solution.t_events[0])[0] == pytest.approx([0], abs=1e-12)


def test_pickles_of_release_1_1_still_load():
    stored = Path(__file__).with_name("release-1.1.0.pickle").read_bytes()
    (old, old_run), new = pickle.loads(stored), make_pickle.with_formula_and_stops()
    assert (old.formula, old.parameters) == (new.formula, new.parameters)
    for _ in range(2):
        assert (old.hit.kind, old.hit.joint) == ("impact", 2)
        expected = pytest.approx([new.t, new.hit.impulse, *new.state], rel=0, abs=1e-9)
        assert [old.t, old.hit.impulse, *old.state] == expected
        assert old.advance_to(5) == new.advance_to(5) == Status.STOPPED_AT_EVENT
    run = make_pickle.solution_with_contacts()
    assert old_run.contacts[0].impulse == pytest.approx(run.contacts[0].impulse, rel=0, abs=1e-9)
    assert old_run.sol(0.65) == pytest.approx(run.sol(0.65), rel=0, abs=1e-9)


def test_pickles_of_release_1_2_still_load():
    stored = Path(__file__).with_name("release-1.2.0.pickle").read_bytes()
    (old, old_run), new = pickle.loads(stored), make_pickle.on_a_cart()
    assert (old.state_names, old.parameters) == (new.state_names, new.parameters)
    assert old.sample([0.25, 2]) == pytest.approx(new.sample([0.25, 2]), rel=0, abs=1e-9)
    run = make_pickle.solution_on_a_cart()
    assert old_run.contacts[0].impulse == pytest.approx(run.contacts[0].impulse, rel=0, abs=1e-9)
    assert old_run.sol(1.9) == pytest.approx(run.sol(1.9), rel=0, abs=1e-9)


def test_pickles_name_only_public_classes():
    assert b"dpend._" not in pickle.dumps([make_pickle.with_callbacks(), make_pickle.solution()])


@pytest.mark.parametrize("thing", [System(), make_pickle.solution()])
def test_a_newer_pickle_is_refused(thing):
    with pytest.raises(InputError, match=r"format 2.*upgrade"):
        copy.copy(thing).__setstate__({"format": 2})


def test_ids_survive_a_pickle():
    system = System()
    system.remove_force(system.add_force(spring))
    system.add_event(Flip())
    event, force = system.add_event(aligned), system.add_force(spring)
    twin = through_pickle(system)
    twin.remove_event(event)
    twin.remove_force(force)
    assert through_pickle(twin).method == "taylor"


def test_restoring_over_callbacks_with_other_ids():
    saved = System()
    saved.remove_force(saved.add_force(spring))
    saved.add_force(spring)
    saved.add_force(spring)
    system = System()
    first = system.add_force(lambda t, y: (1, 0))
    system.add_force(lambda t, y: (2, 0))
    system.restore(saved.save())
    system.remove_force(first)
    gc.collect()
    assert system.sample([1]) == pytest.approx(System(torque1=2).sample([1]), abs=1e-11)


def test_rollback():
    system = make_pickle.plain()
    snapshot, twin = system.save(), system.copy()
    expected = system.sample([0.5])
    system.update(m1=9, budget=5)
    system.restore(bytearray(snapshot))
    assert same_bits(system.sample([0.5]), expected) and system.budget == 10**6
    system.copy_from(twin)
    assert same_bits(system.sample([0.5]), expected)


def test_a_refused_snapshot_changes_nothing():
    system, other = System(), make_pickle.plain().save()
    before = system.save()
    for bad in b"", other[:-1], other[:40] + bytes([other[40] ^ 1]) + other[41:]:
        with pytest.raises(InputError) as caught:
            system.restore(bad)
        assert caught.value.status == Status.SNAPSHOT
    with pytest.raises(dpend.InputError) as caught:
        system.restore(make_pickle.with_callbacks().save())
    assert caught.value.status == Status.UNSUPPORTED and system.save() == before


def with_latest_id(system, latest):
    """Edits a snapshot, since counting that far takes an hour."""
    snapshot = bytearray(system.save())
    system.remove_event(system.add_event(Flip()))
    offset = next(n for n, (a, b) in enumerate(zip(snapshot, system.save())) if a != b)
    snapshot[offset : offset + 4] = latest.to_bytes(4, "little")
    checksum = 0xCBF29CE484222325  # FNV-1a
    for byte in snapshot[:-8]:
        checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
    snapshot[-8:] = checksum.to_bytes(8, "little")
    system.restore(snapshot)


def test_ids_that_run_out_pass_over_the_live_ones():
    system = System()
    ids = [system.add_force(functools.partial(steady, 1))]
    with_latest_id(system, 2**31 - 2)
    ids += [system.add_force(functools.partial(steady, torque)) for torque in (2, 4)]
    assert ids == [1, 2**31 - 1, 2]
    gc.collect()
    with pytest.warns(UserWarning, match="new ones"):
        twin = through_pickle(system)
    states = system.sample([1])
    assert states == pytest.approx(System(torque1=7).sample([1]), abs=1e-11)
    assert same_bits(twin.sample([1]), states)


@pytest.mark.parametrize("force", ["push", "functools.partial(push)"])
def test_a_solution_whose_force_lived_in_another_program(force):
    program = f"""
import functools, pickle, sys, dpend
def push(t, state):
    return 1, 0
system = dpend.System()
system.add_force({force})
sys.stdout.buffer.write(pickle.dumps(dpend.solve(system, (0, 1), dense_output=True)))
"""
    solution = pickle.loads(subprocess.check_output([sys.executable, "-c", program]))
    expected = dpend.System(torque1=1).sample([0.5, 1])
    assert solution.y[:, -1] == pytest.approx(expected[1], abs=1e-10)
    assert solution.sol(0.5) == pytest.approx(expected[0], abs=1e-10)
