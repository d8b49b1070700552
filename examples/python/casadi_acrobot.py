"""Swings up an acrobot by multiple shooting, with CasADi and IPOPT.

The library gives each interval's exact Jacobian. CasADi's differences of it are the Hessian.
"""

from collections.abc import Callable
from typing import Any

import casadi
import dpend
import numpy as np
from dpend import ensemble
from numpy.typing import NDArray

ACROBOT = dpend.System(shape="rods", l1=0.5, l2=0.5, state=(0, 0, 0, 0))
TIMES, UPRIGHT, LIMIT = np.linspace(0, 2.5, 41), np.array([np.pi, np.pi, 0, 0]), 4.0


class Wrapped(casadi.Callback):
    """A function of one vector as CasADi takes it. Further inputs are for CasADi's own use."""

    def __init__(
        self, function: Callable[[Any], Any], shapes: list[Any], slope: Any = None
    ) -> None:
        super().__init__()
        self.function, self.shapes, self.slope = function, shapes, slope
        self.construct(function.__name__, {"enable_fd": slope is None})

    def get_n_in(self) -> int:
        return len(self.shapes) - 1

    def get_sparsity_in(self, index: int) -> Any:
        return self.shapes[index]

    def get_sparsity_out(self, _: int) -> Any:
        return self.shapes[-1]

    def eval(self, arguments: Any) -> list[Any]:
        return [self.function(arguments[0].full().ravel())]

    def has_jacobian(self) -> bool:
        return self.slope is not None

    def get_jacobian(self, name: str, inputs: Any, outputs: Any, options: Any) -> Any:
        symbols = self.slope.mx_in()
        return casadi.Function(name, symbols, [self.slope(*symbols)], inputs, outputs, options)


def step(point: NDArray[np.float64]) -> Any:
    """The state after one interval, from the state before it and the elbow's torque."""
    return ensemble.rollout(ACROBOT, TIMES[:2], point[:4], {"torque2": point[4:]})[1]


def slope(point: NDArray[np.float64]) -> Any:
    return ensemble.linearise(ACROBOT, TIMES[:2], point[:4], {"torque2": point[4:]}).matrices[0]


def swing_up() -> NDArray[np.float64]:
    """The torque in each interval."""
    dense, count = casadi.Sparsity.dense, len(TIMES) - 1
    jacobian = Wrapped(slope, [dense(5), casadi.Sparsity(4, 1), dense(4, 5)])
    interval = Wrapped(step, [dense(5), dense(4)], jacobian)
    problem = casadi.Opti()
    states, torques = problem.variable(4, count + 1), problem.variable(1, count)
    problem.minimize(casadi.sumsqr(torques))
    problem.subject_to(
        states[:, 1:] == interval.map(count)(casadi.vertcat(states[:, :-1], torques))
    )
    problem.subject_to([states[:, 0] == 0, states[:, -1] == UPRIGHT])
    problem.subject_to(problem.bounded(-LIMIT, torques, LIMIT))
    problem.subject_to(problem.bounded(-30, casadi.vec(states), 30))
    problem.set_initial(states, np.outer(UPRIGHT, TIMES / TIMES[-1]))
    problem.solver("ipopt", {"print_time": False}, {"print_level": 0, "sb": "yes"})
    return np.asarray(problem.solve().value(torques))


if __name__ == "__main__":
    plan = swing_up()
    end = ensemble.rollout(ACROBOT, TIMES, inputs={"torque2": plan})[-1]
    print(f"With at most {np.abs(plan).max():.1f} N m, it ends at", end.round(4))
