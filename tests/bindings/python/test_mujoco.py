"""Robots from MuJoCo's files, against MuJoCo's own motion."""

import pickle
from pathlib import Path

import dpend
import gymnasium
import mujoco
import numpy as np
import pytest
from dpend import InputError, ensemble
from scipy.spatial.transform import Rotation
from support import table

POLES = Path(gymnasium.__file__).parent / "envs/mujoco/assets/inverted_double_pendulum.xml"

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def words(numbers):
    return " ".join(repr(float(number)) for number in np.ravel(numbers))


def random_arm(random, cart):
    """Each body has its own frame and zero, and a hinge may turn either way."""

    def uniform(*shape):
        return random.uniform(-0.5, 0.5, shape)

    def inertial(place):
        sizes = words(random.uniform(0.02, 0.035, 3))
        mass, turn = random.uniform(0.5, 3), words(random.normal(size=4))
        return f'<inertial pos="{words(place)}" mass="{mass}" quat="{turn}" diaginertia="{sizes}"/>'

    def joint(name, axis, place, kind="hinge"):
        damping, armature, stiffness = random.uniform(0, 0.4, 3)
        return (
            f'<joint name="{name}" type="{kind}" axis="{words(axis * random.choice([-1, 1]))}" '
            f'pos="{words(place)}" ref="{uniform()}" springref="{uniform()}" damping="{damping}" '
            f'armature="{armature}" stiffness="{stiffness}"/>'
        )

    axis, pivot, elbow, turn = uniform(3), uniform(3), uniform(3), random.normal(size=4)
    inner = Rotation.from_quat(np.roll(turn, -1)).inv().apply(axis)
    on_line = pivot + uniform() * (elbow - pivot) + uniform() * axis
    load = f'<body pos="{words(uniform(3))}">{inertial(uniform(3))}</body>'
    arm = (
        f'<body pos="{words(uniform(3))}">{joint("a", axis, pivot)}'
        f"{inertial(on_line if cart else uniform(3))}"
        f'<body pos="{words(elbow)}" quat="{words(turn)}">{joint("b", inner, np.zeros(3))}'
        f"{inertial(uniform(3))}{load}</body></body>"
    )
    if cart:
        rail = joint("c", np.cross(axis, uniform(3)), uniform(3), "slide")
        arm = f"<body>{rail}{inertial(uniform(3))}{arm}</body>"
    return f"""<mujoco><compiler angle="radian"/>
        <option gravity="{words(20 * uniform(3))}" integrator="RK4" timestep="0.0005"/>
        <worldbody><body quat="{words(random.normal(size=4))}">{arm}</body></worldbody>
        <actuator><motor joint="b" gear="-2" ctrlrange="-1 0.5" forcerange="-0.7 3"/>
        <position joint="{"c" if cart else "a"}" kp="3" kv="0.2" gear="1.5"/></actuator></mujoco>"""


