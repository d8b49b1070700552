"""A differentiable rollout for PyTorch: the `torch` extra."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

try:
    import torch
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "dpend.torch needs PyTorch: pip install torch", name=error.name
    ) from error

from ._arrays import Array, as_array
from ._autodiff import FIRST_DERIVATIVES_ONLY, Plan
from ._jobs import Options
from ._rollouts import backpropagate
from ._system import System

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["rollout"]


class _InNumpy(torch.autograd.Function):
    """A function from arrays to a tuple of arrays, all of which begin with the members' shape."""

    @staticmethod
    def forward(function: Callable[..., Any], *tensors: torch.Tensor) -> Any:
        results = function(*(each.double().contiguous().numpy(force=True) for each in tensors))
        return tuple(torch.from_numpy(each).to(tensors[0]) for each in results)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        """Nothing is kept, since this has no derivative."""

    @staticmethod
    def backward(ctx: Any, *_: Any) -> Any:
        raise NotImplementedError(FIRST_DERIVATIVES_ONLY)

    jvp = backward

    @staticmethod
    def vmap(info: Any, axes: Any, function: Callable[..., Any], *tensors: torch.Tensor) -> Any:
        members = (
            each.expand(info.batch_size, *each.shape) if axis is None else each.movedim(axis, 0)
            for each, axis in zip(tensors, axes[1:])
        )
        return _InNumpy.apply(function, *members), 0


def _pull_back(plan: Plan, starts: Array, values: Array, by_states: Array) -> tuple[Array, Array]:
    return backpropagate(plan.linearised(starts, values).matrices, by_states)


def _push_forward(
    plan: Plan, starts: Array, values: Array, of_starts: Array, of_values: Array
) -> tuple[Array]:
    path = plan.linearised(starts, values)
    changes = np.concatenate(
        [of_starts[..., None, :], np.matmul(path.B, of_values[..., None])[..., 0]], -2
    )
    for n in range(len(plan.knots) - 1):
        changes[..., n + 1, :] += (path.A[..., n, :, :] * changes[..., n, None, :]).sum(-1)
    return (changes,)


class _Rollout(torch.autograd.Function):
    """It keeps its arguments alone, so a rollout that is never differentiated costs no more."""

    generate_vmap_rule = True

    @staticmethod
    def forward(plan: Plan, starts: torch.Tensor, values: torch.Tensor) -> Any:
        return _InNumpy.apply(lambda *arrays: [plan.states(*arrays)], starts, values)[0]

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.plan, *tensors = inputs
        ctx.save_for_backward(*tensors)
        ctx.save_for_forward(*tensors)

    @staticmethod
    def backward(ctx: Any, *by_states: torch.Tensor) -> Any:
        pull_back = functools.partial(_pull_back, ctx.plan)
        return None, *_InNumpy.apply(pull_back, *ctx.saved_tensors, *by_states)

    @staticmethod
    def jvp(ctx: Any, *changes: Any) -> Any:
        push_forward = functools.partial(_push_forward, ctx.plan)
        return _InNumpy.apply(push_forward, *ctx.saved_tensors, *changes[1:])[0]


def _as_tensor(name: str, values: Any) -> torch.Tensor:
    """On the CPU, since some devices have no doubles."""
    if not isinstance(values, torch.Tensor):
        return torch.tensor(as_array(name, values), device="cpu")
    if values.is_complex():
        raise TypeError(f"{name} must be real numbers, not {values.dtype}")
    return values.cpu().double()


@torch.compiler.disable  # type: ignore[untyped-decorator,unused-ignore]
def rollout(
    system: System,
    times: ArrayLike,
    starts: Any = None,
    inputs: Mapping[str, Any] | None = None,
    *,
    vary: Mapping[str, Any] | None = None,
    **options: Unpack[Options],
) -> torch.Tensor:
    """`ensemble.rollout`, differentiable in `starts`, `inputs` and `vary`, in both modes.

    It works under `torch.func` and `torch.compile`. The work is done on the CPU in double
    precision, and the result has the widest type of the tensors given. A member that fails gives
    NaN and a warning.
    """
    if isinstance(times, torch.Tensor):
        if times.requires_grad:
            raise TypeError("times cannot be differentiated; detach them")
        # Under torch.func, PyTorch 2.3 reads a tensor only one number at a time.
        times = np.reshape([each.item() for each in times.reshape(-1)], times.shape)
    inputs, vary = inputs or {}, vary or {}
    plan = Plan(system, times, inputs, vary, options)
    tensors = [t for t in (starts, *inputs.values(), *vary.values()) if isinstance(t, torch.Tensor)]
    dtypes = [each.dtype for each in tensors if each.is_floating_point()] or [torch.float64]
    narrow = [torch.finfo(each).eps for each in dtypes if each != torch.float64]
    plan.rounding = max(narrow, default=0.0)
    starts = _as_tensor("starts", system.state if starts is None else starts)
    given = [{k: _as_tensor(k, v) for k, v in each.items()} for each in (inputs, vary)]
    states: torch.Tensor = _Rollout.apply(plan, *plan.pack(torch, starts, *given))
    states = states.to(functools.reduce(torch.promote_types, dtypes))
    return states.to(tensors[0].device) if tensors else states
