# From the manual of 1.0. Never edit it.
# ruff: noqa
# fmt: off
import numpy as np

import dpend
from dpend import chaos, ensemble

system = dpend.System()
grid = {"m2": np.linspace(0.5, 2, 30)[:, None], "theta1": np.linspace(1, 3, 40)}
print(ensemble.advance(system, 10, vary=grid).shape)  # (30, 40, 4)
print(np.isfinite(ensemble.first_flip(system, 10, vary=grid)).mean())


def largest_exponent(member):
    return chaos.lyapunov_spectrum(member, 1000).exponents[0]


print(ensemble.sweep(system, largest_exponent, vary={"theta1": [0.5, 1, 2]}))
