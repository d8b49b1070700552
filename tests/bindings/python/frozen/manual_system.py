# From the manual of 1.0. Never edit it.
# ruff: noqa
# fmt: off
import dpend

system = dpend.System(m2=2, state=(1, 0, 0, 0), keep_ledger=True)
system.add_force(lambda t, y: dpend.Load(q1=-3 * y.theta1))  # a spring at the pivot
system.add_event(dpend.Crossing(link=2, angle=0, direction=1))
system.listener = lambda hit: print(f"{hit.t:.3f} s: {system.reactions.pivot_y:.1f} N")

for frame in range(300):
    system.torque2 = -0.5 * system.state.omega2
    system.advance_by(1 / 60)
print(system.ledger)
