"""The public face of a dp_system."""

from __future__ import annotations

import math
from collections.abc import Mapping
from keyword import iskeyword
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _storage
from ._arrays import (
    Array,
    as_array,
    as_row,
    as_state,
    as_states,
    as_times,
    c_states,
    doubles,
    output,
)
from ._attributes import CurrentState, Number, Setting, with_parameters
from ._callbacks import Force, Listener, hit_from
from ._core import Core
from ._errors import Error, InputError, NoSolutionError, Status, choose
from ._events import Event, Hit, hits_to_stop
from ._ffi import ffi, lib
from ._inputs import as_flag, as_number, as_seconds
from ._integrator import Integrator
from ._parameters import BUILT_IN_IDS
from ._progress import Progress
from ._settings import (
    AFTER_MODEL,
    FORMULATIONS,
    OWN_NAMES,
    Formulation,
    Shape,
    read,
    write,
    write_all,
)
from ._surfaces import Frame, FrameCall, Surfaces
from ._values import (
    Canonical,
    Counts,
    Energy,
    Ledger,
    Momentum,
    Points,
    Reactions,
    State,
    points_from,
    state_from,
)

if TYPE_CHECKING:
    from typing_extensions import Self


_KEEP_THE_WIDTH = frozenset(BUILT_IN_IDS) - {"cart_mass"}


