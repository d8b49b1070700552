"""A dp_system, with the Python objects that its user pointers refer to."""

from __future__ import annotations

import functools
import math
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from ._arrays import LINK_STATES, Array, as_states, doubles, output
from ._callbacks import Force, Listener
from ._errors import Status, choose
from ._events import Contact, Crossing, Event, Flip, direction_of, flags_of
from ._ffi import ffi, lib
from ._handle import Handle
from ._integrator import Integrator
from ._parameters import BUILT_IN_IDS, names_from
from ._progress import Monitor, Progress

_CONTROLS = {
    "fixed_step": lib.DP_CONTROL_FIXED_STEP,
    "error_estimate": lib.DP_CONTROL_ERROR_ESTIMATE,
    "own_length": lib.DP_CONTROL_OWN_LENGTH,
}
_VARIABLES = {
    "selected": lib.DP_VARIABLES_SELECTED,
    "rates": lib.DP_VARIABLES_RATES,
    "canonical": lib.DP_VARIABLES_CANONICAL,
}

_STATUSES = {status.value: status for status in Status}  # Faster than calling the enum.

_spares: deque[Core] = deque(maxlen=4)


def _user_pointer(what: str, function: object, *context: Any) -> Any:
    if not callable(function):
        raise TypeError(f"{what} must be callable, not {function!r}")
    return ffi.new_handle((function, *context) if context else function)


def target(user_pointer: Any) -> Any:
    return None if user_pointer is None else ffi.from_handle(user_pointer)


