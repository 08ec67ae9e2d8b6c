"""The encoder: from source pieces to the vectors h_j, and to the decoder's first state."""

import torch
from torch import Tensor, nn

from rennet.config import Architecture
from rennet.model.cells import QuasiRecurrent, Recurrent, recurrent
from rennet.model.layers import Dropout, Embedding, State, norm


class EncoderLayer(nn.Module):
    def __init__(self, config: Architecture, index: int) -> None:
        super().__init__()
        input_size = config.hidden_size if index else config.embedding_size
        count = 2 if config.is_bidirectional(index) else 1
        self.directions = nn.ModuleList(
            recurrent(config, input_size, config.hidden_size // count) for _ in range(count)
        )
        self.residual = config.is_residual(index)
        self.norm = norm(config, config.hidden_size)

    def forward(self, x: Tensor, lengths: Tensor) -> tuple[Tensor, list[State]]:
        """Outputs [B, S, H], and each direction's last state."""
        outputs, lasts = [], []
        for backward, rnn in enumerate(self.directions):
            assert isinstance(rnn, Recurrent | QuasiRecurrent)
            output, last = rnn.read(x, lengths, backward=bool(backward))
            outputs.append(output)
            lasts.append(last)
        h = torch.cat(outputs, -1)
        return self.norm(h + x if self.residual else h), lasts


class Encoder(nn.Module):
    def __init__(self, config: Architecture, pieces: int) -> None:
        super().__init__()
        self.config = config
        self.embedding = Embedding(pieces, config)
        self.drop_source, self.drop_layer = Dropout(config, "source"), Dropout(config, "layers")
        self.layers = nn.ModuleList(EncoderLayer(config, i) for i in range(config.encoder_layers))
        self.state_parts = config.decoder_layers * config.cell_parts
        if config.first_state == "learned":
            size, halved = config.hidden_size, config.bridges_backward_half
            self.bridge = nn.Linear(size // 2 if halved else size, self.state_parts * size)

    def forward(self, source: Tensor, lengths: Tensor) -> tuple[Tensor, State]:
        """From pieces [B, S] and their lengths [B], h [B, S, H] and the decoder's first state."""
        x, lasts = self.drop_source(self.embedding(source)), []
        for index, layer in enumerate(self.layers):
            x, last = layer(self.drop_layer(x) if index else x, lengths)
            lasts.append(last)
        return x, self._first_state(lasts)

    def _first_state(self, lasts: list[list[State]]) -> State:
        tops = [last[0] for last in lasts[-1]]  # the top layer's last h, for each direction
        summary = tops[-1] if self.config.bridges_backward_half else torch.cat(tops, -1)
        match self.config.first_state:
            case "copy":
                return [torch.cat(part, -1) for layer in lasts for part in zip(*layer, strict=True)]
            case "learned":
                return list(self.bridge(summary).tanh().chunk(self.state_parts, -1))
            case "zero":
                return [summary.new_zeros(len(summary), self.config.hidden_size)] * self.state_parts
