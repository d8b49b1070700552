"""Ensembles for control and learning: inputs that change along the way, and exact derivatives.

In each shape, 4 stands for the number of states.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, as_array, as_times, c_states, doubles, output
from ._brief import roll_out_briefly
from ._errors import InputError, IntegrationError, Status, check
from ._ffi import ffi, lib
from ._jobs import Job, Options, private, run
from ._members import Members, Vary
from ._settings import suggestion
from ._system import System

if TYPE_CHECKING:
    from typing_extensions import Unpack

_SCHEDULE_SIZE = ffi.sizeof("dp_schedule")


class Gradient(NamedTuple):
    """The derivatives of each member's cost."""

    start: Array
    """By its start, with shape (..., 4)."""
    inputs: dict[str, Array]
    """By each parameter in each interval, with shape (..., H). For a constant one, sum them."""
    states: Array
    """The rollout itself, with shape (..., H + 1, 4)."""


class Linearisation(NamedTuple):
    """Rollouts, where a small change obeys dx[k + 1] = A[k] dx[k] + B[k] du[k]."""

    states: Array
    """With shape (..., H + 1, 4)."""
    matrices: Array
    """[A B] of each interval, with shape (..., H, 4, 4 + len(wrt))."""
    wrt: tuple[str, ...]
    """The parameters in u."""

    @property
    def A(self) -> Array:
        return self.matrices[..., : self.states.shape[-1]]

    @property
    def B(self) -> Array:
        return self.matrices[..., self.states.shape[-1] :]

    def gradient(self, by_states: ArrayLike) -> Gradient:
        """The chain rule, from a cost's partial derivatives by each of `states`."""
        states, matrices, wrt = self
        by_states = as_array("by_states", by_states)
        if by_states.shape != states.shape:
            raise InputError(
                f"by_states must have the shape of the states, {states.shape}, "
                f"but has shape {by_states.shape}"
            )
        start, inputs = backpropagate(matrices, by_states)
        return Gradient(start, {name: inputs[..., n] for n, name in enumerate(wrt)}, states)


def backpropagate(matrices: Array, by_states: Array) -> tuple[Array, Array]:
    """The total derivatives by the starts, (..., 4), and by the parameters, (..., H, n)."""
    *shape, intervals, rows, columns = matrices.shape
    if by_states.shape != (*shape, intervals + 1, rows) or columns < rows:
        raise InputError(f"matrices of shape {matrices.shape} are not those of these states")
    start, inputs = np.empty((*shape, rows)), np.empty((*shape, intervals, columns - rows))
    status = lib.dp_backpropagate_rows(
        math.prod(shape),
        intervals + 1,
        rows,
        columns - rows,
        doubles(as_array("matrices", matrices)),
        doubles(by_states),
        doubles(start),
        doubles(inputs),
    )
    if status == Status.DIVERGED:
        raise IntegrationError("the gradient overflows: the run is too long", Status.DIVERGED)
    check(status, "the chain rule")
    return start, inputs


def ids_of(keyword: str, names: Any, known: Mapping[str, int]) -> list[int]:
    if isinstance(names, str):
        raise TypeError(f"{keyword} must be a list of names, such as [{names!r}]")
    try:
        return [known[name] for name in names]
    except KeyError as error:
        name = str(error.args[0])
        hint = suggestion(name, list(known))
        raise InputError(f"{keyword} takes the system's parameters, not {name!r}{hint}") from None


def as_knots(times: ArrayLike) -> Array:
    knots = as_times("times", times)
    if len(knots) == 0:
        raise InputError("times is empty: its first knot is the time of the start")
    return knots


def check_sequence(name: str, shape: tuple[int, ...], intervals: int) -> None:
    if shape[-1:] != (intervals,):
        raise InputError(
            f"inputs[{name!r}] must have shape (..., {intervals}), a value for each interval "
            f"between the {intervals + 1} times, but has shape {shape}"
        )


def _table_of(inputs: Mapping[str, ArrayLike], intervals: int) -> Array:
    """For each member, the inputs of one interval after another."""
    sequences = []
    for name, values in inputs.items():
        sequences.append(as_array(name, values))
        check_sequence(name, sequences[-1].shape, intervals)
    if len(sequences) <= 1:
        return sequences[0] if sequences else np.empty(0)
    try:
        table = np.stack(np.broadcast_arrays(*sequences), axis=-1)
    except ValueError:
        shapes = {name: sequence.shape for name, sequence in zip(inputs, sequences)}
        raise InputError(f"these shapes of inputs do not broadcast: {shapes}") from None
    return table.reshape(*table.shape[:-2], intervals * len(sequences))


def _steered(
    system: System,
    knots: Array,
    starts: ArrayLike | None,
    inputs: Vary,
    vary: Vary,
    out: Array | None = None,
) -> tuple[Members, list[int]]:
    """The members, with their inputs as an extra, and the ids of the inputs."""
    inputs = inputs or {}
    ids = ids_of("inputs", inputs, system._core.parameter_ids())
    extras = {"inputs": _table_of(inputs, len(knots) - 1)}
    return Members(system, starts, vary, out, extras=extras), ids


def _schedule(knots: Array, ids: list[int], values: Array) -> tuple[Any, object]:
    """A dp_schedule, and what must stay alive while it is in use."""
    c_ids = ffi.new("int32_t[]", ids)
    fields = _SCHEDULE_SIZE, len(knots), doubles(knots), len(ids), c_ids, doubles(values)
    return ffi.new("dp_schedule *", fields), fields


