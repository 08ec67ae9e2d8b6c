"""The scores. Each gives e_tj; then a_t = softmax(e_t) and c_t = sum_j a_tj h_j."""

import inspect
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rennet import plugins
from rennet.config import Architecture
from rennet.errors import Error
from rennet.model.layers import dropout_mask
from rennet.model.linear import Linear


class AttentionMemory(NamedTuple):
    """The source as attention sees it, computed once for a sentence."""

    keys: Tensor  # [B, A, S, H / A]
    values: Tensor  # [B, A, S, H / A]
    padding: Tensor  # [B, 1, 1, S]: 0 at a real position, else minus infinity


class Attention(nn.Module):
    """The masking, the softmax and the mixing. A subclass supplies `score`.

    Call it with queries [B, T, H], encoder outputs [B, S, H] and, if padded, their lengths [B].
    It returns the context [B, T, H] and the weights [B, A, T, S], as they are before dropout.
    If a subclass's `__init__` takes an argument, training gives it H.
    """

    def __init__(self, *, dropout: float = 0.0) -> None:
        super().__init__()
        self.weight_dropout = dropout

    def score(self, query: Tensor, keys: Tensor) -> Tensor:
        """How well each query [B, T, H] matches each key [B, S, H]: e [B, T, S]."""
        raise Error(f"{type(self).__name__} needs a method score(self, query, keys).")

    def forward(
        self, query: Tensor, encoded: Tensor, lengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        return self.attend(query, self.remember(encoded, lengths))

    def remember(self, encoded: Tensor, lengths: Tensor | None = None) -> AttentionMemory:
        return AttentionMemory(*self.keys_and_values(encoded), padding_of(encoded, lengths))

    def attend(
        self, query: Tensor, memory: AttentionMemory, position: int = 0
    ) -> tuple[Tensor, Tensor]:
        weights = (self.score_heads(query, memory.keys, position) + memory.padding).softmax(-1)
        rate = self.weight_dropout * self.training
        kept = dropout_mask(weights.shape, rate, weights.device) if rate else None
        context = (weights if kept is None else weights * kept) @ memory.values
        return context.transpose(1, 2).flatten(2), weights

    def keys_and_values(self, encoded: Tensor) -> tuple[Tensor, Tensor]:
        return encoded.unsqueeze(1), encoded.unsqueeze(1)

    def score_heads(self, query: Tensor, keys: Tensor, position: int) -> Tensor:
        """e [B, A, T, S], for the queries from target position `position` on."""
        return self.score(query, keys.squeeze(1)).unsqueeze(1)


class DotAttention(Attention):
    """e = q . h (Luong et al. 2015)."""

    def score(self, query: Tensor, keys: Tensor) -> Tensor:
        return query @ keys.mT


class GeneralAttention(Attention):
    """e = (W q + b) . h (Luong et al. 2015)."""

    def __init__(self, size: int, *, dropout: float = 0.0) -> None:
        super().__init__(dropout=dropout)
        self.query = Linear(size, size)

    def score(self, query: Tensor, keys: Tensor) -> Tensor:
        return self.query(query) @ keys.mT


class AdditiveAttention(Attention):
    """e = v . tanh(W_q q + W_k h + b) (Bahdanau et al. 2015)."""

    def __init__(self, size: int, *, dropout: float = 0.0) -> None:
        super().__init__(dropout=dropout)
        self.query = Linear(size, size, bias=False)
        self.key = Linear(size, size)
        self.v = nn.Parameter(torch.empty(size).uniform_(-(size**-0.5), size**-0.5))

    def keys_and_values(self, encoded: Tensor) -> tuple[Tensor, Tensor]:
        """W_k h + b is the same at every step, so it is worked out once."""
        return self.key(encoded).unsqueeze(1), encoded.unsqueeze(1)

    def score(self, query: Tensor, keys: Tensor) -> Tensor:
        pairs = self.query(query).unsqueeze(2) + keys.unsqueeze(1)  # [B, T, S, H]
        return pairs.tanh_() @ self.v


class MultiHeadAttention(Attention):
    """e = W_q (q + p_t) . W_k (h + p_j) / sqrt(H / A) for each head; p are sinusoidal positions."""

    def __init__(self, size: int, heads: int, *, dropout: float = 0.0) -> None:
        super().__init__(dropout=dropout)
        self.heads = heads
        self.query = Linear(size, size)
        self.key = Linear(size, size, bias=False)
        self.value = Linear(size, size)

    def keys_and_values(self, encoded: Tensor) -> tuple[Tensor, Tensor]:
        keys = self.key(with_positions(encoded))
        return self._split(keys), self._split(self.value(encoded))

    def score_heads(self, query: Tensor, keys: Tensor, position: int) -> Tensor:
        projected = self.query(with_positions(query, position))
        scale: float = keys.size(-1) ** -0.5
        return self._split(projected) @ keys.mT * scale

    def _split(self, x: Tensor) -> Tensor:
        return x.reshape(x.size(0), x.size(1), self.heads, -1).transpose(1, 2).contiguous()


class AlignmentHead(nn.Module):
    """One more head, taught word links. It feeds nothing, so translation never runs it.

    Its query is the target word, the state that wrote it, and the state that has taken it as input
    (Chen et al. 2020).
    """

    SIZE = 64

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.query = nn.Linear(config.embedding_size + 2 * config.output_size, self.SIZE)
        self.key = nn.Linear(config.hidden_size, self.SIZE, bias=False)

    def forward(
        self, embedded: Tensor, features: Tensor, encoded: Tensor, lengths: Tensor
    ) -> Tensor:
        """Scores [B, T - 1, S]: row t is for target piece t, which is the input at t + 1."""
        queries = self.query(torch.cat([embedded[:, 1:], features[:, 1:], features[:, :-1]], -1))
        scores: Tensor = queries @ self.key(with_positions(encoded)).mT * self.SIZE**-0.5
        return scores + padding_of(encoded, lengths)[:, 0]


def attention_for(config: Architecture) -> Attention | None:
    size, dropout = config.hidden_size, config.dropout * ("attention" in config.dropout_on)
    match config.attention:
        case "dot" if config.heads > 1:
            return MultiHeadAttention(size, config.heads, dropout=dropout)
        case "dot":
            return DotAttention(dropout=dropout)
        case "general":
            return GeneralAttention(size, dropout=dropout)
        case "additive":
            return AdditiveAttention(size, dropout=dropout)
        case "none":
            return None
    attention = _users_own(plugins.find(config.attention), size)
    attention.weight_dropout = dropout
    return attention


def _users_own(kind: type, size: int) -> Attention:
    if not issubclass(kind, Attention):
        raise Error(f"{kind.__name__} must be a subclass of rennet.model.Attention.")
    parameters = inspect.signature(kind).parameters.values()
    takes_size = any(each.kind <= each.VAR_POSITIONAL for each in parameters)
    with plugins.users_code(f"making {kind.__name__}({size if takes_size else ''})", file_of(kind)):
        attention = kind(*[size] * takes_size)
    if not hasattr(attention, "weight_dropout"):
        raise Error(f"{kind.__name__}.__init__ must start with super().__init__().")
    return attention


def file_of(kind: type) -> str:
    """Where a class's score is written. Unlike `inspect`, this also knows a notebook's cells."""
    code = getattr(getattr(kind, "score", None), "__code__", None)
    return code.co_filename if code else ""


def padding_of(encoded: Tensor, lengths: Tensor | None) -> Tensor:
    padding = encoded.new_zeros(encoded.shape[:2])
    if lengths is not None:
        beyond = torch.arange(encoded.size(1), device=encoded.device) >= lengths.unsqueeze(1)
        padding.masked_fill_(beyond, -torch.inf)
    return padding[:, None, None]


def with_positions(x: Tensor, first: int = 0) -> Tensor:
    """x [B, T, H] plus the sines and cosines of positions `first` to `first + T`."""
    half = x.size(2) // 2
    frequencies = 10_000 ** (-torch.arange(half, device=x.device, dtype=x.dtype) / half)
    angles = torch.arange(first, first + x.size(1), device=x.device).unsqueeze(1) * frequencies
    return x + torch.cat([angles.sin(), angles.cos()], -1)
