"""The default pendulum's equations for heyoka and SciPy, in both formulations."""

import math
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

import heyoka

GRAVITY = 9.80665
FORMULATIONS = (False, True)
WIDTH = heyoka.recommended_simd_size()


class Model(NamedTuple):
    """The same forces for both sides. heyoka's are generalised forces, from angles and rates."""

    formula: str = ""
    parameters: tuple[tuple[str, float], ...] = ()
    forces: Callable[[Any, Any, Any, Any], tuple[Any, Any]] | None = None
    gravity: Callable[[], Any] = lambda: GRAVITY


PLAIN = Model()


def derivative(
    y: Sequence[Any], hamiltonian: bool, functions: ModuleType, model: Model = PLAIN
) -> list[Any]:
    """`functions` supplies sin and cos, of numbers or of heyoka's expressions."""
    theta1, theta2, first, second = y
    s, c = functions.sin(theta1 - theta2), functions.cos(theta1 - theta2)
    gravity = model.gravity()
    weight1 = -2 * gravity * functions.sin(theta1)
    weight2 = -gravity * functions.sin(theta2)
    omega1, omega2 = first, second
    if hamiltonian:
        omega1 = (first - c * second) / (1 + s**2)
        omega2 = second - c * omega1
    if model.forces:
        force1, force2 = model.forces(theta1, theta2, omega1, omega2)
        weight1, weight2 = weight1 + force1, weight2 + force2
    if hamiltonian:
        exchange = s * omega1 * omega2
        return [omega1, omega2, weight1 - exchange, weight2 + exchange]
    torque1, torque2 = weight1 - s * second**2, weight2 + s * first**2
    alpha1 = (torque1 - c * torque2) / (1 + s**2)
    return [first, second, alpha1, torque2 - c * alpha1]


def heyoka_equations(hamiltonian: bool, model: Model = PLAIN) -> list[tuple[Any, Any]]:
    variables = heyoka.make_vars("a", "b", "c", "d")
    return list(zip(variables, derivative(variables, hamiltonian, heyoka, model), strict=True))


def fastest_batch(seconds: Callable[[bool, int], float]) -> tuple[bool, int]:
    """The faster formulation on one vector, and then the better of one vector and two."""
    form = min(FORMULATIONS, key=lambda each: seconds(each, WIDTH))
    return form, min((WIDTH, 2 * WIDTH), key=lambda batch: seconds(form, batch))


def scipy_equations(hamiltonian: bool) -> Callable[[float, Any], list[Any]]:
    return lambda _, y: derivative(y.tolist(), hamiltonian, math)
