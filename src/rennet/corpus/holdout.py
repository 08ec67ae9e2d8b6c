"""A dev set that shares no sentence with training."""

import numpy as np

from rennet.corpus.ledger import Integers, Ledger, Mask
from rennet.corpus.part import KEEP, Fate

DEV_SHARE = 0.05
MAX_DEV = 1000


def hold_out(ledger: Ledger, seed: int) -> None:
    """Set aside whole groups of pairs that are linked by shared sentences."""
    fates = ledger.fates
    rows = ledger.rows(KEEP)
    sources, targets = (_first_equal(ledger.keys(side)[rows]) for side in (0, 1))
    if _are_labels(targets):
        targets = sources
    size = min(MAX_DEV, max(1, round(DEV_SHARE * len(rows))))
    random = np.random.default_rng(seed % 2**64)
    dev = _whole_groups(_groups(sources, targets), size, random)
    if 2 * dev.sum() < size:
        _cut_out(dev, sources, targets, size, random)
    overlap = (np.isin(sources, sources[dev]) | np.isin(targets, targets[dev])) & ~dev
    if not (dev | overlap).all():  # else every pair shares a sentence, and some must train
        fates[rows[overlap]] = Fate.OVERLAPS_DEV
    fates[rows[dev]] = Fate.DEV


def drop_overlap(ledger: Ledger, *, word_list: bool) -> None:
    """Drop the training pairs that would give away a dev set that the user chose.

    Different words may well sound alike, and different texts have the same label: there, only
    the same source gives an answer away.
    """
    fates = ledger.fates
    rows, dev = ledger.rows(KEEP), fates == Fate.DEV
    by_source = word_list or _are_labels(_first_equal(ledger.keys(1)[rows]))
    for side in (0,) if by_source else (0, 1):
        keys = ledger.keys(side)
        fates[rows[np.isin(keys[rows], keys[dev])]] = Fate.OVERLAPS_DEV


def _first_equal(keys: Integers) -> Integers:
    """For each row, the first row with the same key."""
    order = np.argsort(keys).astype(np.int32)
    keys = keys[order]
    starts = np.flatnonzero(np.concatenate(([True], keys[1:] != keys[:-1])))
    firsts = np.empty(len(keys), np.int32)
    if len(keys):
        firsts[order] = np.repeat(
            np.minimum.reduceat(order, starts), np.diff(starts, append=len(keys))
        )
    return firsts


def _are_labels(targets: Integers) -> bool:
    """Whether a few targets serve for nearly all the pairs."""
    counts = np.bincount(targets)
    counts = counts[counts > 0]
    few = len(counts) <= min(len(targets) / 5, 2 * len(targets) ** 0.5)
    return bool(few and counts[counts > 2].sum() >= 0.98 * len(targets))


def _groups(sources: Integers, targets: Integers) -> Integers:
    """For each row, the first row of its connected group: union-find, on all links at once."""
    roots = np.arange(len(sources), dtype=np.int32)
    linked = [np.flatnonzero(firsts != roots) for firsts in (sources, targets)]
    one, other = np.concatenate(linked), np.concatenate((sources[linked[0]], targets[linked[1]]))
    while (apart := roots[one] != roots[other]).any():
        one, other = roots[one[apart]], roots[other[apart]]
        np.minimum.at(roots, np.maximum(one, other), np.minimum(one, other))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
    return roots


def _whole_groups(groups: Integers, size: int, random: np.random.Generator) -> Mask:
    """Groups at random, up to `size` pairs. None is so large that it would sway the score."""
    counts = np.bincount(groups)
    small = np.flatnonzero((counts > 0) & (counts <= max(size // 10, min(size, 10))))
    chosen = []
    for group in random.choice(small, min(len(small), 2 * size), replace=False):
        if counts[group] <= size:
            chosen.append(group)
            size -= int(counts[group])
    if not chosen:  # the smallest group, if that leaves most pairs for training
        smallest = np.flatnonzero(counts == counts[counts > 0].min())
        fits = counts[smallest[0]] <= min(MAX_DEV, len(groups) / 4)
        chosen = [random.choice(smallest)] if fits else []
    return np.isin(groups, chosen)


def _cut_out(
    dev: Mask, sources: Integers, targets: Integers, size: int, random: np.random.Generator
) -> None:
    """Add pairs from giant groups: those that cost training the fewest neighbours."""
    neighbours = np.bincount(sources)[sources] + np.bincount(targets)[targets] - 2
    rows = random.permutation(np.flatnonzero(~dev))
    rows = rows[np.argsort(neighbours[rows], kind="stable")][: size - dev.sum()]
    affordable = np.cumsum(neighbours[rows]) <= 2 * DEV_SHARE * len(dev)
    affordable[0] |= not dev.any()
    dev[rows[affordable]] = True
