"""The true motion, against the reference table and against mpmath."""

import mpmath
import numpy as np
import pytest
from dpend import InputError, IntegrationError, System, exact


def test_the_default_pendulum_past_its_horizon():
    system, shares = System(), []
    states = exact(system, [0, 10, 50], progress=shares.append)
    assert states.tolist() == [
        list(system.state),
        [0.43248633775803674, 14.225164505270204, -4.0849433703322235, 3.626432492541408],
        [-0.48631110480176365, 14.130679974913633, -3.325344108712005, 2.6690215064982223],
    ]
    assert system.t == 0
    assert len(shares) > 5 and shares == sorted(shares) and shares[-1] == 1
    assert exact(system, 10).tolist() == states[1].tolist()
    assert exact(system, []).shape == (0, 4)


def newton(p):
    """The equations by virtual work on the two centres of mass, with no folded constant."""

    def slope(_t, y):
        rate = mpmath.matrix(y[2:])
        along = [mpmath.matrix([mpmath.sin(a), -mpmath.cos(a)]) for a in y[:2]]
        across = [mpmath.matrix([mpmath.cos(a), mpmath.sin(a)]) for a in y[:2]]
        joints = mpmath.matrix([[1, 0], [-1, 1]])
        rotors = mpmath.matrix(
            [[p["armature1"], p["armature12"]], [p["armature12"], p["armature2"]]]
        )
        mass = mpmath.diag([p["i1"], p["i2"]]) + joints.T * rotors * joints
        q, dq = joints * mpmath.matrix(y[:2]), joints * rate
        torque = joints.T * mpmath.matrix(
            [
                p[f"torque{n}"]
                - p[f"friction{n}"] * dq[j]
                - p[f"spring{n}"] * (q[j] - p[f"rest{n}"])
                for j, n in enumerate((1, 2))
            ]
        )
        for n, arms in ((1, (p["c1"], 0)), (2, (p["l1"], p["c2"]))):
            jacobian = mpmath.matrix([[arms[k] * across[k][x] for k in (0, 1)] for x in (0, 1)])
            v = jacobian * rate + mpmath.matrix([p["pivot_vx"], p["pivot_vy"]])
            outward = arms[0] * rate[0] ** 2 * along[0] + arms[1] * rate[1] ** 2 * along[1]
            pull = outward - mpmath.matrix([p["pivot_ax"], p["gravity"] + p["pivot_ay"]])
            wind = mpmath.matrix([mpmath.cos(p["wind_angle"]), mpmath.sin(p["wind_angle"])])
            force = p[f"m{n}"] * pull - p[f"drag{n}"] * v + p["wind_force"] * wind
            force += p[f"charge{n}"] * p["bz"] * mpmath.matrix([v[1], -v[0]])
            mass += p[f"m{n}"] * jacobian.T * jacobian
            torque += jacobian.T * force
        return [*rate, *mpmath.lu_solve(mass, torque)]

    return slope


@pytest.mark.parametrize("seed", range(2))
def test_every_force_to_the_last_bit(seed):
    random = np.random.default_rng(seed)
    names = [
        "l",
        "m",
        "c",
        "i",
        "drag",
        "charge",
        "friction",
        "torque",
        "spring",
        "rest",
        "armature",
    ]
    model = {f"{name}{n}": random.uniform(0.3, 1) for name in names for n in (1, 2)}
    names = [
        "gravity",
        "wind_force",
        "wind_angle",
        "bz",
        "pivot_ax",
        "pivot_ay",
        "pivot_vx",
        "pivot_vy",
    ]
    model |= {name: random.uniform(-2, 2) for name in names} | {"armature12": -0.1}
    start = random.uniform(-2, 2, 4)
    with mpmath.workdps(22):
        slope = newton({name: mpmath.mpf(value) for name, value in model.items()})
        truth = mpmath.odefun(slope, 0, [mpmath.mpf(x) for x in start])(0.4)
    assert exact(System(state=start, **model), 0.4).tolist() == [float(x) for x in truth]


def test_refusals():
    with pytest.raises(InputError, match="dry1") as caught:
        exact(System(dry1=1), [1])
    assert caught.value.field == "dry1"
    with pytest.raises(InputError, match="one dimension"):
        exact(System(), [[1, 2]])
    with pytest.raises(IntegrationError, match="limit"):
        exact(System(), [1e9])
    with pytest.raises(IntegrationError, match="budget = 9"):
        exact(System(budget=9), [10])


def test_progress_can_cancel():
    def cancel(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        exact(System(), [1000], progress=cancel)
