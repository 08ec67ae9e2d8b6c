"""A run's first weights: random, from another model, and primed with what counting shows.

Priming saves a short run its first steps. Pieces with like neighbours start with like embeddings, a
source piece starts near the target pieces that it is linked to, and the output bias starts at the
pieces' frequencies.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from rennet.config import Architecture
from rennet.folder import Weights
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.ragged import Integers, Ragged
from rennet.tokens.tokenizer import EncodedPairs, Tokenizer
from rennet.tokens.word_links import UNLINKED

_MOST_TOKENS = 2_000_000  # that are counted, of each side
_MOST_PIECES = 8000  # rarer ones stay random
_NEIGHBOURS = 512  # the commonest pieces; the last stands for all others
_OFFSETS = {-2: 0.6, -1: 1.0, 1: 1.0, 2: 0.6}  # of a neighbour, and its weight
_SMOOTHING = 3  # added to a piece's count, so that few sightings say little
_LIKENESS, _LINKING = 1.0, 1.5  # how far neighbours and links turn an embedding of length 1


def first_weights(
    config: Architecture, tokenizer: Tokenizer, init: list[Weights] | None, seed: int
) -> list[Weights]:
    """For each member."""
    torch.manual_seed(seed)
    sizes = len(tokenizer.source), len(tokenizer.target)
    members = [Seq2Seq(config, *sizes).arrays() for _ in range(config.members)]
    for weights, known in zip(members, init or (), strict=False):
        for name, array in known.items():
            weights[name][: len(array)] = array  # new words have rows beyond the old ones
    return members


def primed(weights: Weights, config: Architecture, data: EncodedPairs, seed: int) -> Weights:
    torch.manual_seed(seed)
    names = "encoder.embedding.weight", "decoder.embedding.weight"
    source, target = (torch.tensor(weights[name]) for name in names)
    source = _leaning(source, _LIKENESS * _by_neighbours(data.source, *source.shape))
    target = _leaning(target, _LIKENESS * _by_neighbours(data.target, *target.shape))
    source = _leaning(source, _LINKING * _by_links(data, target, len(source)))
    log_counts = np.log1p(data.target.counts(len(target)), dtype=np.float32)
    embeddings = dict(zip(names, (source.numpy(), target.numpy()), strict=True))
    bias = {"decoder.output.bias": log_counts - log_counts.mean()}
    return weights | embeddings | bias | _open_path(weights, config)


def _open_path(weights: Weights, config: Architecture) -> Weights:
    """Let what attention reads reach the output layer unchanged, beside the random part."""
    if config.heads == 1 or config.wiring != "between":
        return {}
    names = "decoder.attention.value.weight", "decoder.readout.weight"
    shapes = {name: weights[name].shape for name in names}  # the context is the last input
    return {n: weights[n] + np.eye(r, c, c - r, np.float32) for n, (r, c) in shapes.items()}


def _leaning(embeddings: Tensor, towards: Tensor) -> Tensor:
    """Each row turned towards its row of `towards`, at the length that it had."""
    lengths: Tensor = embeddings.norm(dim=1, keepdim=True)
    return F.normalize(embeddings / lengths + towards) * lengths


def _by_neighbours(side: Ragged, pieces: int, size: int) -> Tensor:
    """Unit rows [V, size]: the principal components of the root shares of a piece's neighbours."""
    tokens = _tensor(side.values[:_MOST_TOKENS])
    commonest = torch.bincount(tokens, minlength=pieces).argsort(descending=True, stable=True)
    ranks, rows = commonest.argsort()[tokens], min(pieces, _MOST_PIECES)
    profiles = []
    for offset, weight in _OFFSETS.items():
        cells = ranks * _NEIGHBOURS + ranks.roll(offset).clamp(max=_NEIGHBOURS - 1)
        counts = torch.bincount(cells[ranks < rows], minlength=rows * _NEIGHBOURS).view(rows, -1)
        profiles.append(weight * (counts / (counts.sum(1, keepdim=True) + _SMOOTHING)).sqrt())
    u, s, _ = torch.pca_lowrank(torch.cat(profiles, 1), min(size // 2, rows, _NEIGHBOURS))
    spread = torch.linalg.qr(torch.randn(size, len(s)))[0].T  # over all dimensions alike
    vectors = F.normalize(u * s.sqrt()) @ spread
    return torch.zeros(pieces, size).index_copy_(0, commonest[:rows], vectors)


def _by_links(data: EncodedPairs, target: Tensor, pieces: int) -> Tensor:
    """Unit rows [V, size]: the mean embedding of what each source piece is linked to."""
    assert data.links
    (linked,) = np.nonzero(data.links.values[:_MOST_TOKENS] != UNLINKED)
    pairs = np.searchsorted(data.target.starts, linked, "right") - 1
    read = data.source.values[data.source.starts[pairs] + data.links.values[linked]]
    cells = _tensor(read) * len(target) + _tensor(data.target.values[linked])
    cells, counts = torch.unique(cells, return_counts=True)
    vectors = target[cells % len(target)] * counts[:, None]
    return F.normalize(
        torch.zeros(pieces, target.size(1)).index_add_(0, cells // len(target), vectors)
    )


def _tensor(values: Integers) -> Tensor:
    return torch.from_numpy(values.astype(np.int64))
