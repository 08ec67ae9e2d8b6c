"""Word links from counting alone, to teach the alignment head and to make copy examples.

IBM Model 2 with the diagonal prior of Dyer et al. 2013. Both directions share one table of counts
and are trained to agree (Liang et al. 2006). Axes: B pairs, T target and S source positions.
"""

from collections.abc import Iterator

import numpy as np

from rennet.tokens.ragged import Floats, Integers, Ragged

UNLINKED = -1
_TABLE = 5000  # rows and columns at most; rarer words share theirs
_MAX_CELLS = 30_000_000  # a larger corpus gets links for a sample
_BLOCK_CELLS = 100_000
_ROUNDS = 5
_TENSION = 4.0
_NULL = 0.0005  # the score of aligning to nothing


def find_links(source: Ragged, target: Ragged, *, threshold: float = 0.2) -> Ragged:
    """For each target token, the position of its source token, or UNLINKED."""
    blocks = list(_blocks(source, target))
    shape = (min(int(target.values.max()) + 1, _TABLE), min(int(source.values.max()) + 1, _TABLE))
    counts = np.ones(shape, np.float32)
    for _ in range(_ROUNDS):
        fresh = np.zeros(shape, np.float32)
        for _, cells, agreed in _posteriors(counts, source, target, blocks):
            np.add.at(fresh.reshape(-1), cells.ravel(), agreed.ravel())
        counts = fresh
    links = np.full(len(target.values), UNLINKED, np.int16)
    for rows, _, agreed in _posteriors(counts, source, target, blocks):
        places, real = target.places(rows)
        sure = real & (agreed.max(2) > threshold)
        links[places[sure]] = agreed.argmax(2)[sure]
    return Ragged(links, target.lengths)


def _blocks(source: Ragged, target: Ragged) -> Iterator[Integers]:
    """Groups of pairs of about the same lengths."""
    cells = source.lengths * target.lengths
    rows = np.flatnonzero(cells)[:: int(cells.sum()) // _MAX_CELLS + 1]
    rows = rows[np.lexsort((source.lengths[rows], target.lengths[rows]))]
    block_of_row = np.cumsum(cells[rows]) // _BLOCK_CELLS * 1024 + target.lengths[rows]
    yield from filter(len, np.split(rows, np.flatnonzero(np.diff(block_of_row)) + 1))


def _posteriors(
    counts: Floats, source: Ragged, target: Ragged, blocks: list[Integers]
) -> Iterator[tuple[Integers, Integers, Floats]]:
    """For each block, its cells in the table and the chance that both directions link them."""
    target_totals, source_totals = counts.sum(1) + 1, counts.sum(0) + 1
    for rows in blocks:
        t = target.padded(rows)[:, :, None] % counts.shape[0]
        s = source.padded(rows)[:, None, :] % counts.shape[1]
        cells = t * counts.shape[1] + s  # [B, T, S]
        joint = counts.take(cells) * diagonal(target.lengths[rows], source.lengths[rows])
        forward, backward = joint / source_totals[s], joint / target_totals[t]
        forward /= forward.sum(2, keepdims=True) + _NULL
        backward /= backward.sum(1, keepdims=True) + _NULL
        yield rows, cells, forward * backward


def diagonal(target_lengths: Integers, source_lengths: Integers) -> Floats:
    """The prior [B, T, S]: highest where relative positions match, and zero on padding."""
    t, s = (
        ((np.arange(lengths.max()) + 0.5) / lengths[:, None]).astype(np.float32)
        for lengths in (target_lengths, source_lengths)
    )
    t[t > 1], s[s > 1] = np.inf, -np.inf
    prior: Floats = np.exp(-_TENSION * np.abs(t[:, :, None] - s[:, None, :]))
    return prior