def _rollout(
    system: Any,
    members: Any,
    knots: Array,
    ids: list[int],
    values: Array,
    states: Array,
    statuses: Any,
) -> Any:
    schedule, _alive = _schedule(knots, ids, values)
    return lib.dp_ensemble_rollout(system, members, schedule, c_states(states), statuses)


def _linearise(
    system: Any,
    members: Any,
    knots: Array,
    ids: list[int],
    by: list[int],
    values: Array,
    states: Array,
    matrices: Array,
    statuses: Any,
) -> Any:
    schedule, _alive = _schedule(knots, ids, values)
    return lib.dp_ensemble_linearise(
        system, members, schedule, len(by), by, c_states(states), doubles(matrices), statuses
    )


def _sensitivities(
    system: Any,
    members: Any,
    times: Array,
    by: list[int],
    states: Array,
    derivatives: Array,
    statuses: Any,
) -> Any:
    outputs = c_states(states), doubles(derivatives), statuses
    return lib.dp_ensemble_sensitivities(
        system, members, len(times), doubles(times), len(by), by, *outputs
    )


def _runs_here(options: Options) -> bool:
    return not options or options == {"workers": 1}


def rollout(
    system: System,
    times: ArrayLike,
    starts: ArrayLike | None = None,
    inputs: Vary = None,
    *,
    vary: Vary = None,
    out: Array | None = None,
    **options: Unpack[Options],
) -> Array:
    """Each member's states at the H + 1 `times`, from its start on, with shape (..., H + 1, 4).

    `inputs` maps names of parameters to arrays of shape (..., H), whose values are held from each
    time to the next. An array in `vary` is no such sequence: it makes members.
    """
    is_plain = not vary and out is None and _runs_here(options)
    if is_plain and (found := roll_out_briefly(system, times, starts, inputs or {}, False)):
        return found[0]
    system, knots = private(system), as_knots(times).copy()
    members, ids = _steered(system, knots, starts, inputs, vary, out)
    states = output(out, (*members.shape, len(knots), members.width))
    job = Job(_rollout, (knots, ids), "rollout")
    return run(job, system, members, (states,), states, options)


def linearise(
    system: System,
    times: ArrayLike,
    starts: ArrayLike | None = None,
    inputs: Vary = None,
    *,
    wrt: Sequence[str] | None = None,
    vary: Vary = None,
    **options: Unpack[Options],
) -> Linearisation:
    """As `rollout`, with the exact A and B of every interval.

    B has a column for each parameter in `wrt`. By default these are the inputs.
    """
    is_plain = not vary and wrt is None and _runs_here(options)
    if is_plain and (found := roll_out_briefly(system, times, starts, inputs or {}, True)):
        return Linearisation(*found, tuple(inputs or ()))
    system, knots = private(system), as_knots(times)
    members, ids = _steered(system, knots, starts, inputs, vary)
    if wrt is None:
        names, by = tuple(inputs or ()), ids
    else:
        by, names = ids_of("wrt", wrt, system._core.parameter_ids()), tuple(wrt)
    states = np.empty((*members.shape, len(knots), members.width))
    matrices = np.empty((*members.shape, len(knots) - 1, members.width, members.width + len(by)))
    job = Job(_linearise, (knots, ids, by), "linearise")
    result = Linearisation(states, matrices, names)
    return run(job, system, members, (states, matrices), result, options)


def gradient(
    system: System,
    times: ArrayLike,
    starts: ArrayLike | None = None,
    inputs: Vary = None,
    *,
    by_states: ArrayLike | Callable[[Array], ArrayLike],
    wrt: Sequence[str] | None = None,
    vary: Vary = None,
    **options: Unpack[Options],
) -> Gradient:
    """The exact gradient of each rollout's cost by its start, and by `wrt` as in `linearise`.

    `by_states` has the cost's partial derivatives by each state, in the shape of the states. It
    may be a function of the states: `lambda x: 2 * (x - goal)` is the sum of squared distances.
    """
    path = linearise(system, times, starts, inputs, wrt=wrt, vary=vary, **options)
    return path.gradient(by_states(path.states) if callable(by_states) else by_states)


def sensitivities(
    system: System,
    times: ArrayLike,
    starts: ArrayLike | None = None,
    wrt: Sequence[str] | None = None,
    *,
    vary: Vary = None,
    start_time: float | None = None,
    **options: Unpack[Options],
) -> tuple[Array, Array]:
    """The states as in `sample`, (..., T, 4), and their exact derivatives, (..., T, 4, len(wrt)).

    `wrt` names parameters and parts of the start, by default all of those. The members start at
    `start_time`.
    """
    system, times = private(system), as_times("times", times)
    members = Members(system, starts, vary, start_time=start_time)
    states = {name: lib.DP_BY_STATE + index for index, name in enumerate(system.state_names)}
    by = ids_of("wrt", states if wrt is None else wrt, {**states, **system._core.parameter_ids()})
    shape = *members.shape, len(times), members.width
    outputs = np.empty(shape), np.empty((*shape, len(by)))
    job = Job(_sensitivities, (times, by), "sensitivities")
    return run(job, system, members, outputs, outputs, options)
