"""Snapshots, and the pickles that wrap them."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

from ._core import Core, target
from ._errors import InputError, Status
from ._ffi import ffi, lib
from ._integrator import Integrator

PICKLE_FORMAT = 1

_LARGEST_KEPT_ID = 10**8


def check_format(stored: dict[str, Any]) -> None:
    if stored["format"] > PICKLE_FORMAT:
        raise InputError(
            f"this pickle has format {stored['format']}, and this version of dpend reads up to "
            f"format {PICKLE_FORMAT}; upgrade dpend",
            Status.SNAPSHOT,
        )


def save(core: Core) -> bytes:
    twin = core.copy()
    twin.allow(twin.budget)
    size = twin.get(lib.dp_save, "size_t *", 0, ffi.NULL)
    buffer = ffi.new("uint8_t[]", size)
    twin.get(lib.dp_save, "size_t *", size, buffer)
    return bytes(ffi.buffer(buffer))


def restore(core: Core, snapshot: bytes) -> None:
    buffer = ffi.from_buffer("uint8_t[]", snapshot)
    core.call(lib.dp_restore, len(buffer), buffer)
    core.list_parameters()
    core.budget = core.allowed = core.get(lib.dp_get_option, "double *", lib.DP_OPTION_BUDGET)


def to_pickle(core: Core) -> dict[str, Any]:
    """Plain data and the user's callables; no class of this package."""
    twin = core.copy()
    return {
        "format": PICKLE_FORMAT,
        "snapshot": save(twin),
        "forces": {key: target(user) for key, user in twin.forces.items()},
        "event_functions": {key: target(user) for key, user in twin.event_functions.items()},
        "listener": twin.listener,
        "integrator": None if twin.integrator is None else dict(vars(target(twin.integrator))),
    }


def _attach_callbacks(core: Core, forces: dict[int, Any], functions: dict[int, Any]) -> None:
    """Ids count up, so attaching a callback again and again brings it to its saved id."""
    ids = sorted([*forces, *functions])
    in_order = all(list(group) == sorted(group) for group in (forces, functions))
    if not in_order or max(ids, default=0) > _LARGEST_KEPT_ID:
        warnings.warn("this system's ids had run out, so its callbacks get new ones", stacklevel=4)
        for force in forces.values():
            core.add_force(force)
        for function in functions.values():
            core.add_event(function, stop=False)
        return
    for saved_id in ids:
        if saved_id in forces:
            while (new_id := core.add_force(forces[saved_id])) < saved_id:
                core.remove_force(new_id)
        else:
            while (new_id := core.add_event(functions[saved_id], stop=False)) < saved_id:
                core.remove_event(new_id)


def with_callbacks_replaced(core: Core, replace: Callable[[Any], Any]) -> Core:
    """The same system, with `replace(callback)` for each. It is `core` itself if none differs."""
    if not core.has_callbacks:
        return core
    stored, changed = to_pickle(core), False
    for group in stored["forces"], stored["event_functions"], stored["integrator"] or {}, stored:
        for key, value in group.items():
            if callable(value):
                group[key] = replace(value)
                changed |= group[key] is not value
    return from_pickle(stored) if changed else core


def from_pickle(stored: dict[str, Any]) -> Core:
    check_format(stored)
    core = Core()
    if stored["integrator"] is not None:
        core.set_integrator(Integrator(**stored["integrator"]))
    _attach_callbacks(core, stored["forces"], stored["event_functions"])
    core.set_listener(stored["listener"])
    restore(core, stored["snapshot"])
    return core
