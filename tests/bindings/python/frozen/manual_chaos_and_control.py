# From the manual of 1.0. Never edit it.
# ruff: noqa
# fmt: off
import dpend
from dpend import chaos, control

system = dpend.System()
spectrum = chaos.lyapunov_spectrum(system, 2000)
print(spectrum.verdict, spectrum.exponents, spectrum.horizon(1e-6))

a, b = control.linearisation(system, control.from_convention([0, 0, 0, 0], from_upright=True))
print(a, b, control.normal_modes(system).omega_squared, sep="\n")
