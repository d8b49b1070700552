"""Everything that can be set on a system by name."""

from __future__ import annotations

import difflib
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._arrays import LINK_STATES, as_array, as_row, as_state
from ._core import Core, target
from ._errors import InputError, Status, choose, text
from ._ffi import lib
from ._inputs import as_flag, as_number, as_seconds
from ._integrator import Integrator
from ._parameters import PARAMETERS, names_from
from ._values import State, canonical_of_row, state_of_row

Shape: TypeAlias = Literal["point_masses", "rods", "links"]
Formulation: TypeAlias = Literal["lagrangian", "hamiltonian"]

METHODS = tuple(names_from(lib.dp_method_name))
OPTIONS = {name: index for index, name in enumerate(names_from(lib.dp_option_name))}
FORMULATIONS = {"lagrangian": lib.DP_LAGRANGIAN, "hamiltonian": lib.DP_HAMILTONIAN}
_SHAPES = {
    "point_masses": lib.DP_SHAPE_POINT_MASSES,
    "rods": lib.DP_SHAPE_RODS,
    "links": lib.DP_SHAPE_LINKS,
}
_OTHER_NAMES = {"g": "gravity", "rtol": "tol", "tolerance": "tol", "y0": "state", "time": "t"}
_TIMES = {"t", "dt", "event_resolution", "max_step"}
_NO_STOPS = {
    lib.DP_MIN1: -math.inf,
    lib.DP_MIN2: -math.inf,
    lib.DP_MAX1: math.inf,
    lib.DP_MAX2: math.inf,
    lib.DP_CART_MIN: -math.inf,
    lib.DP_CART_MAX: math.inf,
}

_MODEL: dict[str, Any] = {"shape": Shape, "formula": str, "parameters": Mapping[str, float]}

AFTER_MODEL: dict[str, Any] = {
    "method": str | Integrator,
    "formulation": Formulation,
    "instruction_set": str,
    **dict.fromkeys(OPTIONS, float),
    "t": float,
    "state": ArrayLike,
    "canonical": ArrayLike,
    "keep_ledger": bool,
}
"""The types of the settings that follow the shape and parameters, in the order to apply them."""

OWN_NAMES = _MODEL | AFTER_MODEL
"""As keywords these keep their meaning, even if a formula has a parameter of the same name."""

if TYPE_CHECKING:
    Settings: TypeAlias = dict[str, Any]  # Only the running library knows its parameters.
else:
    _BUILT_IN = {row.name: float for row in PARAMETERS}
    Settings = TypedDict("Settings", _MODEL | _BUILT_IN | AFTER_MODEL, total=False)
    Settings.__doc__ = "The keywords of `System` and `System.update`. Each is also an attribute."


def read(core: Core, name: str) -> Any:
    if name not in OWN_NAMES:
        return core.parameter(name)
    if name in OPTIONS:
        value = core.get(lib.dp_get_option, "double *", OPTIONS[name])
        return core.budget if name == "budget" else value
    if name == "state":
        return state_of_row(core.names, core.row(lib.DP_LAGRANGIAN))
    if name == "canonical":
        return canonical_of_row(core.names, core.row(lib.DP_HAMILTONIAN))
    if name == "t":
        return core.time()
    if name == "shape":
        return list(_SHAPES)[core.get(lib.dp_get_shape, "int32_t *")]
    if name == "formula":
        return text(core.get(lib.dp_get_formula, "char **"))
    if name == "formulation":
        return list(FORMULATIONS)[core.get(lib.dp_get_formulation, "int32_t *")]
    if name == "method":
        method = text(core.get(lib.dp_get_method, "char **"))
        return target(core.integrator) if method == "custom" else method
    if name == "instruction_set":
        return text(core.get(lib.dp_get_instruction_set, "char **"))
    assert name == "keep_ledger"
    try:
        core.get(lib.dp_get_ledger, "dp_ledger *")
    except InputError as error:
        if error.status == Status.UNSUPPORTED:
            return False
        raise
    return True


def _number(name: str, value: Any) -> float:
    return as_seconds(name, value) if name in _TIMES else as_number(name, value)


def _word(name: str, value: Any) -> bytes:
    if not isinstance(value, str) or "\0" in value:
        raise TypeError(f"{name} must be a name, not {value!r}")
    return value.lower().encode()


