"""The quasi-recurrent layer of Bradbury et al. 2017, with filters one position wide.

    [f; o; z] = W x + b        c_t = σ(f) c_{t-1} + (1 - σ(f)) z        h_t = 2 σ(o) c_t

The gates read the input alone, so one product serves all positions, and only the sum for c is
left to go step by step. The state is c.
"""

from collections.abc import Callable, Sequence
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
            h, c = _pool(gates, state[0], None, False)
        return h, [c[:, -1]]

    def read(
        self, x: Tensor, lengths: Tensor, *, backward: bool, product: Product = F.linear
    ) -> tuple[Tensor, State]:
        """Read padded sentences from a zero state, which padding leaves as it is."""
        zero = x.new_zeros(len(x), self.gates.out_features // 3)
        padding = torch.arange(x.size(1), device=x.device) >= lengths.unsqueeze(1)
        h, c = _pool(product(x, self.gates.weight, self.gates.bias), zero, padding, backward)
        return h, [c[:, 0 if backward else -1]]


class _Pooling(torch.autograd.Function):
    """From the gates [B, T, 3H], the first c [B, H] and any padding [B, T], to h and c."""

    @staticmethod
    def forward(
        ctx: Any, gates: Tensor, first: Tensor, padding: Tensor | None, backward: bool
    ) -> tuple[Tensor, Tensor]:
        size = first.size(1)
        (f, o), z = gates[..., : 2 * size].sigmoid().chunk(2, -1), gates[..., 2 * size :]
        if padding is not None:
            f[padding.nonzero(as_tuple=True)] = 1
        c, last, ctx.order = z.new_empty(z.shape), first, -1 if backward else 1
        for c_t, f_t, z_t in zip(*(x.unbind(1)[:: ctx.order] for x in (c, f, z)), strict=True):
            last = torch.lerp(z_t, last, f_t, out=c_t)
        h = torch.addcmul(c.new_zeros(()), o, c, value=2)
        ctx.save_for_backward(f, o, z, c, h)
        ctx.set_materialize_grads(False)
        return h, c

    @staticmethod
    def backward(ctx: Any, for_h: Tensor | None, for_c: Tensor | None) -> tuple[Tensor | None, ...]:
        f, o, z, c, h = ctx.saved_tensors
        for_gates, zero = c.new_empty(*c.shape[:2], 3 * c.size(2)), c.new_zeros(())
        for_f, for_o, for_z = for_gates.chunk(3, -1)
        for_h, for_c = (zero if each is None else each for each in (for_h, for_c))
        torch.addcmul(h, h, o, value=-1, out=for_o).mul_(for_h)
        torch.addcmul(for_c, for_h, o, value=2, out=for_z)
        totals, keeps = (x.unbind(1)[:: ctx.order] for x in (for_z, f))
        for t in range(len(totals) - 1, 0, -1):  # all that each c_t is worth
            totals[t - 1].addcmul_(keeps[t], totals[t])
        for_first = totals[0] * keeps[0]
        for_z.addcmul_(for_z, f, value=-1)
        torch.sub(c, z, out=for_f).mul_(for_z)  # as c_t - z = σ(f) (c_{t-1} - z)
        return for_gates, for_first, None, None


_pool: Callable[[Tensor, Tensor, Tensor | None, bool], tuple[Tensor, Tensor]] = _Pooling.apply
