"""dpend.jax, against differences of single systems and JAX's own check."""

import dpend.jax
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from dpend import System, ensemble
from jax.test_util import check_grads
from steering import KNOTS, MODELS, START, TORQUES, cost, gradient_of_cost, model
from support import same_bits, spring


@pytest.fixture(autouse=True)
def double_precision():
    jax.config.update("jax_enable_x64", True)
    yield
    jax.config.update("jax_enable_x64", False)


def problem(name):
    system, parameter = model(name)

    def states(start, torques, value):
        return dpend.jax.rollout(
            system, KNOTS, start, {"torque2": torques}, vary={parameter: value}
        )

    return states, (START, TORQUES, getattr(system, parameter))


@pytest.mark.parametrize("name", MODELS)
def test_the_gradient_under_jit(name):
    states, arguments = problem(name)
    found = jax.jit(jax.grad(lambda *a: cost(states(*a)), (0, 1, 2)))(*arguments)
    assert np.hstack(found) == pytest.approx(gradient_of_cost(*model(name)), abs=1e-6)


def test_the_check_of_jax():
    states, arguments = problem("dry")
    check_grads(jax.jit(states), arguments, order=1, modes=("fwd", "rev"), eps=1e-6)


def test_vmap_inside_and_outside_grad():
    states, _ = problem("rods")
    pushes, system = np.outer([1, -1, 2], TORQUES), model("rods")[0]
    batched = jax.vmap(lambda u: states(START, u, 1.0))
    expected = ensemble.gradient(
        system, KNOTS, START, {"torque2": pushes}, by_states=lambda x: 2 * (x - 1)
    )
    assert same_bits(jax.jit(batched)(pushes), expected.states)
    each = jax.vmap(jax.grad(lambda u: cost(states(START, u, 1.0))))
    for gradient in each, jax.grad(lambda u: cost(batched(u))):
        assert jax.jit(gradient)(pushes) == pytest.approx(expected.inputs["torque2"], abs=1e-11)


def test_part_of_the_start_with_no_inputs():
    def end(angle):
        return dpend.jax.rollout(System(), [0, 1], vary={"theta2": angle})[-1]

    _, expected = ensemble.sensitivities(System(), [1], wrt=["theta2"], vary={"theta2": 0.5})
    assert jax.jit(jax.jacfwd(end))(0.5) == pytest.approx(expected[0, :, 0], abs=1e-12)


def test_single_precision():
    states, arguments = problem("rods")
    jax.config.update("jax_enable_x64", False)
    found = jax.jit(jax.grad(lambda *a: cost(states(*a)), 1))(*arguments)
    assert found.dtype == jnp.float32
    assert np.array(found) == pytest.approx(gradient_of_cost(*model("rods"))[4:9], rel=1e-4)


def test_a_bad_member_is_nan_with_a_warning():
    with pytest.warns(RuntimeWarning, match=r"\[1\]: m1 = -1"):
        states = np.array(dpend.jax.rollout(System(), KNOTS, START, vary={"m1": [1, -1]}))
    assert same_bits(states[0], ensemble.rollout(System(), KNOTS, START))
    assert np.isnan(states[1, 1:]).all()


def test_refusals_come_while_tracing():
    with_callback = System()
    with_callback.add_force(spring)
    for system, times, name, words in (
        (System(), KNOTS[1:], "torque2", r"'torque2'.*\(\.\.\., 4\)"),
        (System(), KNOTS[[0, 2, 1, 3, 4, 5]], "torque2", r"times\[2\]"),
        (System(), KNOTS, "torque", "not 'torque'"),
        (System(method="rk4"), KNOTS, "torque2", "method = 'rk4'"),
        (with_callback, KNOTS, "torque2", "force callback"),
    ):
        with pytest.raises(dpend.InputError, match=words):
            jax.eval_shape(lambda u: dpend.jax.rollout(system, times, START, {name: u}), TORQUES)  # noqa: B023
    with pytest.raises(TypeError, match="times cannot be traced"):
        jax.eval_shape(lambda times: dpend.jax.rollout(System(), times), KNOTS)
    with pytest.raises(NotImplementedError, match="first derivatives only"):
        jax.eval_shape(jax.hessian(lambda x: cost(dpend.jax.rollout(System(), KNOTS, x))), START)


@pytest.mark.filterwarnings("ignore:.*Their states are NaN")
def test_only_states_that_the_cost_reads_can_spoil_its_gradient():
    def angle(m2, row):
        inputs = {"torque1": np.array([1, 2, 3, np.nan, np.nan])}
        knots, start = np.linspace(0, 0.5, 6), [0.5, 0.2, 0, 0]
        return dpend.jax.rollout(System(), knots, start, inputs, vary={"m2": m2})[row, 0]

    for derivative in jax.grad, jax.jacfwd:
        assert derivative(angle)(1.0, 3) == pytest.approx(-0.06905725, abs=1e-8)
        assert np.isnan(derivative(angle)(1.0, 5))


def test_calls_outside_jit_compile_once_and_see_changes(caplog):
    system = System()

    def slope():
        return jax.grad(lambda start: dpend.jax.rollout(system, KNOTS, start)[-1, 0])(START)

    first = slope()
    with jax.log_compiles():
        assert same_bits(slope(), first)
    assert "Compiling" not in caplog.text
    system.m2 = 2
    assert not same_bits(slope(), first)


def test_a_float32_result_on_a_stop_can_be_the_next_start():
    system = System(state=(0, 0, 0, 0), max2=0.3, torque2=30)
    end = dpend.jax.rollout(system, [0, 1], np.float32([0, 0.3, 0, 0]))[-1]
    assert end.dtype == np.float32 and np.isfinite(dpend.jax.rollout(system, [0, 1], end)).all()


def test_a_cart_and_a_running_cost():
    system = System(cart_mass=2, formula="cost' = theta1^2 + cart_x^2")

    def total(start, pushes, mass):
        inputs, vary = {"cart_force": pushes}, {"cart_mass": mass, "cost": 0.0}
        return dpend.jax.rollout(system, KNOTS, start, inputs, vary=vary)[-1, -1]

    check_grads(total, (jnp.array([*START, 0.1, -0.2, 5]), jnp.array(TORQUES), 1.5), 1, eps=1e-6)
    assert same_bits(dpend.jax.rollout(system, KNOTS), ensemble.rollout(system, KNOTS))
