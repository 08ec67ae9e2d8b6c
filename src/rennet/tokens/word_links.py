"""Word links from counting alone: for made-up examples, the lexicon and the alignment head.

IBM Model 2 with the diagonal prior of Dyer et al. 2013, and then a hidden Markov model (Vogel et
al. 1996), in which neighbours have links near each other. Both directions share one table of counts
and are trained to agree (Liang et al. 2006). Axes: B pairs, T target and S source positions.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rennet.tokens.ragged import Floats, Integers, Ragged

UNLINKED = -1
_TABLE = 5000  # rows and columns at most; rarer words share those of the upper half
_MAX_CELLS = 20_000_000  # a larger corpus gets links for a sample
_BLOCK_CELLS = 100_000
_DIAGONAL_ROUNDS, _MARKOV_ROUNDS = 3, 2
_TENSION = 4.0
_NULL = 0.0005  # the score of aligning to nothing
_MARKOV_NULL = 0.0002
_LONGEST_JUMP = 7  # longer ones are all as likely
_FLATTENING = 0.6  # agreed links are mostly short jumps, and would make long ones too rare
_USUAL_JUMPS = (4, 2, 2, 3, 3, 4, 7, 9, 30, 12, 7, 4, 3, 2, 5)  # from 7 back to 7 on
_SURE = 0.8  # of one direction alone


class _Block(NamedTuple):
    """Pairs whose targets have one length."""

    rows: Integers
    cells: Integers  # [B, T, S], in the table
    forward: Floats  # the chance that a target token comes from a source token
    backward: Floats  # and the reverse


def find_links(source: Ragged, target: Ragged, *, threshold: float = 0.2) -> Ragged:
    """For each target token, the position of its source token, or UNLINKED.

    Common tokens should have low numbers.
    """
    links = np.full(len(target.values), UNLINKED, np.int16)
    for rows, _, forward, backward in _Model(source, target).trained():
        best, sure = forward.argmax(2), (forward * backward).max(2) > threshold
        best = np.where(sure, (forward * backward).argmax(2), best)
        # A word may have several in a row for its translation, but the reverse sees only one.
        same = best[:, 1:] == best[:, :-1]
        beside = np.zeros_like(sure)
        beside[:, 1:] |= same & sure[:, :-1]
        beside[:, :-1] |= same & sure[:, 1:]
        sure |= beside & (forward.max(2) > _SURE)
        links[target.places(rows)[0][sure]] = best[sure]
    return Ragged(links, target.lengths)


class _Model:
    def __init__(self, source: Ragged, target: Ragged) -> None:
        self._source, self._target = _folded(source), _folded(target)
        self._groups = list(_groups(source, target))
        shape = [int(side.values.max(initial=0)) + 1 for side in (self._target, self._source)]
        self._counts = np.ones(shape, np.float32)
        self._jumps: Floats | None = None  # [direction, jump]; none in Model 2

    def trained(self) -> Iterator[_Block]:
        for number in range(1, _DIAGONAL_ROUNDS + _MARKOV_ROUNDS + 1):
            counts = np.zeros_like(self._counts)
            jumps = np.ones((2, 2 * _LONGEST_JUMP + 1), np.float32)
            for _, cells, forward, backward in self._blocks():
                agreed = forward * backward
                np.add.at(counts.reshape(-1), cells.ravel(), agreed.ravel())
                if number >= _DIAGONAL_ROUNDS:
                    jumps += _count_jumps(agreed), _count_jumps(agreed.mT)
            self._counts = counts
            if number >= _DIAGONAL_ROUNDS:
                jumps **= _FLATTENING
                self._jumps = jumps / jumps.sum(1, keepdims=True)
        return self._blocks()

    def _blocks(self) -> Iterator[_Block]:
        source, target, counts = self._source, self._target, self._counts
        target_totals, source_totals = counts.sum(1) + 1, counts.sum(0) + 1
        for rows in self._groups:
            t, s = target.padded(rows)[:, :, None], source.padded(rows)[:, None, :]
            cells = t * counts.shape[1] + s
            joint = counts.take(cells)
            if self._jumps is None:
                joint *= diagonal(target.lengths[rows], source.lengths[rows])
                forward, backward = joint / source_totals[s], joint / target_totals[t]
                forward /= forward.sum(2, keepdims=True) + _NULL
                backward /= backward.sum(1, keepdims=True) + _NULL
            else:
                joint *= source.places(rows)[1][:, None]
                forward = _markov(joint / source_totals[s], self._jumps[0])
                backward = _markov((joint / target_totals[t]).mT, self._jumps[1]).mT
            yield _Block(rows, cells, forward, backward)


def _folded(side: Ragged) -> Ragged:
    half = _TABLE // 2
    return Ragged(
        np.where(side.values < half, side.values, half + side.values % half), side.lengths
    )


def _groups(source: Ragged, target: Ragged) -> Iterator[Integers]:
    """Pairs with targets of one length, and sources of about one length."""
    cells = source.lengths * target.lengths
    rows = np.flatnonzero(cells)[:: int(cells.sum()) // _MAX_CELLS + 1]
    rows = rows[np.lexsort((source.lengths[rows], target.lengths[rows]))]
    cuts = np.diff(np.cumsum(cells[rows]) // _BLOCK_CELLS) | np.diff(target.lengths[rows])
    yield from filter(len, np.split(rows, np.flatnonzero(cuts) + 1))


def agreed_links(scores: Floats) -> Floats:
    """[T, S]: the chance of each link of one pair, from scores for its words that ignore order."""
    jumps = (np.array(_USUAL_JUMPS) / sum(_USUAL_JUMPS)).astype(np.float32)
    return np.asarray(_markov(scores[None], jumps)[0] * _markov(scores.T[None], jumps)[0].T)


def _markov(emissions: Floats, jumps: Floats) -> Floats:
    """The forward-backward algorithm, over [B, T, S]. A token with no link keeps the place."""
    steps = np.ascontiguousarray(emissions.swapaxes(0, 1))  # [T, B, S]
    kinds = _jump_kinds(steps.shape[2] + 1)
    far = np.abs(kinds - _LONGEST_JUMP) == _LONGEST_JUMP
    moves = jumps[kinds] / np.where(far, np.maximum(far.sum(1, keepdims=True), 1), 1).astype("f4")
    first, moves = moves[0, 1:], moves[1:, 1:]  # the first link is a jump from before the start
    linked, scales = np.empty_like(steps), np.empty((*steps.shape[:2], 1), np.float32)
    here = reached = first
    for t, emitted in enumerate(steps):
        linked[t] = reached * emitted
        here = linked[t] + _MARKOV_NULL * here
        scales[t] = here.sum(1, keepdims=True)
        here = here / scales[t]
        reached = here @ moves
    rest = np.ones_like(here)
    for t in reversed(range(len(steps))):
        rest = rest / scales[t]
        linked[t] *= rest
        rest = (rest * steps[t]) @ moves.T + _MARKOV_NULL * rest
    return linked.swapaxes(0, 1)


def _jump_kinds(size: int) -> Integers:
    """[from, to]: each jump's place in a row of `jumps`."""
    places = np.arange(size)
    jumps: Integers = np.clip(places - places[:, None], -_LONGEST_JUMP, _LONGEST_JUMP)
    return jumps + _LONGEST_JUMP


def _count_jumps(chances: Floats) -> Floats:
    size = chances.shape[2]
    pairs = chances[:, :-1].reshape(-1, size).T @ chances[:, 1:].reshape(-1, size)
    counts = np.bincount(_jump_kinds(size).ravel(), pairs.ravel(), 2 * _LONGEST_JUMP + 1)
    return counts.astype(np.float32)


def diagonal(target_lengths: Integers, source_lengths: Integers) -> Floats:
    """The prior [B, T, S]: highest where relative positions match, and zero on padding."""
    t, s = (
        ((np.arange(lengths.max()) + 0.5) / lengths[:, None]).astype(np.float32)
        for lengths in (target_lengths, source_lengths)
    )
    t[t > 1], s[s > 1] = np.inf, -np.inf
    prior: Floats = np.exp(-_TENSION * np.abs(t[:, :, None] - s[:, None, :]))
    return prior
