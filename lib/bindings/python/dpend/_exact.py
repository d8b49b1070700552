"""The true motion, past the time at which doubles lose a chaotic one."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, as_times, c_states, doubles
from ._errors import IntegrationError, Status
from ._ffi import lib
from ._progress import Progress
from ._system import System, core_of


def exact(system: System, times: ArrayLike, *, progress: Progress = False) -> Array:
    """The true states at `times`, with shape (T, 4), each within one unit in its last place.

    They are those of exactly the doubles of the system's parameters, state and clock. A single time
    gives shape (4,). The times lead away from the clock, in either direction, and the system does
    not move. It chooses its own precision, and checks the result by a run of another precision.
    A cart, a formula, a force callback, dry friction and stops are refused.
    """
    given = as_array("times", times, is_time=True)
    instants = as_times("times", np.atleast_1d(given))
    core, states = core_of(system), np.empty((len(instants), 4))
    arguments = len(instants), doubles(instants), c_states(states)
    if core.analyse(lib.dp_exact, *arguments, subject="exact", progress=progress):
        message = f"the exact motion takes more than budget = {core.budget:g} steps"
        raise IntegrationError(message, Status.BUDGET_SPENT)
    return states.reshape(*given.shape, 4)
