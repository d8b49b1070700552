"""A control loop's rollouts, which take less time than the general way needs to set them up."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arrays import Array, as_array
from ._errors import pending
from ._ffi import ffi, lib
from ._system import System

_MOST_NUMBERS = 2**15  # Of the states. Beyond this, the general way's cost no longer shows.
_raw = ffi.from_buffer


def roll_out_briefly(
    system: System, times: Any, starts: Any, inputs: Mapping[str, Any], differentiates: bool
) -> tuple[Array, Any] | None:
    """The states and any matrices. None unless the call is small, plain, and goes well."""
    if not isinstance(system, System):
        return None
    knots = as_array("times", times, is_time=True)
    rows = as_array("starts", system.state if starts is None else starts)
    if knots.ndim != 1 or rows.ndim == 0 or not 0 < rows.size * knots.size <= _MOST_NUMBERS:
        return None
    core, shape, width, count = system._core, rows.shape[:-1], rows.shape[-1], len(knots)
    each_input, known, ids, sequences = (*shape, count - 1), core.parameter_ids(), [], []
    for name, values in inputs.items():
        sequence = as_array(name, values)
        if sequence.shape != each_input or name not in known:
            return None
        ids.append(known[name])
        sequences.append(sequence)
    table = np.stack(sequences, -1) if len(ids) > 1 else sequences[0] if ids else rows
    states = np.empty((*shape, count, width))
    matrices = np.empty((*each_input, width, width + len(ids))) if differentiates else None
    with core.lock:
        if core.has_callbacks or width != len(core.names):
            return None
        status = lib.roll_out_briefly(
            core.pointer,
            rows.size // width,
            width,
            _raw(rows),
            count,
            _raw(knots),
            len(ids),
            ids,
            _raw(table),
            _raw(states),
            ffi.NULL if matrices is None else _raw(matrices),
        )
    if status:
        pending.cause = None  # The general way finds it again, and reports it in full.
        return None
    return states, matrices
