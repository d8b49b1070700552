"""The result of `solve`."""

from __future__ import annotations

import copy
import threading
from functools import cached_property
from typing import Any

from . import _storage
from ._arrays import Array
from ._dense_output import DenseOutput
from ._errors import Status, status_text
from ._events import ContactHit
from ._saved_callback import picklable
from ._system import System
from ._values import Energy, Momentum, Points

_STORED = ("t", "states", "t_events", "y_events", "nfev")
_KEYS = "t y sol t_events y_events nfev njev nlu status message success".split()  # noqa: SIM905


class _Pickling(threading.local):
    """A callback may refer to a solution, which trying to pickle the callback then meets."""

    is_trying_callbacks = False


_pickling = _Pickling()


def _with_picklable_callbacks(systems: list[System]) -> list[System]:
    if _pickling.is_trying_callbacks:
        return systems
    replacements: dict[int, Any] = {}

    def replace(function: Any) -> Any:
        if id(function) not in replacements:
            replacements[id(function)] = picklable(function)
        return replacements[id(function)]

    try:
        _pickling.is_trying_callbacks = True
        cores = [_storage.with_callbacks_replaced(each._core, replace) for each in systems]
    finally:
        _pickling.is_trying_callbacks = False
    return [System._around(core) for core in cores]


class Solution:
    """A trajectory, with the fields of solve_ivp's result and more.

    Arrays with a name, such as `theta1` or `energy`, have one value for each time in `t`. Those
    that need the model are computed when first read.
    """

    t: Array
    states: Array
    """A row for each time, with a column for each of the system's `state_names`."""
    t_events: list[Array] | None
    """For each of solve's events, the times of its hits. None if it was given no events."""
    y_events: list[Array] | None
    """For each event, a row of state for each hit."""
    contacts: list[ContactHit]
    """The hits of the `Contact`s among solve's events, each with its kind, joint and impulse."""
    status: Status
    """0 at the end of the span, 1 at a terminal event, 2 if the budget was spent."""
    nfev: int
    """Evaluations of the derivative. A Taylor series counts as one."""
    njev = nlu = 0
    """No built-in method evaluates or factorises a Jacobian."""

    def __init__(self, end: System, t: Array, states: Array, status: Status, nfev: int) -> None:
        self.t, self.states, self.status, self.nfev = t, states, status, nfev
        self.t_events = self.y_events = None
        self.contacts = []
        self._end = end
        self._checkpoints: list[System] = []

    @property
    def success(self) -> bool:
        """Whether the run reached the end of the span or a terminal event."""
        return self.status in (Status.OK, Status.STOPPED_AT_EVENT)

    @property
    def message(self) -> str:
        return status_text(self.status)

    @property
    def system(self) -> System:
        """A new copy of the system where the run ended: to go on from, or to read the ledger."""
        return self._end.copy()

    @property
    def y(self) -> Array:
        """The states as solve_ivp lays them out, with a column for each time."""
        return self.states.T

    @property
    def theta1(self) -> Array:
        return self.states[:, 0]

    @property
    def theta2(self) -> Array:
        return self.states[:, 1]

    @property
    def omega1(self) -> Array:
        return self.states[:, 2]

    @property
    def omega2(self) -> Array:
        return self.states[:, 3]

    def __getattr__(self, name: str) -> Array:
        """The column of a further state, such as `cart_x`."""
        names = vars(self)["_end"].state_names if "_end" in vars(self) else ()
        column: Array = (
            self.states[:, names.index(name)] if name in names else super().__getattribute__(name)
        )
        return column

    @cached_property
    def canonicals(self) -> Array:
        """As `states`, with momenta in place of the rates."""
        return self._end.canonical_of(self.states)

    @property
    def p1(self) -> Array:
        return self.canonicals[:, 2]

    @property
    def p2(self) -> Array:
        return self.canonicals[:, 3]

    @cached_property
    def energy(self) -> Energy[Array]:
        return self._end.energy_of(self.states)

    @cached_property
    def momentum(self) -> Momentum[Array]:
        return self._end.momentum_of(self.states)

    @cached_property
    def points(self) -> Points[Array]:
        return self._end.points_of(self.states)

    @cached_property
    def sol(self) -> DenseOutput:
        """`sol(t)` is the state at any times within the run. It needs `dense_output`."""
        return DenseOutput(self._checkpoints, self._end.t)

    def keys(self) -> list[str]:
        """The fields of solve_ivp's result, which can also be read as `solution["t"]`."""
        return list(_KEYS)

    def items(self) -> list[tuple[str, Any]]:
        return [(key, self[key]) for key in _KEYS]

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in _KEYS else default

    def __getitem__(self, key: str) -> Any:
        if key not in _KEYS:
            raise KeyError(key)
        return getattr(self, key)

    def __contains__(self, key: object) -> bool:
        return key in _KEYS

    __iter__ = None  # Code that takes one solution or several tells them apart by this.

    def __repr__(self) -> str:
        span = f" from {self.t[0]:g} to {self.t[-1]:g}" if len(self.t) else ""
        return f"<Solution at {len(self.t)} times{span}: {self.message}>"

    def __getstate__(self) -> dict[str, Any]:
        return self._stored(*_with_picklable_callbacks([self._end, *self._checkpoints]))

    def __copy__(self) -> Solution:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Solution:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(self._stored(self._end, *self._checkpoints), memo))
        return twin

    def _stored(self, end: System, *checkpoints: System) -> dict[str, Any]:
        return {
            "format": _storage.PICKLE_FORMAT,
            "system": end,
            "checkpoints": list(checkpoints),
            "status": int(self.status),
            "contacts": self.contacts,
            **{name: getattr(self, name) for name in _STORED},
        }

    def __setstate__(self, stored: dict[str, Any]) -> None:
        _storage.check_format(stored)
        self._end, self._checkpoints = stored["system"], stored["checkpoints"]
        self.status, self.contacts = Status(stored["status"]), stored.get("contacts", [])
        vars(self).update({name: stored[name] for name in _STORED})