@pytest.mark.parametrize("cart", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_random_arms_move_as_in_mujoco(seed, cart):
    random = np.random.default_rng(seed)
    model = mujoco.MjModel.from_xml_string(random_arm(random, cart))
    robot, data = dpend.from_mujoco(model), mujoco.MjData(model)
    assert robot.differences == ()
    assert robot.to_mujoco(robot.system.state)[0] == pytest.approx(model.qpos0, abs=1e-14)
    data.qpos, data.qvel = random.uniform(-2, 2, (2, model.nv))
    start, controls = robot.to_state(data.qpos, data.qvel), random.uniform(-2, 2, (5, 2))
    for data.ctrl in controls:
        mujoco.mj_step(model, data, 200)
    end = ensemble.rollout(robot.system, np.arange(6) / 10, start, robot.inputs(controls))[-1]
    assert np.concatenate(robot.to_mujoco(end)) == pytest.approx([*data.qpos, *data.qvel], abs=1e-8)


def test_the_inverted_double_pendulum():
    robot = pickle.loads(pickle.dumps(dpend.from_mujoco(POLES)))
    row = next(row for row in table("states.csv") if row["case"] == "poles")
    for name, _, value in (word.partition("=") for word in row["model"].split()):
        if name != "cart_force":
            assert robot.system.parameters[name] == pytest.approx(float(value), abs=1e-8)
    assert robot.actuators == (("slide", "cart_force", 500, -1, 1),)
    assert robot.system.state == (np.pi, np.pi, 0, 0, 0, 0)
    assert (robot.system.cart_min, robot.system.cart_max) == (-1, 1)
    assert "rigid" in robot.differences[0]
    model = mujoco.MjModel.from_xml_path(str(POLES))
    data, random = mujoco.MjData(model), np.random.default_rng(1)
    for _ in range(50):
        data.qpos, data.qvel = random.uniform(-0.9, 0.9, (2, 3)) * [1, 4, 4]
        data.ctrl = random.uniform(-1.5, 1.5, 1)
        mujoco.mj_forward(model, data)
        robot.system.update(**robot.inputs(data.ctrl))
        rates = robot.system.derivative(0, robot.to_state(data.qpos, data.qvel))
        assert robot.to_mujoco(rates + robot.offset)[1] == pytest.approx(data.qacc, rel=1e-10)


URDF = """<robot name="arm"><link name="base"/>{links}
    <joint name="shoulder" type="revolute"><parent link="base"/><child link="upper"/>
      <axis xyz="0 -1 0"/><limit lower="0.2" upper="2" effort="6" velocity="9"/>
      <dynamics damping="0.1" friction="0.05"/></joint>
    <joint name="elbow" type="continuous"><parent link="upper"/><child link="lower"/>
      <origin xyz="0 0 -0.3" rpy="{roll} 0 0"/><axis xyz="0 1 0"/></joint></robot>"""
LINK = """<link name="{}"><inertial><origin xyz="0 0 -0.2"/><mass value="0.6"/>
    <inertia ixx="0.01" iyy="0.01" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial></link>"""


def urdf(roll=0):
    return URDF.format(links=LINK.format("upper") + LINK.format("lower"), roll=roll)


def test_a_urdf_file_with_limits(tmp_path):
    (tmp_path / "arm.urdf").write_text(urdf())
    robot = dpend.from_mujoco(tmp_path / "arm.urdf")
    expected = {"l1": 0.3, "c1": 0.2, "i2": 0.01, "dry1": 0.05, "min1": 0.2, "max1": 2}
    assert {name: robot.system.parameters[name] for name in expected} == pytest.approx(expected)
    assert robot.system.state == pytest.approx((0.2, 0.2, 0, 0)) and not robot.system.formula
    assert robot.limits == {"torque1": (-6, 6)}


def test_a_rounded_half_turn_and_collisions_are_named():
    with pytest.warns(RuntimeWarning, match="skew by 1.6e-03"):
        dpend.from_mujoco(urdf(roll=3.14))
    with pytest.warns(RuntimeWarning, match="collide"):
        dpend.from_mujoco(POLES.read_text().replace('contype="0"', ""))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('axis="0 1 0" name="hinge2"', 'axis="0 1 1" name="hinge2"', "not parallel"),
        ('axis="1 0 0"', 'axis="1 1 0"', "right angles"),
        ('name="hinge2" pos="0 0 0" type="hinge"', 'type="ball"', "slide, hinge, ball"),
        ('timestep="0.01"', 'viscosity="0.1"', "viscosity"),
        ('name="pole2" pos="0 0 0.6"', 'pos="0.1 0 0.6"', "off the hinges' line"),
        ('name="pole2" pos="0 0 0.6"', 'pos="0 0.1 0"', "one axis"),
        ("<motor", '<general dyntype="filter"', "slide, which has dynamics"),
        ('timestep="0.01"/>', '><flag actuation="disable"/></option>', "a force or option"),
        ("</mujoco>", "", "cannot read"),
    ],
)
def test_what_cannot_be_expressed_is_named(old, new, cause):
    assert old in POLES.read_text()
    with pytest.raises(InputError, match=cause):
        dpend.from_mujoco(POLES.read_text().replace(old, new))
