"""On a local cluster of two processes."""

import os
import signal

import dpend
import numpy as np
import pytest
from distributed import Client, LocalCluster
from dpend import System, chaos, ensemble
from support import same_bits

STARTS = np.random.default_rng(3).uniform(-3, 3, (100, 4))


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "processes": True, "host": "127.0.0.1"}
    with (
        LocalCluster(dashboard_address="127.0.0.1:0", **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_results_equal_the_local_ones(client):
    system, members = System(shape="rods"), {"starts": STARTS, "vary": {"m2": [[1], [2]]}}
    for call, when in (ensemble.advance, 30), (ensemble.sample, [1, 30]), (ensemble.first_flip, 30):
        remote = call(system, when, **members, client=client)
        assert same_bits(remote, call(system, when, **members))


def test_formulas_surveys_and_crowds_travel(client):
    system = System(formula="a = 4; torque1 = a*sin(2*t)", a=3)
    members = {"vary": {"m2": [[1], [2]]}, "start_time": 1}

    def results(**where):
        crowd = ensemble.crowd([STARTS, STARTS])
        yield ensemble.carry(system, 0.1, crowd, STARTS[:, :2], **members, **where)
        yield crowd
        yield ensemble.indicators(system, 2, STARTS, **members, **where)
        yield ensemble.section(system, 5, STARTS, **members, **where).momenta
        yield ensemble.bifurcation(system, "a", range(40), 3, skip=1, count=2, **where).states

    assert all(map(same_bits, results(client=client), results()))


def test_sweeps_and_closures_travel(client):
    system, stiffness = System(), 2.0
    system.add_force(lambda t, y: (-stiffness * y.theta1, 0))

    def largest(member):
        return chaos.lyapunov_spectrum(member, 0.5).exponents[0], os.getpid()

    remote, pids = np.transpose(ensemble.sweep(system, largest, STARTS[:4], client=client))
    assert os.getpid() not in pids
    assert same_bits(remote, np.array(ensemble.sweep(system, largest, STARTS[:4]))[:, 0])


def test_failures_come_home(client):
    with pytest.raises(dpend.MemberError, match=r"\[1\]: l1"):
        ensemble.advance(System(), 1, vary={"l1": [1, -1]}, client=client)
    with pytest.raises(dpend.InputError, match="m1"):
        ensemble.sweep(System(), lambda member: member.update(m1=-1), client=client)


def test_a_lost_worker_changes_nothing(client):
    doomed, lost_at = [next(iter(client.run(os.getpid).values()))], []

    def kill_a_worker(fraction):
        if doomed:
            os.kill(doomed.pop(), signal.SIGKILL)
            lost_at.append(fraction)

    remote = ensemble.flip_map(System(), 50, 128, client=client, progress=kill_a_worker)
    assert 0 < lost_at[0] < 0.5
    assert same_bits(remote.times, ensemble.flip_map(System(), 50, 128).times)


def test_rollouts_and_their_derivatives(client):
    system, times, inputs = (
        System(formula="k = 2; torque1 = -k*theta1"),
        [0, 1, 2, 3, 4],
        {"k": STARTS},
    )
    calls = {ensemble.rollout: inputs, ensemble.linearise: inputs, ensemble.sensitivities: ["k"]}
    for call, last in calls.items():
        remote, local = (call(system, times, STARTS, last, client=c) for c in (client, None))
        assert same_bits(remote[0], local[0]) and same_bits(remote[1], local[1])
