"""Back-pointers: a hypothesis is a node in a tree of pieces, and is read back when search ends."""

from typing import NamedTuple

import numpy as np

from rennet.engines.protocol import Floats, Indices
from rennet.tokens.ragged import Integers


class Hypothesis(NamedTuple):
    score: float
    pieces: list[int]  # with the end symbol
    log_probs: Floats  # [T]
    attention: Floats | None  # [heads, T, S]


def ranks(sentence: Indices) -> Indices:
    """Each row's place among the rows of its sentence, for sentences in rising order."""
    return np.arange(len(sentence)) - sentence.searchsorted(sentence)


class BackPointers:
    ROOT = 0  # the node before any piece, and its own parent

    def __init__(self, keep_attention: bool) -> None:
        root = np.zeros(1, np.int64)
        self._nodes = [(root, root, root.astype("f4"))]  # parent, piece and log-probability
        self._count = 1
        self._ended: list[tuple[Indices, Indices, Floats, Indices]] = []
        self._attention: list[Floats] | None = [] if keep_attention else None

    def grow(
        self,
        nodes: Indices,
        rows: Indices,
        pieces: Indices,
        log_probs: Floats,
        attention: Floats | None,
    ) -> Indices:
        """Add a child to each of these rows of `nodes` and `attention`. Gives the new nodes."""
        self._nodes.append((nodes[rows], pieces, log_probs))
        if self._attention is not None and attention is not None:
            self._attention.append(attention[rows])
        self._count += len(rows)
        return np.arange(self._count - len(rows), self._count)

    def end(self, sentences: Indices, nodes: Indices, scores: Floats, length: int) -> None:
        self._ended.append((sentences, nodes, scores, np.full(len(nodes), length)))

    def best(self, source_lengths: Integers, most: int | None) -> list[list[Hypothesis]]:
        """Each sentence's ended hypotheses, the best first."""
        if not self._ended:  # a ceiling can keep every hypothesis of a batch from ending
            return [[] for _ in source_lengths]
        sentence, node, score, length = map(np.concatenate, zip(*self._ended, strict=True))
        parent, piece, log_prob = map(np.concatenate, zip(*self._nodes, strict=True))
        order = np.lexsort((-score, sentence))
        if most:
            order = order[ranks(sentence[order]) < most]
        steps = [node[order]]
        for _ in range(length[order].max() - 1):
            steps.append(parent[steps[-1]])
        paths = np.stack(steps[::-1], 1)  # [N, T]; a short one starts with roots
        attention = np.concatenate(self._attention) if self._attention else None
        found: list[list[Hypothesis]] = [[] for _ in source_lengths]
        columns = (each[order].tolist() for each in (sentence, score, length))
        for path, its, value, size in zip(paths, *columns, strict=True):
            own, heads = path[-size:], None
            if attention is not None:
                heads = attention[own - 1, :, : source_lengths[its]].transpose(1, 0, 2)
            found[its].append(Hypothesis(value, piece[own].tolist(), log_prob[own], heads))
        return found
