"""Swings up a double pendulum by pushing its cart, and then balances it by LQR."""

import dpend
import ilqr
import numpy as np
from dpend import control
from numpy.typing import NDArray
from scipy.linalg import solve_continuous_are

CART = dpend.System(shape="rods", l1=0.5, l2=0.5, m1=0.3, m2=0.3, cart_mass=1, cart_friction=0.2)
CART.state = 0, 0, 0, 0, 0, 0
UPRIGHT = np.array([np.pi, np.pi, 0, 0, 0, 0])
PERIOD = 0.01


def drive(cart: dpend.System, duration: float) -> NDArray[np.float64]:
    """The states of `cart`, under a controller that was designed for CART."""
    path, pushes, gains = ilqr.swing_up(
        ilqr.Task(CART, "cart_force", np.linspace(0, 250 * PERIOD, 251), UPRIGHT)
    )
    a, b = control.linearisation(CART, UPRIGHT, wrt=["cart_force"])
    balance = -b[:, 0] @ solve_continuous_are(a, b, np.diag([1, 1, 1, 1, 10, 1]), [[1]])
    states = []
    for n in range(round(duration / PERIOD)):
        if n < len(pushes):
            cart.cart_force = pushes[n] + gains[n] @ (cart.state - path[n])
        else:
            cart.cart_force = balance @ (cart.state - UPRIGHT)
        cart.advance_by(PERIOD)
        states.append(cart.state)
    return np.array(states)


if __name__ == "__main__":
    real = CART.copy()
    real.update(cart_mass=1.03, cart_min=-2, cart_max=2)  # It is not quite the model.
    states = drive(real, 10)
    print("t,cart_x,tip_y")
    for n in range(49, len(states), 50):
        print(f"{(n + 1) * PERIOD:.1f},{states[n, 4]:.3f},{real.points_of(states[n]).tip.y:.3f}")