@with_parameters
class System:
    """One double pendulum: its model, state, integrator, forces and events.

    With no settings it has point masses of 1 kg on links of 1 m, at rest at (120, -30) degrees.
    Each setting is a keyword here and in `update`, and an attribute. So is each parameter of the
    `formula`; one whose name is taken goes in `parameters`. Threads may share a system: their calls
    take turns.
    """

    __slots__ = ("__weakref__", "_core")

    shape = Setting[Shape, Shape]('How mass is spread: "point_masses", "rods" or "links".')

    formula = Setting[str, str | None]('Forces as text, such as "a = 4; torque1 = a*sin(2*t)".')

    method = Setting[str | Integrator, str | Integrator]("One of `METHODS`, or an `Integrator`.")
    formulation = Setting[Formulation, Formulation]("The variables that rk4 and dop853 integrate.")
    instruction_set = Setting[str, str]("The vector instructions. All give the same bits.")
    tol = Number("The bound on one adaptive step's relative error, from 2.2e-16 to 1e-3.")
    dt = Number("The step of fixed-step methods, s.")
    damping_factor = Number("Multiplies the rates after each fixed step.")
    budget = Number("The most steps that one call may take.")
    event_resolution = Number("The longest time between evaluations of an event function, s.")
    crawl_limit = Number("How many very short steps in a row make a run fail.")
    max_step = Number("The longest step, s. A force that acts for longer is certain to be seen.")

    t = Number("The time, s. Setting it leaves the pendulum where it is.")
    state = CurrentState("A number for each of `state_names`, or set the first four.")
    canonical = Setting[Canonical, ArrayLike]("The state with momenta: (theta1, theta2, p1, p2).")
    keep_ledger = Setting[bool, bool]("Whether `ledger` is kept, which costs time.")

    def __init__(self, **settings: Any) -> None:
        self._core = Core()
        write_all(self._core, settings)

    @classmethod
    def _around(cls, core: Core) -> Self:
        system = cls.__new__(cls)
        system._core = core
        return system

    def update(self, **settings: Any) -> None:
        """Changes several settings, all or none. Their order does not matter."""

        def work() -> None:
            trial = self._core.copy()
            write_all(trial, settings)
            self._core.assign(trial)

        self._core.edit(work)

    @property
    def state_names(self) -> tuple[str, ...]:
        """theta1, theta2, omega1, omega2; then any cart's cart_x and cart_v; then the formula's."""
        return self._core.names

    @property
    def parameters(self) -> dict[str, float]:
        """The model's parameters by name, the formula's last, in a new dict."""
        with self._core.lock:
            return {name: self._core.parameter(name) for name in self._core.parameter_ids()}

    @parameters.setter
    def parameters(self, values: Mapping[str, float]) -> None:
        self.update(parameters=values)

    def set_joint_inertias(
        self, inertia1: float, inertia2: float, rotor_inertia: float = 0.0, gear_ratio: float = 1.0
    ) -> None:
        """Sets i1, i2 and the armatures from a robot's inertias (kg m^2).

        Each link's is about its own joint. Each motor's rotor turns `gear_ratio` times as fast as
        its joint. Set the lengths, masses and centres first.
        """
        names = "inertia1", "inertia2", "rotor_inertia", "gear_ratio"
        values = map(as_number, names, (inertia1, inertia2, rotor_inertia, gear_ratio))
        self._core.edit(self._core.call, lib.dp_set_joint_inertias, *values)

    def _is_formula_parameter(self, name: str) -> bool:
        return (
            name not in BUILT_IN_IDS
            and not hasattr(type(self), name)
            and hasattr(self, "_core")
            and name in self._core.parameter_ids()
        )

    def __getattr__(self, name: str) -> float:
        if self._is_formula_parameter(name):
            with self._core.lock:
                return self._core.parameter(name)
        value: float = super().__getattribute__(name)  # For Python's own error.
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _KEEP_THE_WIDTH:
            self._core.change(lib.dp_set_parameter, BUILT_IN_IDS[name], as_number(name, value))
        elif self._is_formula_parameter(name):
            self._core.edit(write, self._core, name, value)
        else:
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *self._core.parameter_ids()})

    def __repr__(self) -> str:
        with self._core.lock:
            if self._core.closed:
                return "<closed System>"
            shape, formula, parameters = self.shape, self.formula, self.parameters
            settings = {name: read(self._core, name) for name in AFTER_MODEL}
        default = System(shape=shape, formula=formula)
        shown: dict[str, Any] = {"shape": shape, **({"formula": formula} if formula else {})}
        implied = () if shape == "links" else ("c1", "c2", "i1", "i2")
        for name, initial in default.parameters.items():
            if name not in implied and parameters[name] != initial:
                fits = name.isascii() and not (iskeyword(name) or name in {*OWN_NAMES, "self"})
                (shown if fits else shown.setdefault("parameters", {}))[name] = parameters[name]
        for name, value in settings.items():
            if name not in ("canonical", "instruction_set") and value != getattr(default, name):
                shown[name] = value
        return f"System({', '.join(f'{name}={_literal(value)}' for name, value in shown.items())})"

    # Moving through time

    def advance_to(self, t: float, *, progress: Progress = False) -> Status:
        """Advances to time `t`, which may lie in the past.

        It stops early at a terminal event or when the budget is spent, and the status says so.
        `progress` is True for a bar, or a function that receives the fraction done.
        """
        return self._core.advance(progress, lib.dp_advance_to, as_seconds("t", t))

    def advance_by(self, duration: float, *, progress: Progress = False) -> Status:
        """As `advance_to`, by `duration` from now. Frames add up without drift."""
        return self._core.advance(progress, lib.dp_advance_by, as_seconds("duration", duration))

    @overload
    def carry(
        self, dx: float, dy: float, duration: float, *, progress: Progress = ...
    ) -> Status: ...
    @overload
    def carry(
        self, dx: float, dy: float, duration: float, *, surfaces: Surfaces, turn: float = ...
    ) -> Frame: ...
    @overload
    def carry(self, dx: float, dy: float, duration: float, *, turn: float) -> Frame: ...
    def carry(
        self,
        dx: float,
        dy: float,
        duration: float,
        *,
        surfaces: Surfaces | None = None,
        turn: float | None = None,
        progress: Progress = False,
    ) -> Status | Frame:
        """As `advance_by`, while the pivot moves by (dx, dy) at a steady speed.

        A change of that speed jolts the links. To teleport, leave that part out of the move.
        Given `surfaces` to hit, or a `turn` of the torso that holds the first joint's stops, spring
        and friction, it returns a `Frame` with the touches and the impulse on the pivot.
        """
        move, duration = (
            (as_number("dx", dx), as_number("dy", dy)),
            as_seconds("duration", duration),
        )
        if surfaces is None and turn is None:
            return self._core.advance(progress, lib.dp_carry, *move, duration)
        call = FrameCall(() if surfaces is None else surfaces)
        frame = *move, as_number("turn", 0.0 if turn is None else turn), duration, *call.arguments
        return call.outcome(self._core.advance(progress, lib.dp_carry_among, *frame))

    def resume(self) -> Status:
        """After an early stop, goes on to the time that was being advanced to."""
        return self._core.advance(False, lib.dp_resume)

    def step(self) -> Status:
        """Advances to the end of the method's next step, or to a terminal event in it."""
        return Status(self._core.edit(self._core.call, lib.dp_step))

    def sample(
        self, times: ArrayLike, *, out: Array | None = None, progress: Progress = False
    ) -> Array:
        """Advances through `times`, and returns a row with the whole state for each.

        After a terminal event or a spent budget there are fewer rows than times.
        """
        times = as_times("times", times)
        states = output(out, (len(times), len(self._core.names)))
        filled = ffi.new("size_t *")
        try:
            arrays = doubles(times), states.shape[1], doubles(states)
            self._core.advance(progress, lib.dp_sample_rows, len(times), *arrays, filled)
        except Error as error:
            error.partial = states[: filled[0]]
            raise
        return states if filled[0] == len(times) else states[: filled[0]]

    # The present moment

    @property
    def drive_period(self) -> float | None:
        """The time after which the formula's forces repeat: 0 with no drive, None if unknown."""
        try:
            return float(self._core.get(lib.dp_get_drive_period, "double *"))
        except NoSolutionError:
            return None

    @property
    def energy(self) -> Energy[float]:
        return Energy(*self._core.get_numbers(lib.dp_get_energy, "dp_energy *"))

    @property
    def momentum(self) -> Momentum[float]:
        return Momentum(*self._core.get_numbers(lib.dp_get_momentum, "dp_momentum *"))

    @property
    def points(self) -> Points[float]:
        return points_from(self._core.get_numbers(lib.dp_get_points, "dp_points *"))

    @property
    def reactions(self) -> Reactions:
        """The forces that the joints carry."""
        return Reactions(*self._core.get_numbers(lib.dp_get_reactions, "dp_reactions *"))

    @property
    def contact_torques(self) -> tuple[float, float]:
        """What dry friction and the stops put on the pivot and the elbow, toward larger angles."""
        pivot, elbow = self._core.matrix(lib.dp_get_contact_torques, (2,)).tolist()
        return pivot, elbow

    @property
    def energy_variation(self) -> float:
        """The change of total energy since the motion started, J."""
        return float(self._core.get(lib.dp_get_energy_variation, "double *"))

    @property
    def ledger(self) -> Ledger:
        """Where the energy variation came from. It needs `keep_ledger`."""
        if not self.keep_ledger:
            raise InputError("the ledger is off; set keep_ledger first", Status.UNSUPPORTED)
        return Ledger(*self._core.get_numbers(lib.dp_get_ledger, "dp_ledger *"))

    @property
    def counts(self) -> Counts:
        counters = lib.DP_COUNT_STEPS, lib.DP_COUNT_REJECTED, lib.DP_COUNT_EVALUATIONS
        with self._core.lock:
            return Counts(*map(self._core.count, counters))

    # The model at states of your own, in arrays of shape (..., len(state_names))

    def _fields_of(self, states: ArrayLike, kind: str) -> Any:
        return np.moveaxis(self._core.observe(states, lib.DP_LAGRANGIAN, kind), -1, 0)

    def energy_of(self, states: ArrayLike) -> Energy[Array]:
        return Energy(*self._fields_of(states, "dp_energy"))

    def momentum_of(self, states: ArrayLike) -> Momentum[Array]:
        return Momentum(*self._fields_of(states, "dp_momentum"))

    def points_of(self, states: ArrayLike) -> Points[Array]:
        """Relative to the pivot, on a cart too."""
        links = as_array("states", as_states("states", states, self.state_names)[..., :4])
        points = np.empty((*links.shape[:-1], ffi.sizeof("dp_points") // 8))
        arrays = c_states(links), ffi.from_buffer("dp_points[]", points)
        self._core.read(lib.dp_points_of, links.size // 4, *arrays)
        return points_from(np.moveaxis(points, -1, 0))

    def canonical_of(self, states: ArrayLike) -> Array:
        """Converts rates to momenta."""
        return self._core.observe(states, lib.DP_LAGRANGIAN)

    def state_of(self, canonicals: ArrayLike) -> Array:
        """Converts momenta to rates."""
        return self._core.observe(canonicals, lib.DP_HAMILTONIAN)

    def derivative(self, t: float, y: ArrayLike, formulation: Formulation = "lagrangian") -> Array:
        """The right-hand side, with every force: the `fun` of a solver of your own."""
        variables = choose("formulation", formulation, FORMULATIONS)
        t, row = as_seconds("t", t), as_row("y", y, self._core.names)
        return self._core.matrix(lib.dp_derivative_of_row, (len(row),), variables, t, len(row), row)

    # Forces and events

    def add_force(self, force: Force) -> int:
        """Attaches `force(t, state)`, which returns a `Load` or (q1, q2). Returns its id.

        Integrators call it at trial states and out of time order. The built-in forces are faster.
        """
        return self._core.edit(self._core.add_force, force)

    def remove_force(self, force_id: int) -> None:
        self._core.edit(self._core.remove_force, force_id)

    def add_event(self, event: Event) -> int:
        """Adds a `Flip`, `Crossing`, `Contact`, or function `event(t, y)`. Returns its id.

        A function fires at its zeros, and `y` is a `StateArray`. It may have the attributes
        `terminal` and `direction`, as for solve_ivp.
        """
        hits = hits_to_stop(event)
        if hits > 1:
            raise InputError(f"terminal = {hits}: only solve counts hits; use True here")
        return self._core.edit(self._core.add_event, event, hits == 1)

    def remove_event(self, event_id: int) -> None:
        self._core.edit(self._core.remove_event, event_id)

    @property
    def listener(self) -> Listener | None:
        """A function that hears of every `Hit`, while the system is at it."""
        return self._core.listener

    @listener.setter
    def listener(self, listener: Listener | None) -> None:
        self._core.edit(self._core.set_listener, listener)

    @property
    def hit(self) -> Hit | None:
        """The latest hit, if any. Once the system moves on, it has the first four states alone."""
        try:
            with self._core.lock:
                hit = self._core.get(lib.dp_get_hit, "dp_hit *")
                return hit_from(hit, self._core.pointer, self._core.names)
        except NoSolutionError:
            return None

    # Touching the pendulum

    def apply_impulse(self, link: int, at: float, impulse_x: float, impulse_y: float) -> None:
        """Strikes `link` (1 or 2) with an impulse (N s), at the distance `at` from its joint."""
        self._core.edit(self._core.call, lib.dp_apply_impulse, link, at, impulse_x, impulse_y)

    def solve_tip(self, x: float, y: float, *, nearest: bool = False) -> tuple[State, State]:
        """The two poses at rest that put the tip at (x, y).

        Out of reach it raises `NoSolutionError`, or with `nearest` gives the closest pose twice.
        """
        poses, nearest = ffi.new("dp_state[2]"), as_flag("nearest", nearest)
        try:
            self._core.read(lib.dp_solve_tip, x, y, poses, subject=f"the tip at ({x}, {y})")
        except NoSolutionError:
            if not nearest:
                raise
        return state_from(poses[0]), state_from(poses[1])

    # Copying and saving. Each continues bit for bit.

    def copy(self) -> Self:
        """An independent system with the same callbacks."""
        return self._around(self._core.copy())

    __copy__ = copy

    def copy_from(self, source: System) -> None:
        """Becomes the same as `source`: a rollback."""
        self._core.edit(self._core.assign, source._core.copy())

    def save(self) -> bytes:
        """A snapshot that any platform, language and later version can restore."""
        return _storage.save(self._core)

    def restore(self, snapshot: bytes) -> None:
        """Restores a snapshot. It holds no code, so attach the same callbacks first.

        They keep the ids that they have here.
        """
        self._core.edit(_storage.restore, self._core, snapshot)

    def __getstate__(self) -> dict[str, Any]:
        return _storage.to_pickle(self._core)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self._core = _storage.from_pickle(stored)

    def close(self) -> None:
        """Frees the C handle now rather than at garbage collection. Later calls raise."""
        self._core.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _literal(value: object) -> str:
    if isinstance(value, State) and len(value) > len(State._fields):
        return repr(tuple(value))
    return f"float('{value}')" if isinstance(value, float) and math.isinf(value) else repr(value)


def core_of(system: System) -> Core:
    if not isinstance(system, System):
        raise TypeError(f"the first argument must be a dpend.System, not {system!r}")
    return system._core


def links_of(system: System, name: str, state: ArrayLike) -> Any:
    """A dp_state, also from a whole row: the library then says if it cannot take more states."""
    row = as_array(name, state)
    return as_state(name, row[:4] if row.shape == (len(core_of(system).names),) else row)
