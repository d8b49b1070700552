"""Everything that can be set on a system by name."""

from __future__ import annotations

import difflib
import itertools
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypedDict, TypeVar, overload

from numpy.typing import ArrayLike

from ._arrays import as_state, as_vector
from ._core import Core, target
from ._errors import InputError, choose, text
from ._ffi import ffi, lib
from ._integrator import Integrator
from ._values import Canonical, State

if TYPE_CHECKING:
    from ._system import System

Shape: TypeAlias = Literal["point_masses", "rods", "links"]
Formulation: TypeAlias = Literal["lagrangian", "hamiltonian"]
Read = TypeVar("Read")
Written = TypeVar("Written")


def _names(name_of: Any) -> Iterator[str]:
    return map(text, itertools.takewhile(bool, map(name_of, itertools.count())))


METHODS = tuple(_names(lib.dp_method_name))
PARAMETERS = {name: index for index, name in enumerate(_names(lib.dp_parameter_name))}
OPTIONS = {name: index for index, name in enumerate(_names(lib.dp_option_name))}
FORMULATIONS = {"lagrangian": lib.DP_LAGRANGIAN, "hamiltonian": lib.DP_HAMILTONIAN}
_SHAPES = {
    "point_masses": lib.DP_SHAPE_POINT_MASSES,
    "rods": lib.DP_SHAPE_RODS,
    "links": lib.DP_SHAPE_LINKS,
}
_OTHER_NAMES = {"g": "gravity", "rtol": "tol", "tolerance": "tol", "y0": "state", "time": "t"}


class Settings(TypedDict, total=False):
    """The keywords of `System` and `System.update`. Each is also an attribute of a system."""

    shape: Shape
    l1: float
    l2: float
    m1: float
    m2: float
    c1: float
    c2: float
    i1: float
    i2: float
    gravity: float
    drag1: float
    drag2: float
    wind_force: float
    wind_angle: float
    charge1: float
    charge2: float
    bz: float
    friction1: float
    friction2: float
    torque1: float
    torque2: float
    pivot_ax: float
    pivot_ay: float
    method: str | Integrator
    formulation: Formulation
    instruction_set: str
    tol: float
    dt: float
    damping_factor: float
    budget: float
    event_resolution: float
    crawl_limit: float
    t: float
    state: ArrayLike
    canonical: ArrayLike
    keep_ledger: bool


_ORDER = {name: place for place, name in enumerate(Settings.__annotations__)}


class Setting(Generic[Read, Written]):
    """An attribute of a system that lives in the C handle."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, system: None, owner: type) -> Setting[Read, Written]: ...
    @overload
    def __get__(self, system: System, owner: type) -> Read: ...
    def __get__(self, system: System | None, owner: type) -> Any:
        if system is None:
            return self
        with system._core.lock:
            return read(system._core, self._name)

    def __set__(self, system: System, value: Written) -> None:
        system._core.edit(write, system._core, self._name, value)


class Number(Setting[float, float]):
    pass


def read(core: Core, name: str) -> Any:
    if name in PARAMETERS:
        return core.get(lib.dp_get_parameter, "double *", PARAMETERS[name])
    if name in OPTIONS:
        value = core.get(lib.dp_get_option, "double *", OPTIONS[name])
        return core.budget if name == "budget" else value
    if name == "state":
        return State(*core.get_numbers(lib.dp_get_state, "dp_state *"))
    if name == "canonical":
        return Canonical(*core.get_numbers(lib.dp_get_canonical, "dp_canonical *"))
    if name == "t":
        return core.time()
    if name == "shape":
        return list(_SHAPES)[core.get(lib.dp_get_shape, "int32_t *")]
    if name == "formulation":
        return list(FORMULATIONS)[core.get(lib.dp_get_formulation, "int32_t *")]
    if name == "method":
        method = text(core.get(lib.dp_get_method, "char **"))
        return target(core.integrator) if method == "custom" else method
    if name == "instruction_set":
        return text(core.get(lib.dp_get_instruction_set, "char **"))
    assert name == "keep_ledger"
    status = core.hold(lib.dp_get_ledger, core.pointer, ffi.new("dp_ledger *"))
    return status != lib.DP_ERROR_UNSUPPORTED


def _number(name: str, value: Any) -> float:
    try:
        return float(value + 0.0)  # The sum keeps strings out.
    except TypeError:
        raise TypeError(f"{name} must be a real number, not {value!r}") from None


def _word(name: str, value: Any) -> bytes:
    if not isinstance(value, str) or "\0" in value:
        raise TypeError(f"{name} must be a name, not {value!r}")
    return value.lower().encode()


def write(core: Core, name: str, value: Any) -> None:
    if name in PARAMETERS:
        core.call(lib.dp_set_parameter, PARAMETERS[name], _number(name, value))
    elif name == "budget":
        core.call(lib.dp_set_option, lib.DP_OPTION_BUDGET, _number(name, value))
        core.budget = core.allowed = float(value)
    elif name in OPTIONS:
        core.call(lib.dp_set_option, OPTIONS[name], _number(name, value))
    elif name == "state":
        core.call(lib.dp_set_state, as_state(name, value))
    elif name == "canonical":
        core.call(lib.dp_set_canonical, ffi.new("dp_canonical *", as_vector(name, value, 4)))
    elif name == "t":
        core.call(lib.dp_set_time, _number(name, value))
    elif name == "shape":
        core.call(lib.dp_set_shape, choose(name, value, _SHAPES))
    elif name == "formulation":
        core.call(lib.dp_set_formulation, choose(name, value, FORMULATIONS))
    elif name == "method" and isinstance(value, Integrator):
        core.set_integrator(value)
    elif name == "method":
        core.call(lib.dp_set_method, _word(name, value))
        core.integrator = None
    elif name == "instruction_set":
        core.call(lib.dp_set_instruction_set, _word(name, value))
    else:
        assert name == "keep_ledger"
        core.call(lib.dp_set_ledger, bool(value))


def write_all(core: Core, settings: Mapping[str, Any]) -> None:
    """Applies settings in the order that makes each valid: the model, the method, the state."""
    for name in settings:
        if name not in _ORDER:
            raise TypeError(f"there is no setting {name!r}{suggestion(name, _ORDER)}")
    if "state" in settings and "canonical" in settings:
        raise InputError("give state or canonical, not both")
    if "shape" in settings:
        write(core, "shape", settings["shape"])
    if names := [name for name in settings if name in PARAMETERS]:
        values = [_number(name, settings[name]) for name in names]
        core.call(lib.dp_set_parameters, len(names), [PARAMETERS[name] for name in names], values)
    if "damping_factor" in settings and "method" in settings:
        write(core, "damping_factor", 1.0)  # The old factor must not bar the new method.
    for name in sorted(settings.keys() - {"shape", *names}, key=_ORDER.__getitem__):
        write(core, name, settings[name])


def suggestion(name: str, known: Mapping[str, object]) -> str:
    """The end of a message about an unknown name."""
    if name in State._fields and "state" in known:
        return "; pass state=(theta1, theta2, omega1, omega2)"
    close = difflib.get_close_matches(_OTHER_NAMES.get(name, name.lower()), known, n=1)
    return f"; did you mean {close[0]!r}?" if close else ""
