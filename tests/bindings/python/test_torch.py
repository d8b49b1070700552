"""dpend.torch, against differences of single systems and PyTorch's own check."""

import dpend.torch
import numpy as np
import pytest
import torch
from dpend import System, ensemble
from steering import KNOTS, MODELS, START, TORQUES, cost, gradient_of_cost, model
from support import same_bits


def problem(name, dtype=torch.float64):
    system, parameter = model(name)

    def states(start, torques, value):
        inputs, vary = {"torque2": torques}, {parameter: value}
        return dpend.torch.rollout(system, KNOTS, start, inputs, vary=vary)

    arguments = START, TORQUES, getattr(system, parameter)
    return states, [torch.tensor(each, dtype=dtype, requires_grad=True) for each in arguments]


@pytest.mark.parametrize("name", MODELS)
def test_the_gradient_and_the_check_of_pytorch(name):
    states, arguments = problem(name)
    found = torch.autograd.grad(cost(states(*arguments)), arguments)
    assert np.hstack(found) == pytest.approx(gradient_of_cost(*model(name)), abs=1e-6)
    assert torch.autograd.gradcheck(states, arguments, check_forward_ad=True)


def test_vmap_inside_and_outside_grad():
    states, _ = problem("rods")
    pushes, system = torch.tensor(np.outer([1, -1, 2], TORQUES)), model("rods")[0]
    batched = torch.vmap(lambda u: states(START, u, 1.0))
    expected = ensemble.gradient(
        system, KNOTS, START, {"torque2": pushes.numpy()}, by_states=lambda x: 2 * (x - 1)
    )
    assert same_bits(batched(pushes).numpy(), expected.states)
    each = torch.vmap(torch.func.grad(lambda u: cost(states(START, u, 1.0))))
    for gradient in each, torch.func.grad(lambda u: cost(batched(u))):
        assert gradient(pushes).numpy() == pytest.approx(expected.inputs["torque2"], abs=1e-11)


@pytest.mark.parametrize("jacobian", [torch.func.jacfwd, torch.func.jacrev])
def test_part_of_the_start_with_no_inputs(jacobian):
    def end(angle):
        return dpend.torch.rollout(System(), torch.arange(2), vary={"theta2": angle})[-1]

    _, expected = ensemble.sensitivities(System(), [1], wrt=["theta2"], vary={"theta2": 0.5})
    found = jacobian(end)(torch.tensor(0.5, dtype=torch.float64))
    assert found.numpy() == pytest.approx(expected[0, :, 0], abs=1e-12)


def test_single_precision_under_compile():
    states, arguments = problem("rods", torch.float32)
    total = torch.compile(lambda *a: cost(states(*a)), backend="aot_eager")(*arguments)
    found = np.hstack(torch.autograd.grad(total, arguments))
    assert total.dtype == torch.float32
    assert found == pytest.approx(gradient_of_cost(*model("rods")), rel=1e-4)


def test_a_bad_member_is_nan_with_a_warning():
    with pytest.warns(RuntimeWarning, match=r"\[1\]: m1 = -1"):
        states = dpend.torch.rollout(System(), KNOTS, START, vary={"m1": [1, -1]}).numpy()
    assert same_bits(states[0], ensemble.rollout(System(), KNOTS, START))
    assert np.isnan(states[1, 1:]).all()


def test_refusals():
    states, (start, torques, mass) = problem("rods")
    with pytest.raises(dpend.InputError, match=r"'torque2'.*\(\.\.\., 5\).*\(4,\)"):
        states(start, torques[1:], mass)
    with pytest.raises(dpend.InputError, match="do not broadcast"):
        states(start.expand(3, 4), torques, mass.expand(2))
    with pytest.raises(TypeError, match="times cannot be differentiated"):
        dpend.torch.rollout(System(), torques)
    (slope,) = torch.autograd.grad(cost(states(start, torques, mass)), mass, create_graph=True)
    with pytest.raises(NotImplementedError, match="first derivatives only"):
        slope.backward()


def test_a_float32_start_that_rounds_past_a_stop():
    system = System(state=(0, 0, 0, 0), max2=0.3)
    states = dpend.torch.rollout(system, [0, 1], torch.tensor([0, 0.3, 0, 0]))
    assert states.dtype == torch.float32 and states.isfinite().all()


@pytest.mark.filterwarnings("ignore:.*Their states are NaN")
def test_padding_that_the_cost_never_reads():
    m2 = torch.tensor(1.0, dtype=torch.float64, requires_grad=True)
    inputs, knots = {"torque1": [1, 2, 3, np.nan, np.nan]}, np.linspace(0, 0.5, 6)
    dpend.torch.rollout(System(), knots, [0.5, 0.2, 0, 0], inputs, vary={"m2": m2})[3, 0].backward()
    assert m2.grad.item() == pytest.approx(-0.06905725, abs=1e-8)


def test_a_cart_and_a_running_cost():
    system = System(cart_mass=2, formula="cost' = theta1^2 + cart_x^2")

    def states(start, pushes, mass):
        inputs, vary = {"cart_force": pushes}, {"cart_mass": mass}
        return dpend.torch.rollout(system, KNOTS, start, inputs, vary=vary)

    arguments = [*START, 0.1, -0.2, 0], TORQUES, 1.5
    tensors = [torch.tensor(each, dtype=torch.float64, requires_grad=True) for each in arguments]
    assert torch.autograd.gradcheck(states, tensors, check_forward_ad=True)
