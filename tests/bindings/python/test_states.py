"""Systems with more than four states: a cart, and a formula's own."""

import copy
import pickle

import dpend
import numpy as np
import pytest
from dpend import InputError, System, chaos, control, ensemble, plot, solve
from scipy.integrate import solve_ivp
from scipy.linalg import solve_continuous_are
from support import euler, same_bits, table

ROWS = table("states.csv")
START = 1.0, 0.5, 0.1, -0.2, 0.3, 0.4, 0.7


def numbers(text):
    return [float(word) for word in text.split()]


def system_of(row):
    model = {name: float(value) for name, value in (w.split("=") for w in row["model"].split())}
    shape = "links" if row["by"] == "l2" and row["case"] == "cost" else "point_masses"
    return System(shape=shape, formula=row["formula"], state=numbers(row["start"]), **model)


def wide(**settings):
    formula = "lag = 0.3; z' = (theta1 - z)/lag; cart_force = 2*z"
    return System(cart_mass=2, formula=formula, state=START, **settings)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['case']}-{row['t']}-{row['by']}")
def test_references(row):
    system, t = system_of(row), float(row["t"])
    assert system.state_names == tuple(row["names"].split())
    expected = pytest.approx(numbers(row["values"]), abs=float(row["allowed"]))
    if row["by"]:
        assert ensemble.sensitivities(system, [t], wrt=[row["by"]])[1][0, :, 0] == expected
        return
    end = solve(system, (0, t), system.state).y[:, -1]
    assert end == expected
    assert same_bits(ensemble.advance(system, t), end) and same_bits(system.sample([t])[0], end)


def test_the_state_has_every_name():
    system = wide()
    state = system.state
    assert isinstance(state, dpend.State) and (state.omega2, state.cart_x, state.z) == (
        -0.2,
        0.3,
        0.7,
    )
    assert state._replace(z=2) == (*START[:6], 2) and "cart_v=0.4, z=0.7)" in repr(state)
    assert state._asdict() == dict(zip(system.state_names, START))
    assert pickle.loads(pickle.dumps(state)).z == copy.deepcopy(state).z == 0.7
    assert system.canonical.cart_p == pytest.approx(system.momentum.linear_x)
    for twin in eval(repr(system), vars(dpend)), pickle.loads(pickle.dumps(system)), system.copy():
        assert twin.state == state and twin.state_names == system.state_names
    system.canonical = system.canonical
    assert system.state == pytest.approx(START)
    system.state = 0, 0, 0, 0
    assert system.state[4:] == pytest.approx(START[4:])
    system.formula = None
    system.cart_mass = np.inf
    assert system.state_names == dpend.State._fields and type(system.state) is dpend.State


def test_a_new_rail_may_come_with_a_start_on_it():
    system = System()
    system.advance_to(1)
    system.update(cart_mass=1, cart_min=2, cart_max=3, state=(0, 0, 0, 0, 2.5, 0))
    assert (system.state.cart_x, system.cart_min) == (2.5, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda system: solve(system, (0, 1), START[:4]),
        lambda system: ensemble.advance(system, 1, START[:4]),
        lambda system: ensemble.rollout(system, [0, 1], np.zeros((7, 4)).T[:, :6]),
        lambda system: system.energy_of(START[:4]),
        lambda system: system.derivative(0, START[:4]),
        lambda system: system.update(state=START[:5]),
    ],
)
def test_a_row_of_another_width_is_refused_with_the_names(call):
    with pytest.raises(InputError, match="cart_x, cart_v, z"):
        call(wide())


@pytest.mark.parametrize(
    "call",
    [
        lambda system: chaos.lyapunov_spectrum(system, 1),
        lambda system: chaos.transition_matrix(system, 1),
        lambda system: chaos.periodic_orbit(system, system.state, 2),
        lambda system: chaos.section_starts(system, 0, 2),
        lambda system: control.mass_matrix(system, system.state),
        lambda system: control.normal_modes(system),
        lambda system: dpend.exact(system, [1]),
        lambda system: ensemble.can_flip(system, system.state),
        lambda system: ensemble.carry(system, 0.1, ensemble.crowd(np.zeros((2, 4))), [0, 0]),
        lambda system: solve(system, (0, 1), method=dpend.Integrator(euler)),
    ],
)
def test_what_cannot_take_a_cart_says_so(call):
    with pytest.raises(InputError, match="cart") as caught:
        call(System(cart_mass=1))
    assert caught.value.status == dpend.Status.UNSUPPORTED


def test_a_solution_has_all_columns_and_keeps_energy_and_momentum():
    system = System(cart_mass=1, state=START[:6])
    run = solve(system, (0, 3), dense_output=True, events=lambda t, y: y.cart_x - 1, atol=[1] * 6)
    assert np.ptp(run.energy.total) < 1e-12 and np.ptp(run.momentum.linear_x) < 1e-13
    assert same_bits(run.cart_x, run.y[4]) and not hasattr(run, "z")
    assert run.y_events[0][:, 4] == pytest.approx(1) and len(run.t_events[0]) > 0
    assert pytest.approx(run.y_events[0], abs=1e-13) == run.sol(run.t_events[0]).T
    assert system.state_of(run.canonicals) == pytest.approx(run.states, abs=1e-13)
    assert same_bits(pickle.loads(pickle.dumps(run)).cart_v, run.cart_v)
    animation = plot.animate(run, fps=2)
    assert len(animation.to_jshtml()) > 1000 and plot.phase_portrait(run).lines


