"""Matrix products in bfloat16, between tensors that stay in float32.

oneDNN compiles a kernel for each shape it meets, which costs more than bfloat16 saves if every
batch has a new one. So the factors are padded with zeros, to a few shapes.
"""

from typing import Any

import torch
from torch import Tensor

_MULTIPLE = 64


def is_native(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def factor(matrix: Tensor) -> Tensor:
    rows, columns = matrix.shape
    shape = rows + -rows % _MULTIPLE, columns + -columns % _MULTIPLE
    padded = matrix.new_empty(shape, dtype=torch.bfloat16)
    padded[:rows, :columns], padded[rows:], padded[:rows, columns:] = matrix, 0, 0
    return padded


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        left, right = factor(x), factor(weight)
        ctx.save_for_backward(left, right)
        ctx.columns = x.size(1)
        output = (left @ right.T)[: len(x), : len(weight)].float()
        return output if bias is None else output.add_(bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        (x, weight), error = ctx.saved_tensors, factor(gradient)
        for_x = (error @ weight)[: gradient.size(0), : ctx.columns]
        for_weight = (error.T @ x)[: gradient.size(1), : ctx.columns]
        for_bias = gradient.sum(0) if ctx.needs_input_grad[2] else None
        return for_x.float(), for_weight.float(), for_bias


def linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """Use it in place of `F.linear`."""
    output: Tensor = _Linear.apply(x.flatten(0, -2), weight, bias)  # type: ignore[no-untyped-call]
    return output.view(*x.shape[:-1], len(weight))
