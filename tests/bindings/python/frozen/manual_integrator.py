# From the manual of 1.0. Never edit it.
# ruff: noqa
# fmt: off
import dpend


def heun(attempt):
    t, h, y = attempt.t, attempt.h, attempt.y
    first = attempt.derivative(t, y)
    second = attempt.derivative(t + h, y + h * first)
    attempt.change = h * (first + second) / 2
    attempt.error = h * (second - first) / 2


method = dpend.Integrator(heun, control="error_estimate", error_order=2)
print(dpend.solve(dpend.System(), (0, 1), method=method, tol=1e-5).theta1[-1])