def _formula(value: Any) -> bytes:
    if not isinstance(value, str | None):
        hint = "; attach a function with add_force" if callable(value) else ""
        raise TypeError(f"formula must be text, not {value!r}{hint}")
    if value and "\0" in value:
        raise InputError("formula must not hold a NUL character", Status.FORMULA)
    return (value or "").encode()


def write(core: Core, name: str, value: Any) -> None:
    if name not in OWN_NAMES:
        core.set_parameter(core.parameter_ids()[name], as_number(name, value))
    elif name == "formula":
        core.call(lib.dp_set_formula, _formula(value))
        core.list_parameters()
    elif name == "budget":
        core.call(lib.dp_set_option, lib.DP_OPTION_BUDGET, _number(name, value))
        core.budget = core.allowed = float(value)
    elif name in OPTIONS:
        core.call(lib.dp_set_option, OPTIONS[name], _number(name, value))
    elif name == "state" and (core.names is LINK_STATES or as_array(name, value).shape == (4,)):
        core.call(lib.dp_set_state, as_state(name, value))  # Any further states stay as they are.
    elif name in ("state", "canonical"):
        row = as_row(name, value, core.names)
        variables = lib.DP_LAGRANGIAN if name == "state" else lib.DP_HAMILTONIAN
        core.call(lib.dp_set_row, variables, len(row), row)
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
        core.call(lib.dp_set_ledger, as_flag(name, value))


def write_parameters(
    core: Core, ids: Sequence[int], values: Sequence[float], settings: Mapping[str, Any]
) -> None:
    """New stops need to suit only the start that `settings` will give, and not the old state."""
    try:
        core.set_parameters(ids, values)
        return
    except InputError:
        start = next(filter(settings.__contains__, ("state", "canonical")), None)
        if start is None or _NO_STOPS.keys().isdisjoint(ids):
            raise
    stops = {stop: core.get(lib.dp_get_parameter, "double *", stop) for stop in _NO_STOPS}
    wanted = stops | dict(zip(ids, values))
    core.set_parameters(list(wanted), list((wanted | _NO_STOPS).values()))
    write(core, start, settings[start])
    core.set_parameters(list(wanted), list(wanted.values()))


def _parameters_in(core: Core, settings: Mapping[str, Any]) -> dict[int, float]:
    """The values that are given as keywords or in `parameters`, by id."""
    ids, listed = core.parameter_ids(), settings.get("parameters", {})
    if not isinstance(listed, Mapping):
        raise TypeError(f"parameters must map names to numbers, not be {listed!r}")
    named = {name: value for name, value in settings.items() if name not in OWN_NAMES}
    for name in named:
        if name in core.names[4:] or name in ("cart_x", "cart_v"):
            raise TypeError(f"{name} is a state, not a setting; pass it within state=(...)")
        if name not in ids:
            raise TypeError(f"there is no setting {name!r}{suggestion(name, [*ids, *OWN_NAMES])}")
    for name in listed:
        if name not in ids:
            raise InputError(f"there is no parameter {name!r}{suggestion(name, list(ids))}")
    return {ids[name]: as_number(name, value) for name, value in {**listed, **named}.items()}


def write_all(core: Core, settings: Mapping[str, Any]) -> None:
    """Applies settings in the order that makes each valid: the model, the method, the state."""
    if "state" in settings and "canonical" in settings:
        raise InputError("give state or canonical, not both")
    for name in filter(settings.__contains__, ("shape", "formula")):
        write(core, name, settings[name])
    if varied := _parameters_in(core, settings):
        write_parameters(core, list(varied), list(varied.values()), settings)
    if "damping_factor" in settings and "method" in settings:
        write(core, "damping_factor", 1.0)  # The old factor must not bar the new method.
    for name in filter(settings.__contains__, AFTER_MODEL):
        write(core, name, settings[name])


def suggestion(name: str, known: list[str]) -> str:
    """The end of a message about an unknown name."""
    if name in State._fields and "state" in known:
        return "; pass state=(theta1, theta2, omega1, omega2)"
    close = difflib.get_close_matches(_OTHER_NAMES.get(name, name.lower()), known, n=1)
    return f"; did you mean {close[0]!r}?" if close else ""
