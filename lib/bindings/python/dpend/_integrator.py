"""Integration methods written in Python."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import LINK_STATES, Array, as_states, as_vector, copy_of, doubles
from ._errors import Error, InputError, Status, check, pending
from ._ffi import lib

_WORKSPACE_ROWS = lib.DP_WORKSPACE_SIZE // 4


class Attempt:
    """One attempt at a step, for an `Integrator` to fill in."""

    __slots__ = (
        "_failure",
        "_struct",
        "_thread",
        "change",
        "dense",
        "error",
        "h",
        "restarted",
        "t",
        "tolerance",
        "unit",
        "workspace",
        "y",
    )

    t: float
    """In: the time at the start."""
    h: float
    """In: the length, negative going backward. With "own_length" control, also out."""
    tolerance: float
    """In: the tolerance, raised to the method's floor."""
    y: Array
    """In: the angles, less whole turns; then rates or momenta; then any further states."""
    restarted: bool
    """In: whether this step does not continue the one before."""
    change: Array
    """Out: the end minus the start."""
    error: Array
    """Out, with "error_estimate" control: the error of `change`."""
    dense: ArrayLike | None
    """Out, optional: rows such that y(t + x unit) = y + dense[0] x + dense[1] x^2 + ..."""
    unit: float
    """Out, optional: the time per unit of x. Left at 0, it is h."""
    workspace: Array
    """The method's memory between steps, zeroed at a restart. Snapshots include it."""

    def __init__(self, struct: Any) -> None:
        # These are copies, so an attempt that the method keeps never points at freed memory.
        self.t, self.h, self.tolerance = struct.t, struct.h, struct.tolerance
        width = struct.width
        self.y = copy_of(struct.row[0:width])
        self.workspace = copy_of(struct.row_workspace[0 : _WORKSPACE_ROWS * width])
        self.change, self.error = (
            copy_of(struct.row_change[0:width]),
            copy_of(struct.row_error[0:width]),
        )
        self.dense, self.unit, self.restarted = None, struct.unit, bool(struct.restarted)
        self._struct = struct
        self._thread: int | None = threading.get_ident()
        self._failure: Error | None = None

    def derivative(self, t: float, y: ArrayLike) -> Array:
        """The derivative of `y` at time `t`, in the method's variables."""
        if self._thread != threading.get_ident():
            raise Error("an attempt works only inside the call that received it", Status.BUSY)
        row = as_vector("y", y, self._struct.width)
        derivative = np.empty(len(row))
        status = lib.dp_attempt_derivative(self._struct, t, row, doubles(derivative))
        try:
            check(status, "derivative")
        except Error as error:
            if error.status == status:
                self._failure = error
            raise
        return derivative

    def _run(self, work: Callable[[Attempt], object]) -> int:
        try:
            work(self)
        except Error as error:
            if error is self._failure:
                return error.status  # The library may retry with a shorter step.
            raise
        finally:
            self._thread = None
        self._store()
        return Status.OK

    def _store(self) -> None:
        struct = self._struct
        struct.h, struct.unit = self.h, self.unit
        width, room = struct.width, _WORKSPACE_ROWS * struct.width
        struct.row_change[0:width] = as_vector("change", self.change, width)
        struct.row_error[0:width] = as_vector("error", self.error, width)
        struct.row_workspace[0:room] = as_vector("workspace", self.workspace, room)
        if self.dense is not None:
            names = LINK_STATES if width == len(LINK_STATES) else pending.names
            rows = as_states("dense", self.dense, names).reshape(-1, width)
            if len(rows) > lib.DP_MAX_DEGREE:
                raise InputError(f"dense has {len(rows)} rows; the most is {lib.DP_MAX_DEGREE}")
            struct.row_dense[0 : rows.size] = rows.ravel().tolist()
            struct.degree = len(rows)


@dataclass(frozen=True)
class Integrator:
    """A method of your own. Assign it to `System.method`.

    `attempt` fills in an `Attempt`; the library does step control, output, events and the ledger.
    `interpolate` may fill in `dense` for an accepted step when that is first needed. With
    "error_estimate" control, `error` shrinks as the power `error_order` of h. With `takes_rows`,
    it promises to work on a `y` of any length, as with a cart.
    """

    attempt: Callable[[Attempt], object]
    _: KW_ONLY
    control: Literal["fixed_step", "error_estimate", "own_length"] = "fixed_step"
    variables: Literal["selected", "rates", "canonical"] = "selected"
    error_order: int = 0
    min_tolerance: float = 0.0
    interpolate: Callable[[Attempt], object] | None = None
    takes_rows: bool = False
