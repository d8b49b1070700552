"""A differentiable rollout for JAX: the `jax` extra."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

try:
    import jax
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("dpend.jax needs JAX: pip install jax", name=error.name) from error
import jax.numpy as jnp

from ._autodiff import FIRST_DERIVATIVES_ONLY, Plan
from ._jobs import Options
from ._system import System

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["rollout"]

_PLANS_KEPT = 16


def _on_host(function: Callable[..., Any], rows: list[tuple[int, ...]], *arguments: Any) -> Any:
    """Calls `function(starts, values)`, whose results have `rows` for each member."""
    shape, dtype = arguments[0].shape[:-1], arguments[0].dtype

    # Raw words cross, because a callback's thread may lack the caller's `jax.enable_x64`.
    def on_words(*words: Any) -> list[Any]:
        results = function(*(np.ascontiguousarray(each).view(dtype)[..., 0] for each in words))
        return [each.astype(dtype, copy=False)[..., None].view(np.uint32) for each in results]

    width = dtype.itemsize // 4
    words = [
        jax.lax.bitcast_convert_type(a, jnp.uint32).reshape(*a.shape, width) for a in arguments
    ]
    describe: Any = jax.ShapeDtypeStruct
    kinds = [describe((*shape, *row, width), jnp.uint32) for row in rows]
    results = jax.pure_callback(on_words, kinds, *words, vmap_method="broadcast_all")
    return [jax.lax.bitcast_convert_type(a, dtype).reshape(a.shape[:-1]) for a in results]


@functools.partial(jax.custom_jvp, nondiff_argnums=(0,))
def _states(plan: Plan, starts: jax.Array, values: jax.Array) -> Any:
    rows: list[tuple[int, ...]] = [(len(plan.knots), plan.width)]
    return _on_host(lambda *arrays: [plan.states(*arrays)], rows, starts, values)[0]


@functools.partial(jax.custom_jvp, nondiff_argnums=(0,))
def _linearised(plan: Plan, starts: jax.Array, values: jax.Array) -> Any:
    knots, width = len(plan.knots), plan.width
    rows = [(knots, width), (knots - 1, width, width + len(plan.names))]
    return _on_host(lambda *arrays: plan.linearised(*arrays)[:2], rows, starts, values)


@_linearised.defjvp
def _refuse_second_derivatives(*_: Any) -> Any:
    raise NotImplementedError(FIRST_DERIVATIVES_ONLY)


def _across_interval(change: jax.Array, interval: Any) -> tuple[jax.Array, jax.Array]:
    matrix, of_values = interval
    change = (matrix * jnp.concatenate([change, of_values], -1)[..., None, :]).sum(-1)
    return change, change


@_states.defjvp
def _push_forward(plan: Plan, primals: Any, tangents: Any) -> Any:
    """It is linear in the tangents, so JAX transposes it for the reverse mode."""
    states, matrices = _linearised(plan, *primals)
    # A NaN would spread to every earlier interval, even from states that the cost never reads. So
    # its interval counts as 0, and `_spoil` puts the NaN where it matters.
    lost = jnp.isnan(matrices).any((-2, -1))
    matrices = jnp.moveaxis(jnp.where(lost[..., None, None], 0, matrices), -3, 0)

    def along(of_starts: jax.Array, of_values: jax.Array) -> jax.Array:
        intervals = matrices, jnp.moveaxis(of_values, -2, 0)
        _, changes = jax.lax.scan(_across_interval, of_starts, intervals)
        return jnp.moveaxis(jnp.concatenate([of_starts[None], changes]), 0, -2)

    # JAX before 0.10 cannot transpose a scan unless its own differentiation marked it as linear.
    _, changes = jax.jvp(along, tuple(map(jnp.zeros_like, primals)), tuple(tangents))
    unknown = jnp.cumsum(jnp.pad(lost, [(0, 0)] * (lost.ndim - 1) + [(1, 0)]), -1) > 0
    return states, _spoil(unknown[..., None], changes)


def _spoil(unknown: jax.Array, changes: jax.Array) -> jax.Array:
    """NaN for each change that is `unknown` and not 0, in the forward and the reverse mode."""

    def solve(_: Any, x: jax.Array) -> jax.Array:
        return jnp.where(unknown & (x != 0), jnp.nan, x)

    def forward(_: Any, x: jax.Array) -> jax.Array:
        return jnp.where(unknown, jnp.nan, x)

    spoilt: jax.Array = jax.lax.custom_linear_solve(lambda x: x, changes, forward, solve)
    return spoilt


class _Key:
    """Lets equal plans share what JAX has compiled."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self._key = plan, plan.key()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and self._key == other._key


@functools.lru_cache(maxsize=_PLANS_KEPT)
def _compiled(key: _Key) -> Any:
    return jax.jit(functools.partial(_states, key.plan))


def rollout(
    system: System,
    times: ArrayLike,
    starts: Any = None,
    inputs: Mapping[str, Any] | None = None,
    *,
    vary: Mapping[str, Any] | None = None,
    **options: Unpack[Options],
) -> jax.Array:
    """`ensemble.rollout`, differentiable in `starts`, `inputs` and `vary`, in both modes.

    It works under `jit` and `vmap`. `system` and `times` are read when it is traced. The work is
    done on the CPU in double precision. A member that fails gives NaN and a warning.
    """
    if any(isinstance(leaf, jax.core.Tracer) for leaf in jax.tree.leaves(times)):
        raise TypeError("times cannot be traced or differentiated; make them with NumPy")
    plan = Plan(system, times, inputs or {}, vary or {}, options)
    starts = jnp.asarray(tuple(system.state) if starts is None else starts)
    given = [{k: jnp.asarray(v) for k, v in (each or {}).items()} for each in (inputs, vary)]
    dtype = jnp.result_type(np.float32, starts, *jax.tree.leaves(given))
    if not jnp.issubdtype(dtype, jnp.floating):
        raise TypeError(f"starts, inputs and vary must be real numbers, not {dtype}")
    if not jnp.issubdtype(starts.dtype, jnp.floating):
        dtype = jnp.result_type(float)
    starts, values = plan.pack(jnp, starts, *given)
    states: jax.Array = _compiled(_Key(plan))(starts.astype(dtype), values.astype(dtype))
    return states