def test_callbacks_see_the_states_of_the_copy_that_calls_them():
    system = System(state=START[:4])
    system.add_force(lambda t, state: (-sum(state[4:]), getattr(state, "z", 0)))
    twin = system.copy()
    twin.update(cart_mass=2, formula="z' = -z", state=START)
    spelt = "z' = -z; torque1 = -cart_x - cart_v; torque2 = z"
    expected = System(cart_mass=2, formula=spelt, state=START).sample([1])[0]
    assert ensemble.advance(twin, 1, [START] * 2)[1] == pytest.approx(expected, abs=1e-11)
    assert twin.sample([1])[0] == pytest.approx(expected, abs=1e-11)
    assert system.sample([1]) == pytest.approx(System(state=START[:4]).sample([1]), abs=1e-11)


def test_an_impact_of_the_cart():
    system = System(cart_mass=1, cart_max=0.5, restitution=0.5, state=(0, 0, 0, 0, 0, 1))
    run = solve(system, (0, 1), events=dpend.Contact("impact", terminal=True))
    (hit,) = pickle.loads(pickle.dumps(run)).contacts
    assert hit.joint == 3 and (hit.t, hit.state.cart_v) == pytest.approx((0.5, -0.5))
    assert hit.impulse == pytest.approx(-1.5) and hit.state == run.system.state


def heun(attempt):
    first = attempt.derivative(attempt.t, attempt.y)
    second = attempt.derivative(attempt.t + attempt.h, attempt.y + attempt.h * first)
    attempt.change = attempt.h * (first + second) / 2
    attempt.dense = [attempt.h * first, attempt.h * (second - first) / 2]


def test_a_method_of_ones_own_opts_in():
    system = wide(method=dpend.Integrator(heun, takes_rows=True))
    system.advance_to(0.1234)
    twin = pickle.loads(pickle.dumps(system))
    assert same_bits(end := twin.sample([0.5004]), system.sample([0.5004]))
    assert end == pytest.approx(wide().sample([0.5004]), abs=1e-4)


def differences(function, point, h=1e-6):
    nudges = h * np.eye(len(point))
    return np.stack([(function(point + n) - function(point - n)) / (2 * h) for n in nudges], -1)


def test_derivatives_agree_with_differences():
    system, times, start = wide(), np.arange(5) / 10, np.array(START)
    for formulation in "lagrangian", "hamiltonian":
        expected = differences(lambda y, f=formulation: system.derivative(0, y, f), start)
        assert chaos.jacobian(system, 0, start, formulation) == pytest.approx(expected, abs=1e-7)

    def cost(x):
        return (ensemble.rollout(system, times, x[:7], {"cart_force": x[7:]}) ** 2).sum()

    pushes = np.array([1.0, -2, 0.5, 3])
    found = ensemble.gradient(
        system, times, start, {"cart_force": pushes}, by_states=lambda x: 2 * x
    )
    expected = differences(cost, np.append(start, pushes))
    assert np.append(found.start, found.inputs["cart_force"]) == pytest.approx(expected, abs=1e-6)
    expected = differences(lambda y: ensemble.sample(system, times, y), start)
    assert ensemble.sensitivities(system, times)[1] == pytest.approx(expected, abs=1e-7)


def test_an_lqr_balances_the_cart():
    system, upright = System(cart_mass=2), np.array([np.pi, np.pi, 0, 0, 0, 0])
    assert control.linearisation(system, upright)[1].shape == (6, 3)
    a, b = control.linearisation(system, upright, wrt=["cart_force"])
    gain = (b.T @ solve_continuous_are(a, b, np.eye(6), np.eye(1)))[0]

    def closed_loop(t, y):
        system.cart_force = -gain @ (y - upright)
        return system.derivative(t, y)

    end = solve_ivp(closed_loop, (0, 40), upright + 0.02, rtol=1e-7, atol=1e-8).y[:, -1]
    assert end == pytest.approx(upright, abs=1e-3)


def test_surveys_take_every_state():
    system = wide()
    ends = ensemble.advance(system, 1, vary={"z": [0.7, 1], "cart_mass": [[2], [3]]})
    assert ends.shape == (2, 2, 7) and same_bits(ends[0, 0], system.copy().sample([1])[0])
    sections = ensemble.section(system, 5)
    crossings = chaos.section(system, 5)
    assert sections.states == pytest.approx(crossings.states, abs=1e-9)
    assert sections.momenta == pytest.approx(crossings.canonicals[:, 2:4], abs=1e-9)
    assert same_bits(ensemble.stroboscopic(system, 0.5, 2).states[1], ends[0, 0])
    cells = ensemble.chaos_map(system, 2, 2)
    corner = cells.x[0], cells.y[0], 0, 0, 0, 0, 0.7
    assert cells.exponent[0, 0] == ensemble.lyapunov(system, 2, corner)
    flips = ensemble.flip_map(system, 5, 3)
    assert flips.times[0, 0] == ensemble.first_flip(system, 5, (*flips.theta1[[0, 0]], *corner[2:]))
    assert ensemble.sweep(system, lambda each: each.state.z, vary={"z": [1, 2]}) == [1, 2]
