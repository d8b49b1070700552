"""Snapshots, and the pickles that wrap them."""

from __future__ import annotations

from typing import Any

from ._core import Core, target
from ._errors import InputError, Status
from ._ffi import ffi, lib
from ._integrator import Integrator

PICKLE_FORMAT = 1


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
    core.budget = core.allowed = core.get(lib.dp_get_option, "double *", lib.DP_OPTION_BUDGET)


def to_pickle(core: Core) -> dict[str, Any]:
    """Plain data and the user's callables; no class of this package."""
    twin = core.copy()
    return {
        "format": PICKLE_FORMAT,
        "snapshot": save(twin),
        "forces": {key: target(user) for key, user in twin.forces.items()},
        "event_functions": {key: target(user) for key, user in twin.event_functions.items()},
        "listener": target(twin.listener),
        "integrator": None if twin.integrator is None else dict(vars(target(twin.integrator))),
    }


def from_pickle(stored: dict[str, Any]) -> Core:
    check_format(stored)
    core = Core()
    if stored["integrator"] is not None:
        core.set_integrator(Integrator(**stored["integrator"]))
    # Ids count up, so attaching a callback again and again brings it to its saved id.
    forces, functions = stored["forces"], stored["event_functions"]
    for saved_id in sorted([*forces, *functions]):
        if saved_id in forces:
            while (new_id := core.add_force(forces[saved_id])) < saved_id:
                core.remove_force(new_id)
        else:
            while (new_id := core.add_event(functions[saved_id], stop=False)) < saved_id:
                core.remove_event(new_id)
    core.set_listener(stored["listener"])
    restore(core, stored["snapshot"])
    return core
