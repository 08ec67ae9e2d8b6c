"""The recurrent cells: GRU, LSTM and QRNN. A decoder calls one, and an encoder lets it `read`."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from rennet.config import Architecture
from rennet.model.layers import State
from rennet.model.linear import Linear, linear


class Recurrent(nn.Module):
    """One GRU or LSTM: its equations for a step, and PyTorch's kernel for a whole sequence."""

    def __init__(self, config: Architecture, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.is_lstm = config.cell == "lstm"
        self.passes_on_c = self.is_lstm and config.first_state == "copy"
        self.rnn = (nn.LSTM if self.is_lstm else nn.GRU)(input_size, hidden_size, batch_first=True)

    def step(self, x: Tensor, state: Sequence[Tensor]) -> State:
        w_input, w_hidden, b_input, b_hidden = self.rnn.parameters()
        from_input = linear(x, w_input, b_input)
        from_hidden = linear(state[0], w_hidden, b_hidden)
        if self.is_lstm:
            i, f, g, o = (from_input + from_hidden).chunk(4, -1)
            c = f.sigmoid() * state[1] + i.sigmoid() * g.tanh()
            return [o.sigmoid() * c.tanh(), c]
        x_reset, x_update, x_new = from_input.chunk(3, -1)
        h_reset, h_update, h_new = from_hidden.chunk(3, -1)
        reset, update = (x_reset + h_reset).sigmoid(), (x_update + h_update).sigmoid()
        new = (x_new + reset * h_new).tanh()
        return [torch.lerp(new, state[0], update)]  # (1 - update) new + update h

    def forward(self, x: Tensor, state: Sequence[Tensor]) -> tuple[Tensor, State]:
        """Go on from `state` through x [B, T, *]. Gives [B, T, H] and the state after T."""
        if x.size(1) == 1:
            after = self.step(x.squeeze(1), state)
            return after[0].unsqueeze(1), after
        first = tuple(part.unsqueeze(0).contiguous() for part in state)
        outputs, last = self.rnn(x, first if self.is_lstm else first[0])
        return outputs, [part[0] for part in last] if self.is_lstm else [last[0]]

    def read(self, x: Tensor, lengths: Tensor, *, backward: bool) -> tuple[Tensor, State]:
        """Read padded sentences from a zero state. Gives the state at each one's true end.

        Padding comes last, so it reaches no real output. Only c, which the kernel does not give
        for each position, needs the slower packed form.
        """
        if backward:
            outputs, last = self.read(reverse(x, lengths), lengths, backward=False)
            return reverse(outputs, lengths), last
        if self.passes_on_c:
            packed = pack_padded_sequence(x, lengths.cpu(), batch_first=True, enforce_sorted=False)
            packed, (h, c) = self.rnn(packed)
            return pad_packed_sequence(packed, True, total_length=x.size(1))[0], [h[0], c[0]]
        outputs, _ = self.rnn(x)
        return outputs, [outputs[torch.arange(len(x), device=x.device), lengths - 1]]


def reverse(x: Tensor, lengths: Tensor) -> Tensor:
    """Each sentence of x [B, S, *] backwards within its own length, so padding still comes last."""
    sentences, width, _ = x.shape
    order = (lengths.unsqueeze(1) - 1 - torch.arange(width, device=x.device)) % width
    order += width * torch.arange(sentences, device=x.device).unsqueeze(1)
    return x.flatten(0, 1).index_select(0, order.flatten()).view_as(x)


class QuasiRecurrent(nn.Module):
    """The layer of Bradbury et al. 2017, with filters one position wide.

        [f; o; z] = W x + b        c_t = σ(f) c_{t-1} + (1 - σ(f)) z        h_t = 2 σ(o) c_t

    The gates read the input alone, so one product serves all positions, and only the sum for c is
    left to go step by step. The state is c.
    """

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.gates = Linear(input_size, 3 * hidden_size)

    def forward(self, x: Tensor, state: Sequence[Tensor]) -> tuple[Tensor, State]:
        """Go on from `state` through x [B, T, *]. Gives [B, T, H] and the state after T."""
        gates = self.gates(x)
        if x.size(1) == 1:
            f, o, z = gates.chunk(3, -1)
            c = torch.lerp(z, state[0].unsqueeze(1), f.sigmoid())
            h = 2 * o.sigmoid() * c
        else:
            h, c = _pool(gates, state[0], None, False)
        return h, [c[:, -1]]

    def read(self, x: Tensor, lengths: Tensor, *, backward: bool) -> tuple[Tensor, State]:
        """Read padded sentences from a zero state, which padding leaves as it is."""
        zero = x.new_zeros(len(x), self.gates.out_features // 3)
        padding = torch.arange(x.size(1), device=x.device) >= lengths.unsqueeze(1)
        h, c = _pool(self.gates(x), zero, padding, backward)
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
            f.masked_fill_(padding.unsqueeze(2), 1)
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
        for t in range(len(totals) - 1, 0, -1):  # the gradient of each c_t, through all later steps
            totals[t - 1].addcmul_(keeps[t], totals[t])
        for_first = totals[0] * keeps[0]
        for_z.addcmul_(for_z, f, value=-1)
        torch.sub(c, z, out=for_f).mul_(for_z)  # as c_t - z = σ(f) (c_{t-1} - z)
        return for_gates, for_first, None, None


_pool: Callable[[Tensor, Tensor, Tensor | None, bool], tuple[Tensor, Tensor]] = _Pooling.apply


def recurrent(
    config: Architecture, input_size: int, hidden_size: int
) -> Recurrent | QuasiRecurrent:
    if config.cell == "qrnn":
        return QuasiRecurrent(input_size, hidden_size)
    return Recurrent(config, input_size, hidden_size)
