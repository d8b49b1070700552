# From the manual of 1.0. Never edit it.
# ruff: noqa
# fmt: off
import matplotlib.pyplot as plt
import numpy as np

import dpend
from dpend import chaos, ensemble, plot

system = dpend.System()
solution = dpend.solve(system, (0, 10), t_eval=np.linspace(0, 10, 2001))
starts = [chaos.section_start(system, -17, 0, p2) for p2 in np.linspace(-4.5, 4.5, 16)]

figure, axes = plt.subplots(2, 3, figsize=(12, 7), layout="constrained")
plot.angles(solution, axes[0, 0])
plot.energy(solution, axes[0, 1])
plot.phase_portrait(solution, axes[0, 2])
plot.section([chaos.section(system, 2000, start) for start in starts], axes[1, 0])
plot.flip_map(ensemble.flip_map(system, 20, size=200), axes[1, 1])
animation = plot.animate(solution, axes[1, 2])  # animation.save("swing.gif") writes it
plt.show()
