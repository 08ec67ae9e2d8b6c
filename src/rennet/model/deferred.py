"""A matrix product for recurrences, whose weight gets its gradient once and not at each step.

Autograd would form and add a full weight-sized matrix for every step. Here a step only notes its
input and its output's gradient, and one large product at the end gives the same sum.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

Tape = list[tuple[Tensor, Tensor]]  # for each step, its input and its output's gradient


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


class DeferredProduct:
    """Use one in place of `F.linear` for one forward pass."""

    def __init__(self) -> None:
        self._seen: dict[Tensor, tuple[Tensor, Tape]] = {}

    def __call__(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        if weight not in self._seen:
            tape: Tape = []
            self._seen[weight] = _Collect.apply(weight, tape), tape  # type: ignore[no-untyped-call]
        collected, tape = self._seen[weight]
        output: Tensor = _Step.apply(x, collected, bias, tape)  # type: ignore[no-untyped-call]
        return output
