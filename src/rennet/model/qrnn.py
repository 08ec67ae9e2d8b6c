"""The quasi-recurrent layer of Bradbury et al. 2017, with filters one position wide.

    [f; o; z] = W x + b        c_t = σ(f) c_{t-1} + (1 - σ(f)) z        h_t = 2 σ(o) c_t

The gates read the input alone, so one product serves all positions, and only the sum for c is
left to go step by step. The state is c.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rennet.model.layers import Product, State


class QuasiRecurrent(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.gates = nn.Linear(input_size, 3 * hidden_size)

    def forward(
        self, x: Tensor, state: Sequence[Tensor], product: Product = F.linear
    ) -> tuple[Tensor, State]:
        """Go on from `state` through x [B, T, *]. Gives [B, T, H] and the state after T."""
        gates = product(x, self.gates.weight, self.gates.bias)
        if x.size(1) == 1:
            f, o, z = gates.chunk(3, -1)
            c = torch.lerp(z, state[0].unsqueeze(1), f.sigmoid())
            h = 2 * o.sigmoid() * c
        else:
            h, c = Pooling.apply(gates, state[0])  # type: ignore[no-untyped-call]
        return h, [c[:, -1]]

    def read(self, x: Tensor, lengths: Tensor, need_c: bool) -> tuple[Tensor, State]:
        """Read padded sentences from a zero state. Gives the state at each one's true end."""
        zero = x.new_zeros(len(x), self.gates.out_features // 3)
        h, c = Pooling.apply(self.gates(x), zero)  # type: ignore[no-untyped-call]
        return h, [c[torch.arange(len(x), device=x.device), lengths - 1]]


class Pooling(torch.autograd.Function):
    """From the gates [B, T, 3H] and the first c [B, H], to h and c [B, T, H]."""

    @staticmethod
    def forward(ctx: Any, gates: Tensor, first: Tensor) -> tuple[Tensor, Tensor]:
        size = first.size(1)
        (f, o), z = gates[..., : 2 * size].sigmoid().chunk(2, -1), gates[..., 2 * size :]
        c, last = z.new_empty(z.shape), first
        for c_t, f_t, z_t in zip(c.unbind(1), f.unbind(1), z.unbind(1), strict=True):
            last = torch.lerp(z_t, last, f_t, out=c_t)
        h = torch.addcmul(c.new_zeros(()), o, c, value=2)
        ctx.save_for_backward(f, o, z, c, h)
        ctx.set_materialize_grads(False)
        return h, c

    @staticmethod
    def backward(ctx: Any, for_h: Tensor | None, for_c: Tensor | None) -> tuple[Tensor, Tensor]:
        f, o, z, c, h = ctx.saved_tensors
        for_gates = c.new_empty(*c.shape[:2], 3 * c.size(2))
        for_f, for_o, for_z = for_gates.chunk(3, -1)
        zero = c.new_zeros(())
        for_h = zero if for_h is None else for_h
        torch.mul(for_h, torch.addcmul(h, h, o, value=-1), out=for_o)
        total = torch.addcmul(zero if for_c is None else for_c, for_h, o, value=2)  # for c
        totals, keeps = total.unbind(1), f.unbind(1)
        for t in range(len(totals) - 1, 0, -1):
            totals[t - 1].addcmul_(keeps[t], totals[t])
        torch.addcmul(total, total, f, value=-1, out=for_z)
        torch.mul(for_z, c - z, out=for_f)  # as c_t - z = σ(f) (c_{t-1} - z)
        return for_gates, totals[0] * keeps[0]
