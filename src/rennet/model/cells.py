"""The GRU and the LSTM, and the choice among the cells."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from rennet.model.layers import Product, State
from rennet.model.qrnn import QuasiRecurrent


class Recurrent(nn.Module):
    """One GRU or LSTM: its equations for a step, and PyTorch's kernel for a whole sequence."""

    def __init__(self, cell: str, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.is_lstm = cell == "lstm"
        self.rnn = (nn.LSTM if self.is_lstm else nn.GRU)(input_size, hidden_size, batch_first=True)

    def step(self, x: Tensor, state: Sequence[Tensor], product: Product = F.linear) -> State:
        w_input, w_hidden, b_input, b_hidden = self.rnn.parameters()
        from_input = product(x, w_input, b_input)
        from_hidden = product(state[0], w_hidden, b_hidden)
        if self.is_lstm:
            i, f, g, o = (from_input + from_hidden).chunk(4, -1)
            c = f.sigmoid() * state[1] + i.sigmoid() * g.tanh()
            return [o.sigmoid() * c.tanh(), c]
        x_reset, x_update, x_new = from_input.chunk(3, -1)
        h_reset, h_update, h_new = from_hidden.chunk(3, -1)
        reset, update = (x_reset + h_reset).sigmoid(), (x_update + h_update).sigmoid()
        new = (x_new + reset * h_new).tanh()
        return [torch.lerp(new, state[0], update)]  # (1 - update) new + update h

    def forward(
        self, x: Tensor, state: Sequence[Tensor], product: Product = F.linear
    ) -> tuple[Tensor, State]:
        """Go on from `state` through x [B, T, *]. Gives [B, T, H] and the state after T."""
        if x.size(1) == 1:
            after = self.step(x.squeeze(1), state, product)
            return after[0].unsqueeze(1), after
        first = tuple(part.unsqueeze(0).contiguous() for part in state)
        outputs, last = self.rnn(x, first if self.is_lstm else first[0])
        return outputs, [part[0] for part in last] if self.is_lstm else [last[0]]

    def read(
        self, x: Tensor, lengths: Tensor, *, backward: bool, need_c: bool
    ) -> tuple[Tensor, State]:
        """Read padded sentences from a zero state. Gives the state at each one's true end.

        Padding comes last, so it reaches no real output. Only c, which the kernel does not give
        for each position, needs the slower packed form.
        """
        if backward:
            outputs, last = self.read(reverse(x, lengths), lengths, backward=False, need_c=need_c)
            return reverse(outputs, lengths), last
        if self.is_lstm and need_c:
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


def recurrent(cell: str, input_size: int, hidden_size: int) -> Recurrent | QuasiRecurrent:
    if cell == "qrnn":
        return QuasiRecurrent(input_size, hidden_size)
    return Recurrent(cell, input_size, hidden_size)
