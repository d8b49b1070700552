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
    rows: list[tuple[int, ...]] = [(len(plan.knots), 4)]
    return _on_host(lambda *arrays: [plan.states(*arrays)], rows, starts, values)[0]


@functools.partial(jax.custom_jvp, nondiff_argnums=(0,))
def _linearised(plan: Plan, starts: jax.Array, values: jax.Array) -> Any:
    rows = [(len(plan.knots), 4), (len(plan.knots) - 1, 4, 4 + len(plan.names))]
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
    of_starts, of_values = tangents
    intervals = jnp.moveaxis(matrices, -3, 0), jnp.moveaxis(of_values, -2, 0)
    _, changes = jax.lax.scan(_across_interval, of_starts, intervals)
    return states, jnp.moveaxis(jnp.concatenate([of_starts[None], changes]), 0, -2)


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
    starts = jnp.asarray(system.state if starts is None else starts)
    given = [{k: jnp.asarray(v) for k, v in (each or {}).items()} for each in (inputs, vary)]
    dtype = jnp.result_type(np.float32, starts, *jax.tree.leaves(given))
    if not jnp.issubdtype(dtype, jnp.floating):
        raise TypeError(f"starts, inputs and vary must be real numbers, not {dtype}")
    if not jnp.issubdtype(starts.dtype, jnp.floating):
        dtype = jnp.result_type(float)
    starts, values = plan.pack(jnp, starts, *given)
    states: jax.Array = _states(plan, starts.astype(dtype), values.astype(dtype))
    return states
