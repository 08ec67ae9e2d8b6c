"""The model's linear layers, and two cheaper ways in which training can run them.

- In bfloat16, between tensors that stay in float32. oneDNN compiles a kernel for each shape that it
  meets, so the factors are padded with zeros to a few shapes.
- With deferred gradients, in a recurrence. Autograd would form and add a weight-sized matrix at
  every step. Here a step only notes its input and its output's gradient, and one large product at
  the end gives the same sum.

As with `torch.autocast`, a `with` block chooses the way, for its own thread alone.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_MULTIPLE = 64


Tape = list[tuple[Tensor, Tensor]]  # for each step, its input and its output's gradient


_Product = Callable[[Tensor, Tensor, Tensor | None], Tensor]
_product: ContextVar[_Product] = ContextVar("product", default=F.linear)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """x W^T + b."""
    return _product.get()(x, weight, bias)


class Linear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight, self.bias)

    if TYPE_CHECKING:
        __call__ = forward  # so that a type checker knows what a call gives


def bfloat16_products() -> AbstractContextManager[None]:
    return _using(bfloat16_linear)


def deferred_gradients() -> AbstractContextManager[None]:
    """For one forward pass."""
    return _using(_DeferredProduct())


@contextmanager
def _using(product: _Product) -> Iterator[None]:
    token = _product.set(product)
    try:
        yield
    finally:
        _product.reset(token)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device.type != "cpu" or not hasattr(torch.cpu, "get_capabilities"):  # an older PyTorch
        return False
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def bfloat16_factor(matrix: Tensor) -> Tensor:
    rows, columns = matrix.shape
    shape = rows + -rows % _MULTIPLE, columns + -columns % _MULTIPLE
    padded = matrix.new_empty(shape, dtype=torch.bfloat16)
    padded[:rows, :columns], padded[rows:], padded[:rows, columns:] = matrix, 0, 0
    return padded


class _Bfloat16Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        left, right = bfloat16_factor(x), bfloat16_factor(weight)
        ctx.save_for_backward(left, right)
        ctx.columns = x.size(1)
        output = (left @ right.T)[: len(x), : len(weight)].float()
        return output if bias is None else output.add_(bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        (x, weight), error = ctx.saved_tensors, bfloat16_factor(gradient)
        for_x = (error @ weight)[: gradient.size(0), : ctx.columns]
        for_weight = (error.T @ x)[: gradient.size(1), : ctx.columns]
        for_bias = gradient.sum(0) if ctx.needs_input_grad[2] else None
        return for_x.float(), for_weight.float(), for_bias


def bfloat16_linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    output: Tensor = _Bfloat16Linear.apply(x.flatten(0, -2), weight, bias)  # type: ignore[no-untyped-call]
    return output.view(*x.shape[:-1], len(weight))


class _Collect(torch.autograd.Function):
    """Stands between a weight and its steps, so its backward runs after all of theirs."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, tape: Tape) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.tape = tape
        return weight.view_as(weight)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor, None]:
        inputs, gradients = (torch.cat(part).flatten(0, -2) for part in zip(*ctx.tape, strict=True))
        ctx.tape.clear()
        return gradients.T @ inputs, None


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None, tape: Tape) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.tape = tape
        return F.linear(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, Tensor | None, None]:
        x, weight = ctx.saved_tensors
        ctx.tape.append((x, gradient))
        for_bias = gradient.flatten(0, -2).sum(0) if ctx.needs_input_grad[2] else None
        return gradient @ weight, None, for_bias, None


class _DeferredProduct:
    def __init__(self) -> None:
        self._seen: dict[Tensor, tuple[Tensor, Tape]] = {}

    def __call__(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        if weight not in self._seen:
            tape: Tape = []
            self._seen[weight] = _Collect.apply(weight, tape), tape  # type: ignore[no-untyped-call]
        collected, tape = self._seen[weight]
        output: Tensor = _Step.apply(x, collected, bias, tape)  # type: ignore[no-untyped-call]
        return output
