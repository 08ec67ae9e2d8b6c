"""The decoder, in its three wirings: attention before, after or between the recurrent layers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rennet.config import Architecture
from rennet.model.attention import AttentionMemory, attention_for
from rennet.model.cells import recurrent
from rennet.model.layers import Dropout, Embedding, State, join, norm
from rennet.model.linear import Linear


class Decoded(NamedTuple):
    features: Tensor  # [B, T, *]: what the output layer reads
    weights: Tensor | None  # [B, A, T, S]
    state: State  # after the last position; with input feeding, the fed vector comes last


class DecoderLayer(nn.Module):
    """A recurrent layer that may read a second vector beside its input."""

    def __init__(self, config: Architecture, index: int, beside: int) -> None:
        super().__init__()
        input_size = config.hidden_size if index else config.embedding_size
        self.recurrent = recurrent(config, input_size + beside, config.hidden_size)
        self.parts = slice(index * config.cell_parts, (index + 1) * config.cell_parts)
        self.drop = Dropout(config, "layers") if index else nn.Identity()
        self.residual = config.is_residual(index)
        self.norm = norm(config, config.hidden_size)

    def forward(self, x: Tensor, beside: Tensor | None, state: State) -> Tensor:
        """Gives [B, T, H], and puts the layer's new state in its place in the list."""
        s, state[self.parts] = self.recurrent(self.drop(join(x, beside)), state[self.parts])
        output: Tensor = self.norm(s + x if self.residual else s)
        return output


class Decoder(nn.Module):
    def __init__(self, config: Architecture, pieces: int) -> None:
        super().__init__()
        self.config = config
        hidden = config.hidden_size
        context = 0 if config.attention == "none" else hidden
        bottom = context if config.wiring == "before" or config.input_feeding else 0
        upper = context if config.wiring == "between" else 0
        self.embedding = Embedding(pieces, config)
        self.drop_target, self.drop_output = Dropout(config, "target"), Dropout(config, "output")
        self.layers = nn.ModuleList(
            DecoderLayer(config, i, upper if i else bottom) for i in range(config.decoder_layers)
        )
        self.attention = attention_for(config)
        if config.deep_output:
            size = config.embedding_size
            self.readout = Linear(hidden + context + size, 2 * size)
        elif config.wiring != "before":
            self.readout = Linear(hidden + context, config.output_size, config.wiring != "after")
        self.norm = norm(config, config.output_size)
        self.output = nn.Linear(config.output_size, pieces)
        if config.tied:
            del self.output.weight

    @property
    def output_weight(self) -> Tensor:
        return self.embedding.weight if self.config.tied else self.output.weight

    @property
    def is_stepwise(self) -> bool:
        """Whether the recurrence passes through attention, so that no kernel can run it whole."""
        through = self.config.wiring == "before" or self.config.input_feeding
        return through and self.attention is not None

    def start(
        self, encoded: Tensor, lengths: Tensor, first: State
    ) -> tuple[AttentionMemory | None, State]:
        memory = self.attention.remember(encoded, lengths) if self.attention else None
        fed = [torch.zeros_like(first[0])] if self.config.input_feeding else []
        return memory, [*first, *fed]

    def embed(self, previous: Tensor) -> Tensor:
        embedded: Tensor = self.drop_target(self.embedding(previous))
        return embedded

    def logits(self, features: Tensor) -> Tensor:
        return F.linear(features, self.output_weight, self.output.bias)

    def forward(
        self,
        embedded: Tensor,  # [B, T, E]: E y_{t-1}. T is 1 where the decoder is stepwise
        state: State,
        memory: AttentionMemory | None,
        position: int = 0,
    ) -> Decoded:
        config, state = self.config, list(state)
        bottom, *uppers = self.layers
        context = weights = None

        def attend(query: Tensor) -> tuple[Tensor, Tensor] | tuple[None, None]:
            if self.attention is None or memory is None:
                return None, None
            return self.attention.attend(query, memory, position)

        if config.wiring == "before":  # the query is s_{t-1}
            top_h = state[(config.decoder_layers - 1) * config.cell_parts]
            context, weights = attend(top_h.unsqueeze(1))
        fed = state[-1].unsqueeze(1) if config.input_feeding else None
        s = bottom(embedded, context if fed is None else fed, state)
        if config.wiring == "between":  # the query is the bottom layer's output
            context, weights = attend(s)
        for layer in uppers:
            s = layer(s, context if config.wiring == "between" else None, state)
        if config.wiring == "after":  # the query is s_t
            context, weights = attend(s)
        features = self._read_out(s, context, embedded)
        if config.input_feeding:
            state[-1] = features.squeeze(1)
        return Decoded(self.norm(features), weights, state)

    def _read_out(self, s: Tensor, context: Tensor | None, embedded: Tensor) -> Tensor:
        def project(*parts: Tensor | None) -> Tensor:
            return self.readout(self.drop_output(join(*parts)))

        if self.config.deep_output:  # maxout
            return torch.maximum(*project(s, context, embedded).chunk(2, -1))
        if self.config.wiring == "after":
            return project(context, s).tanh()
        if self.config.wiring == "between":
            return project(s, context)
        dropped: Tensor = self.drop_output(s)
        return dropped

    def unroll(self, embedded: Tensor, state: State, memory: AttentionMemory | None) -> Decoded:
        """The same as `forward`, one step at a time."""
        steps: list[Decoded] = []
        for position, step in enumerate(torch.split(embedded, 1, 1)):
            steps.append(self(step, state, memory, position))
            state = steps[-1].state
        rows = [step.weights for step in steps if step.weights is not None]
        features = torch.cat([step.features for step in steps], 1)
        return Decoded(features, torch.cat(rows, 2) if rows else None, state)
