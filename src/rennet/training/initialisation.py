"""A run's first weights: random, from another model, and primed with what counting shows.

Priming saves a short run its first steps. Pieces with like neighbours start with like embeddings, a
source piece starts near the target pieces that it is linked to, and the output bias starts at the
pieces' frequencies. The way from a source word to the output layer starts open.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from rennet.config import Architecture
from rennet.folder import Weights
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.ragged import Integers, Ragged
from rennet.tokens.tokenizer import EncodedPairs, Tokenizer
from rennet.tokens.word_links import UNLINKED
from rennet.training.optimizer import small_scales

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
            # New words have rows beyond the old ones.
            weights[name][tuple(map(slice, array.shape))] = array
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
    small = {name: weights[name] * scale for name, scale in small_scales(config).items()}
    return _with_open_path(weights | embeddings | bias | small, config)


def _with_open_path(weights: Weights, config: Architecture) -> Weights:
    """Let the word that attention reads reach the output layer unchanged, beside the random part.

    Then looking at the right word pays from the first step. Through random layers it does not, and
    a model settles for a summary of the sentence.
    """
    weights = {name: array.copy() for name, array in weights.items()}
    # With a deep output, opened cells make attention rest beside the right word more often.
    if config.residual == "none" and config.cell != "qrnn" and not config.deep_output:
        _open_cells(weights, config)
    if config.attention != "none" and "decoder.readout.weight" in weights:
        size = config.hidden_size
        context = 0 if config.wiring == "after" else size  # its place in the readout's input
        _add_identity(weights["decoder.readout.weight"][: config.output_size, context:][:, :size])
    if config.heads > 1:
        _add_identity(weights["decoder.attention.value.weight"])
    if not config.tied:  # the output layer starts as a tied one would
        rows = weights["decoder.embedding.weight"] / config.embedding_size**0.5
        widening = np.eye(config.embedding_size, config.output_size, dtype=np.float32)
        weights["decoder.output.weight"] = rows @ widening
    return weights


def _open_cells(weights: Weights, config: Architecture) -> None:
    """A GRU or LSTM starts by passing its input on, and forgetting more than half of its state."""
    cells = [
        f"encoder.layers.{layer}.directions.{backward}"
        for layer in range(config.encoder_layers)
        for backward in range(1 + config.is_bidirectional(layer))
    ]
    if config.wiring == "before":  # the context's only way out
        first = int(config.attention == "none")
        cells += [f"decoder.layers.{n}.recurrent" for n in range(first, config.decoder_layers)]
    for cell in cells:
        matrix, bias = (weights[f"{cell}.rnn.{name}_ih_l0"] for name in ("weight", "bias"))
        size = weights[f"{cell}.rnn.weight_hh_l0"].shape[1]
        # In both cells the second block of rows is the gate that keeps, and the third what is new.
        bias[size : 2 * size] -= 1
        new = matrix[2 * size : 3 * size]
        _add_identity(new if cell.endswith(".0") else new[:, -size:])


def _add_identity(matrix: NDArray[np.float32]) -> None:
    matrix += np.eye(*matrix.shape, dtype=np.float32)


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
