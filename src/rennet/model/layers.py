"""The parts that the encoder and the decoder share."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rennet.config import Architecture, DropoutPlace

State = list[Tensor]  # vectors of [B, H]: h, then c for an LSTM, layer after layer

_LONG_MASK = 1 << 21
_generator: ContextVar[torch.Generator | None] = ContextVar("generator", default=None)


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

    def __init__(self, config: Architecture, place: DropoutPlace) -> None:
        super().__init__()
        self.rate = config.dropout if place in config.dropout_on else 0.0
        self.one_mask = config.dropout_mask == "sentence"

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.rate):
            return x
        shape = (x.size(0), 1, x.size(2)) if self.one_mask else x.shape
        return x * dropout_mask(shape, self.rate, x.device)


@contextmanager
def masks_from(generator: torch.Generator) -> Iterator[None]:
    """Dropout on this thread draws from here, so that models can train side by side."""
    token = _generator.set(generator)
    try:
        yield
    finally:
        _generator.reset(token)


def dropout_mask(shape: Sequence[int], rate: float, device: torch.device) -> Tensor:
    """A processor draws slowly, so there a mask is a random stretch of one that was drawn once."""
    count = math.prod(shape)
    if device.type != "cpu" or count > _LONG_MASK // 2:
        return torch.rand(shape, device=device, generator=_generator.get()).ge_(rate).div_(1 - rate)
    start = int(torch.randint(_LONG_MASK - count, (), generator=_generator.get()))
    return _long_mask(rate)[start : start + count].view(shape)


@lru_cache(maxsize=1)
def _long_mask(rate: float) -> Tensor:
    draws = torch.rand(_LONG_MASK, generator=torch.Generator().manual_seed(0))
    return draws.ge_(rate).div_(1 - rate)


def norm(config: Architecture, size: int) -> nn.Module:
    return nn.LayerNorm(size) if config.layer_norm else nn.Identity()


def join(*parts: Tensor | None) -> Tensor:
    """[a; b], leaving out the context of a model that has none."""
    present = [part for part in parts if part is not None]
    return torch.cat(present, -1) if len(present) > 1 else present[0]
