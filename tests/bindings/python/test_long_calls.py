"""Threads, progress and Ctrl-C. Runs that would take hours stand in for a stopwatch."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import dpend
import numpy as np
import pytest
from dpend import System, chaos, ensemble
from scipy.linalg import block_diag, expm
from support import same_bits

ENDLESS = [
    "system.advance_to(1e9)",
    "system.advance_by(1e9)",
    "system.sample([1, 1e9])",
    "solve(system, (0, 1e9))",
    "solve(system, (0, 1e9), t_eval=[1e9], events=Flip())",
    "system.add_force(lambda t, y: (0, 0)); system.advance_to(1e9)",
    "chaos.lyapunov_spectrum(system, 1e9)",
    "chaos.section(system, 1e9)",
    "chaos.section_starts(system, -20, 100, duration=1e8)",
    "chaos.measure_horizon(System(state=(0.1, 0, 0, 0)), 1e-12, duration=1e6)",
    "chaos.transition_matrix(System(state=(0.1, 0, 0, 0)), 1e8)",
    "ensemble.advance(system, 1e9)",
    "ensemble.advance(system, 1e9, starts, workers=2)",
    "ensemble.sample(System(method='rk4'), [1e8], starts, workers=2)",
    "ensemble.lyapunov(system, 1e9, starts, workers=2)",
    "ensemble.section(system, 1e9, [[0.1, 0, 0, 0]] * 64, angle=3, count=1, workers=2)",
    "ensemble.stroboscopic(system, [1e8, 2e8] * 32, 5, workers=2)",
    "ensemble.sweep(system, lambda member: member.advance_to(1e9), starts, workers=2)",
]

# The timer thread can send its signal only if the call lets go of the interpreter's lock.
INTERRUPTED = """
import signal, threading
from dpend import *
system, starts = System(), [[2, 1, 0, 0]] * 64
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    system.advance_by(0.1)
    print("stopped", *(thread for thread in threading.enumerate() if "dpend" in thread.name))
"""


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_stops_it_and_the_system_still_works(call):
    command = [sys.executable, "-c", INTERRUPTED.format(call=call)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.stdout, result.stderr, result.returncode) == ("stopped\n", "", 0)


def test_an_interrupted_run_resumes_with_the_same_bits():
    def interrupt(fraction):
        raise KeyboardInterrupt

    system = System()
    with pytest.raises(KeyboardInterrupt):
        system.advance_to(2000, progress=interrupt)
    assert 0 < system.t < 2000
    assert same_bits(system.sample([2000]), System().sample([2000]))


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: System().advance_to(-2000, progress=progress),
        lambda progress: System(t=5).advance_by(2000, progress=progress),
        lambda progress: System().sample([1, 2000], progress=progress),
        lambda progress: dpend.solve(System(), (0, 10), progress=progress),
        lambda progress: chaos.lyapunov_spectrum(System(), 2000, progress=progress),
        lambda progress: ensemble.flip_map(System(), 1, 8, workers=1, progress=progress),
        lambda progress: ensemble.chaos_map(System(), 1, 8, workers=1, progress=progress),
    ],
)
def test_progress(call, capsys):
    reports = []
    call(reports.append)
    assert reports == sorted(reports) and 0 < reports[0] < reports[-1] == 1
    assert capsys.readouterr() == ("", "")
    call(True)
    out, err = capsys.readouterr()
    assert out == "" and "100%" in err


def test_progress_comes_on_the_calling_thread():
    reports = []

    def report(fraction):
        reports.append((threading.get_ident(), fraction))

    ensemble.flip_map(System(), 1, 32, workers=3, progress=report)
    assert {thread for thread, _ in reports} == {threading.get_ident()} and reports[-1][1] == 1


def test_threads_take_turns_at_one_system():
    system = System()

    def frame(_):
        system.advance_by(0.25)
        return system.copy()

    with ThreadPoolExecutor(4) as pool:
        copies = sorted(pool.map(frame, range(2000)), key=lambda copy: copy.t)
    assert system.t == 500
    expected = System().sample([copy.t for copy in copies])
    assert same_bits([copy.state for copy in copies], expected)


def test_close_waits_for_a_call_on_another_thread():
    system, started = System(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(system.sample, np.arange(5000), progress=lambda _: started.set())
        started.wait()
        system.close()
        assert run.result().shape == (5000, 4)


@pytest.mark.parametrize("formulation", ["lagrangian", "hamiltonian"])
def test_a_transition_too_long_for_one_call(formulation):
    # The slow mode at a tiny amplitude, whose transition matrix is that of the linear equations.
    system, duration = System(state=(1e-9, 2**0.5 * 1e-9, 0, 0), max_step=1e-3), 300
    matrix, end = chaos.transition_matrix(system, duration, formulation)
    stiffness = 9.80665 * np.array([[2, -1], [-2, 2]])
    expected = expm(duration * np.block([[0 * stiffness, np.eye(2)], [-stiffness, 0 * stiffness]]))
    if formulation == "hamiltonian":
        to_momenta = block_diag(np.eye(2), [[2, 1], [1, 1]])
        expected = to_momenta @ expected @ np.linalg.inv(to_momenta)
    assert matrix == pytest.approx(expected, abs=1e-9)
    assert end == pytest.approx(expected @ system.state, abs=1e-18)


@pytest.mark.parametrize(("budget", "duration"), [(10, 10), (300_000, 1e6)])
def test_a_transition_keeps_to_the_users_budget(budget, duration):
    system = System(state=(0.1, 0, 0, 0), budget=budget)
    with pytest.raises(dpend.IntegrationError, match="budget") as caught:
        chaos.transition_matrix(system, duration)
    assert caught.value.status == dpend.Status.BUDGET_SPENT


@pytest.mark.parametrize("with_flip", [False, True])
def test_a_run_that_nothing_can_end_is_refused(with_flip):
    system = System(friction2=0.1, gravity=0, state=(1, 0, 1, 0))
    if with_flip:
        system = System(state=(0.1, 0, 0, 0))
        system.add_event(dpend.Flip(terminal=True))
    with pytest.raises(dpend.IntegrationError, match="duration"):
        system.advance_to(1e50)