class Core(Handle):
    """Methods that change it expect the caller to be within `edit`, or to own it alone.

    `budget` is the user's. The C handle's own is `allowed`, which is less while `solve` records.
    """

    __slots__ = (
        "_hearer",
        "_ids",
        "_row",
        "_watcher",
        "allowed",
        "budget",
        "event_functions",
        "forces",
        "integrator",
        "listener",
        "monitor",
    )

    def __init__(self) -> None:
        super().__init__(
            "dp_system **", lib.dp_create, ffi.NULL, lib.dp_destroy, lib.dp_get_failure
        )
        self._row = ffi.new("double[]", lib.DP_MAX_WIDTH)
        self.monitor = Monitor()
        self._watcher = ffi.new_handle(self.monitor)
        lib.dp_set_failure_reporter(self._pointer, lib.on_failure, ffi.NULL)
        lib.dp_set_monitor(self._pointer, lib.on_monitor, self._watcher)
        self.budget = self.allowed = math.inf
        self._ids: Mapping[str, int] = BUILT_IN_IDS
        self.forces: dict[int, Any] = {}
        self.event_functions: dict[int, Any] = {}
        self.listener: Listener | None = None
        self._hearer: Any = None
        self.integrator: Any = None

    def assign(self, source: Core) -> None:
        """Becomes the same as `source`, which must not change meanwhile."""
        self.call(lib.dp_copy, source.pointer)
        self.budget, self.allowed, self._ids = source.budget, source.allowed, source._ids
        self.names = source.names
        self.forces, self.event_functions = source.forces.copy(), source.event_functions.copy()
        self.listener, self._hearer, self.integrator = None, None, source.integrator
        if source.listener is not None:
            self.set_listener(source.listener)

    def copy(self) -> Core:
        try:
            twin = _spares.pop()
        except IndexError:
            twin = Core()
        with self.lock:
            twin.assign(self)
        return twin

    def recycle(self) -> None:
        """Gives up a private copy for `copy` to use again: creating a handle costs far more."""
        if not self.has_callbacks:  # A spare would keep them alive.
            _spares.append(self)

    def _release(self) -> None:
        super()._release()
        self.forces, self.event_functions, self.listener, self.integrator = {}, {}, None, None
        self._hearer = None

    @property
    def calls_python(self) -> bool:
        """Whether its steps do, even without events."""
        return bool(self.forces) or self.integrator is not None

    @property
    def has_callbacks(self) -> bool:
        return bool(self.forces or self.event_functions or self.integrator or self._hearer)

    def advance(self, progress: Progress, function: Any, *arguments: Any) -> Status:
        """Calls a C function that moves the system through time."""
        if progress is False:
            return _STATUSES[self.change(function, *arguments)]
        return _STATUSES[self.edit(self.monitor.watch, progress, self.call, function, *arguments)]

    def analyse(
        self, function: Any, *arguments: Any, subject: str, progress: Progress = False
    ) -> int:
        """`read` for a long call. It works on a copy, so that other threads need not wait."""
        twin = self.copy()
        read = functools.partial(twin.read, subject=subject)
        return twin.monitor.watch(progress, read, function, *arguments)

    def parameter_ids(self) -> Mapping[str, int]:
        """The id of each parameter that this system has, by name. Copies have the same."""
        return self._ids

    def list_parameters(self) -> None:
        """Brings `parameter_ids` and `names` up to date with a new formula."""
        names = names_from(lambda index: self.get(lib.dp_get_formula_parameter, "char **", index))
        own = {name: self.get(lib.dp_find_parameter, "int32_t *", name.encode()) for name in names}
        self._ids = BUILT_IN_IDS | own if own else BUILT_IN_IDS
        self._list_states()

    def _list_states(self) -> None:
        names = tuple(names_from(lambda index: self.get(lib.dp_get_state_name, "char **", index)))
        if names != self.names:
            self.names = names if names[4:] else LINK_STATES
            self.set_listener(self.listener)

    def parameter(self, name: str) -> float:
        value: float = self.get(lib.dp_get_parameter, "double *", self._ids[name])
        return value

    def set_parameters(self, ids: Sequence[int], values: Sequence[float]) -> None:
        self.call(lib.dp_set_parameters, len(ids), ids, values)
        if lib.DP_CART_MASS in ids:
            self._list_states()

    def set_parameter(self, parameter_id: int, value: float) -> None:
        self.call(lib.dp_set_parameter, parameter_id, value)
        if parameter_id == lib.DP_CART_MASS:
            self._list_states()

    def row(self, formulation: int) -> list[float]:
        with self.lock:  # This is on a control loop's path, and runs no callbacks.
            width = len(self.names)
            lib.dp_get_row(self.pointer, formulation, width, self._row)
            row: list[float] = ffi.unpack(self._row, width)
        return row

    def allow(self, steps: float) -> None:
        if steps != self.allowed:
            self.call(lib.dp_set_option, lib.DP_OPTION_BUDGET, steps)
            self.allowed = steps

    def count(self, counter: int) -> int:
        count = ffi.new("uint64_t *")
        with self.lock:  # This and `time` are on every call's path, and run no callbacks.
            lib.dp_get_count(self.pointer, counter, count)
        return int(count[0])

    def time(self) -> float:
        t = ffi.new("double *")
        with self.lock:
            lib.dp_get_time(self.pointer, t)
        return float(t[0])

    def get_numbers(self, function: Any, kind: str) -> list[float]:
        """The fields of a struct that holds nothing but doubles."""
        struct = ffi.new(kind)
        self.read(function, struct)
        numbers: list[float] = ffi.unpack(ffi.cast("double *", struct), ffi.sizeof(struct[0]) // 8)
        return numbers

    def observe(self, states: ArrayLike, formulation: int, kind: str | None = None) -> Array:
        """A dp_energy or dp_momentum for each row, or else the row in the other formulation."""
        rows, width = as_states("states", states, self.names), len(self.names)
        results = output(None, (*rows.shape[:-1], ffi.sizeof(kind) // 8 if kind else width))
        outputs = (
            ffi.from_buffer(f"{kind or 'double'}[]", results) if each == kind else ffi.NULL
            for each in (None, "dp_energy", "dp_momentum")
        )
        given = formulation, rows.size // width, width, doubles(rows)
        self.read(lib.dp_observe_rows, *given, *outputs, subject="states")
        return results

    def matrix(self, function: Any, shape: tuple[int, ...], *arguments: Any) -> Array:
        """Calls a const function whose last argument receives an array of doubles."""
        result = output(None, shape)
        self.read(function, *arguments, doubles(result))
        return result

    def _add(self, function: Any, *arguments: Any) -> int:
        new_id = ffi.new("int32_t *")
        self.call(function, *arguments, new_id)
        return int(new_id[0])

    def add_force(self, force: Force) -> int:
        user = _user_pointer("a force", force)
        new_id = self._add(lib.dp_add_force, lib.on_force, user)
        self.forces[new_id] = user
        return new_id

    def remove_force(self, force_id: int) -> None:
        self.call(lib.dp_remove_force, force_id)
        del self.forces[force_id]

    def add_event(self, event: Event, stop: bool, args: tuple[Any, ...] = ()) -> int:
        how = direction_of(event), lib.DP_STOP if stop else lib.DP_CONTINUE
        if isinstance(event, Flip):
            return self._add(lib.dp_add_flip_event, *how)
        if isinstance(event, Crossing):
            return self._add(lib.dp_add_angle_event, event.link, event.angle, *how)
        if isinstance(event, Contact):
            return self._add(lib.dp_add_contact_event, flags_of(event), how[1])
        if isinstance(event, type):
            raise TypeError(f"{event.__name__} is a class; pass {event.__name__}() as the event")
        user = _user_pointer("an event, unless it is a Flip, Crossing or Contact,", event)
        if args:
            user = ffi.new_handle(lambda t, y: event(t, y, *args))
        new_id = self._add(lib.dp_add_function_event, lib.on_event, user, *how)
        self.event_functions[new_id] = user
        return new_id

    def remove_event(self, event_id: int) -> None:
        self.call(lib.dp_remove_event, event_id)
        self.event_functions.pop(event_id, None)

    def set_listener(self, listener: Listener | None) -> None:
        if listener is None:
            self.call(lib.dp_set_listener, ffi.NULL, ffi.NULL)
            self.listener = self._hearer = None
        else:
            # Only this very handle can describe a contact, so copies get pointers of their own.
            system = ffi.cast("dp_system *", self.pointer)
            user = _user_pointer("a listener", listener, system, self.names)
            self.call(lib.dp_set_listener, lib.on_hit, user)
            self.listener, self._hearer = listener, user

    def set_integrator(self, integrator: Integrator) -> None:
        table = ffi.new("dp_integrator *")
        table.size = ffi.sizeof("dp_integrator")
        table.control = choose("control", integrator.control, _CONTROLS)
        table.variables = choose("variables", integrator.variables, _VARIABLES)
        table.error_order, table.min_tolerance = integrator.error_order, integrator.min_tolerance
        table.takes_rows = integrator.takes_rows
        table.attempt = lib.on_attempt
        table.interpolate = ffi.NULL if integrator.interpolate is None else lib.on_interpolate
        user = ffi.new_handle(integrator)
        self.call(lib.dp_set_integrator, table, user)
        self.integrator = user
