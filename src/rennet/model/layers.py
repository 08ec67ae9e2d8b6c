"""The parts that the encoder and the decoder share."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from rennet.config import Architecture, Place

# (input, weight, bias) -> output. Step-by-step training passes one with a cheaper gradient.
Product = Callable[[Tensor, Tensor, Tensor | None], Tensor]
State = list[Tensor]  # vectors of [B, H]: h, then c for an LSTM, layer after layer


class Embedding(nn.Module):
    """Rows of unit variance. Where they double as output weights, they are stored smaller."""

    def __init__(self, pieces: int, config: Architecture) -> None:
        super().__init__()
        self.scale = config.embedding_size**0.5 if config.tied else 1.0
        self.weight = nn.Parameter(torch.randn(pieces, config.embedding_size) / self.scale)

    def forward(self, tokens: Tensor) -> Tensor:
        return F.embedding(tokens, self.weight) * self.scale


class Dropout(nn.Module):
    """Dropout on [B, T, *], at one of the places that the settings may name."""

    def __init__(self, config: Architecture, place: Place) -> None:
        super().__init__()
        self.rate = config.dropout if place in config.dropout_on else 0.0
        self.one_mask = config.dropout_mask == "sentence"

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.rate):
            return x
        shape = (x.size(0), 1, x.size(2)) if self.one_mask else x.shape
        return x * _kept(shape, self.rate, x.device).div_(1 - self.rate)


def _kept(shape: Sequence[int], rate: float, device: torch.device) -> Tensor:
    """Ones, and zeros at this rate. A processor draws slowly, so each draw is cut into four."""
    if device.type != "cpu":
        return torch.rand(shape, device=device).ge_(rate)
    count = math.prod(shape)
    draws = torch.randint(-(2**63), 2**63 - 1, (math.ceil(count / 4),)).view(torch.int16)
    return draws[:count].view(shape).float().ge_((rate - 0.5) * 2**16)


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

    def read(self, x: Tensor, lengths: Tensor, need_c: bool) -> tuple[Tensor, State]:
        """Read padded sentences from a zero state. Gives the state at each one's true end.

        Padding comes last, so it reaches no real output. Only c, which the kernel does not give
        for each position, needs the slower packed form.
        """
        if self.is_lstm and need_c:
            packed = pack_padded_sequence(x, lengths.cpu(), batch_first=True, enforce_sorted=False)
            packed, (h, c) = self.rnn(packed)
            return pad_packed_sequence(packed, True, total_length=x.size(1))[0], [h[0], c[0]]
        outputs, _ = self.rnn(x)
        return outputs, [outputs[torch.arange(len(x), device=x.device), lengths - 1]]


def norm(config: Architecture, size: int) -> nn.Module:
    return nn.LayerNorm(size) if config.layer_norm else nn.Identity()


def join(*parts: Tensor | None) -> Tensor:
    """[a; b], leaving out the context of a model that has none."""
    present = [part for part in parts if part is not None]
    return torch.cat(present, -1) if len(present) > 1 else present[0]
