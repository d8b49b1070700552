"""A state-transition matrix in calls that are short enough for Ctrl-C."""

from __future__ import annotations

import numpy as np

from ._arrays import Array, doubles
from ._core import Core
from ._errors import IntegrationError, Status
from ._ffi import lib
from ._progress import stop_if_cancelled
from ._settings import write_all
from ._stepping import STEPS_PER_PIECE

STEPS_IN_ONE_CALL = 2**18
"""Under a second of work. A chaotic motion's matrix overflows long before."""


def _within(steps: float, core: Core, variables: int, span: float) -> tuple[Array, Array] | None:
    matrix, end = np.empty((4, 4)), np.empty(4)
    core.allow(steps)
    outputs = doubles(matrix), doubles(end)
    status = core.read(lib.dp_transition_matrix, variables, span, *outputs)
    return (matrix, end) if status == Status.OK else None


def _in_segments(core: Core, variables: int, duration: float) -> tuple[Array, Array] | None:
    """The product of the matrices of successive spans, since the C call cannot be resumed."""
    start, covered, length, steps_left = core.time(), 0.0, duration / 16, core.budget
    total, end = np.eye(4), np.empty(4)
    while covered != duration:
        stop_if_cancelled()
        if steps_left < 1:
            return None
        goal = min(covered + length, duration, key=abs)
        found = _within(min(steps_left, STEPS_PER_PIECE), core, variables, goal - covered)
        if found is None:
            length /= 2
            continue
        (matrix, end), covered = found, goal
        steps_left -= STEPS_PER_PIECE
        with np.errstate(all="ignore"):  # Unlike BLAS, this has the same bits on every machine.
            total = (matrix[:, :, np.newaxis] * total).sum(axis=1)
        if not np.isfinite(total).all():
            message = "an entry of the matrix overflows: the duration is too long"
            raise IntegrationError(message, Status.DIVERGED)
        name = "state" if variables == lib.DP_LAGRANGIAN else "canonical"
        write_all(core, {"t": start + covered, name: end})
    return total, end


def find_transition(core: Core, variables: int, duration: float) -> tuple[Array, Array]:
    """The matrix and the end state, for a private handle."""
    # A force callback runs Python code, which lets Ctrl-C in.
    steps = core.budget if core.forces else min(core.budget, STEPS_IN_ONE_CALL)
    found = _within(steps, core, variables, duration)
    if found is None and steps < core.budget:
        found = _in_segments(core, variables, duration)
    if found is None:
        message = f"the transition over {duration} takes more than budget = {core.budget:g} steps"
        raise IntegrationError(message, Status.BUDGET_SPENT)
    return found
