# From the manual of 1.0. Never edit it.
# ruff: noqa
# fmt: off
import dpend

solution = dpend.solve(dpend.System(), (0, 10))
print(solution.theta1[-1])
