import math
import pickle
import threading
import tracemalloc

import dpend
import numpy as np
import pytest
from dpend import InputError, Status, System, ensemble
from support import same_bits, spring

STARTS = np.random.default_rng(2).uniform(-3, 3, (50, 4))


@pytest.mark.parametrize("workers", [1, 3, None])
def test_members_broadcast_and_match_single_systems(workers):
    lengths, rates, times = np.array([[0.5], [2.0]]), np.linspace(-1, 1, 50), [0.5, 3]
    vary = {"l2": lengths, "omega1": rates, "drag1": 0.1}
    system = System(shape="rods", t=7)
    samples = ensemble.sample(system, times, STARTS, vary=vary, workers=workers)
    assert samples.shape == (2, 50, 2, 4)
    for i, j in np.ndindex(2, 50):
        start = [*STARTS[j, :2], rates[j], STARTS[j, 3]]
        alone = System(shape="rods", l2=lengths[i, 0], drag1=0.1, state=start)
        assert same_bits(samples[i, j], alone.sample(times))
    ends = ensemble.advance(system, 3, STARTS, vary=vary, workers=workers)
    assert same_bits(ends, samples[:, :, -1])


def test_in_place_nothing_is_copied():
    states = np.tile(STARTS, (4000, 1))
    tracemalloc.start()
    assert ensemble.advance(System(), 0.01, states, out=states) is states
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < states.nbytes / 4
    assert same_bits(states[-50:], ensemble.advance(System(), 0.01, STARTS))


def test_out_may_overlap_the_input():
    states = STARTS.copy()
    ensemble.advance(System(), 1, states[:-1], out=states[1:])
    assert same_bits(states[1:], ensemble.advance(System(), 1, STARTS[:-1]))


def test_no_members():
    assert ensemble.sample(System(), [1, 2], np.empty((0, 4))).shape == (0, 2, 4)
    assert ensemble.sweep(System(), repr, vary={"l1": []}) == []


def test_python_callbacks_stay_on_the_calling_thread():
    system, threads = System(), set()
    system.add_force(lambda t, y: threads.add(threading.get_ident()) or spring(t, y))
    ends = ensemble.advance(system, 0.1, STARTS)
    assert threads == {threading.get_ident()}
    system.state = STARTS[-1]
    assert same_bits(ends[-1], system.sample([0.1])[0])


def test_failed_members_are_named_and_the_rest_kept():
    masses = np.ones(50)
    masses[[21, 40]] = -1
    with pytest.raises(dpend.MemberError, match=r"2 of 50.*\[21\]: m2") as caught:
        ensemble.advance(System(), 1, STARTS, vary={"m2": masses})
    error = pickle.loads(pickle.dumps(caught.value))
    good = error.statuses == Status.OK
    assert np.array_equal(good, masses > 0) and error.status == Status.MEMBER
    assert same_bits(error.partial[good], ensemble.advance(System(), 1, STARTS[good]))


def test_the_budget_is_the_users():
    system = System()
    system.advance_to(1)
    ensemble.advance(system, 2000)
    system.budget = 10
    with pytest.raises(dpend.MemberError, match="budget"):
        ensemble.advance(system, 2000)


def test_flip_map():
    flips = ensemble.flip_map(System(), 10, (9, 6), theta2=(0, 3))
    assert flips.times.shape == (6, 9)
    assert flips.theta2 == pytest.approx(np.arange(0.25, 3, 0.5))
    for j, i in np.ndindex(6, 9):
        start = flips.theta1[i], flips.theta2[j], 0, 0
        hits = dpend.solve(System(), (0, 10), start, events=dpend.Flip(terminal=True)).t_events[0]
        assert flips.times[j, i] == (hits[0] if len(hits) else math.inf)
        enough = 2 * math.cos(start[0]) + math.cos(start[1]) < 1
        assert ensemble.can_flip(System(), start) == enough


def test_sweep():
    vary = {"l1": [[1], [2]], "theta2": [3, 4, 5]}
    results = ensemble.sweep(System(), lambda s: (s.l1, s.state.theta2), vary=vary, workers=2)
    assert results == [[(length, angle) for angle in (3, 4, 5)] for length in (1, 2)]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"vary": {"M2": [1]}}, InputError, "did you mean 'm2'"),
        ({"vary": {"l1": [1, 2], "l2": [1, 2, 3]}}, InputError, "do not broadcast"),
        ({"starts": np.ones((4, 9))}, InputError, "transpose"),
        ({"duration": math.nan}, InputError, "duration"),
        ({"workers": 0}, InputError, "workers"),
        ({"threads": 2}, TypeError, "threads"),
    ],
)
def test_bad_input(arguments, error, words):
    with pytest.raises(error, match=words):
        ensemble.advance(System(), **{"duration": 1, **arguments})


def test_a_small_job_is_one_call_and_starts_no_thread(monkeypatch):
    calls, call = [], ensemble._advance

    def counted(*arguments):
        calls.append(threading.get_ident())
        return call(*arguments)

    monkeypatch.setattr(ensemble, "_advance", counted)
    ensemble.advance(System(), 0.01, np.ones((256, 4)), workers=4)
    assert calls == [threading.get_ident()]


@pytest.mark.parametrize("method", ["taylor", "dop853"])
def test_a_small_job_that_proves_long_moves_to_threads(method):
    system, states = System(method=method), STARTS.copy()
    states[::3] = 0  # These finish at once, in between the others.
    expected = [System(method=method, state=start).sample([200])[0] for start in states]
    assert same_bits(ensemble.advance(system, 200, states, out=states, workers=2), expected)


def test_a_member_that_fails_on_its_way_is_explained():
    vary = {"drag2": [0] * 40 + [1e9]}
    with pytest.raises(dpend.MemberError, match=r"1 of 41.*\[40\]: .*stiff"):
        ensemble.advance(System(crawl_limit=1e5), 1, vary=vary, workers=2)
