"""From clean pairs to a training set, and a dev set that shares no sentence with it."""

from dataclasses import dataclass, replace

import numpy as np

from rennet.corpus.clean import CleaningReport, counts
from rennet.corpus.pairs import KEEP, Corpus, Fate
from rennet.corpus.profile import Profile
from rennet.corpus.read import RawPairs
from rennet.corpus.statistics import Integers, Mask, PairStatistics
from rennet.errors import Error

DEV_SHARE = 0.05
MAX_DEV = 1000


@dataclass(frozen=True)
class Split:
    train: Corpus
    dev: Corpus
    report: CleaningReport

    @property
    def holds_out(self) -> bool:
        """False for a few corrections, all of which are trained on and scored."""
        return self.train is not self.dev

    def whole(self) -> "Split":
        """With nothing held out: all pairs are trained on, and the dev score says how well."""
        if not self.holds_out:
            return self
        train, dev = self.train, self.dev
        both = replace(
            train, sources=train.sources + dev.sources, targets=train.targets + dev.targets
        )
        return replace(self, train=both, dev=both)

    def thinned(self, pairs: int | None) -> "Split":
        """With this many training pairs, evenly spread, or with all."""
        if pairs is None:
            return self
        corpus = self.train
        rows = [number * len(corpus) // pairs for number in range(pairs)]
        sources, targets = ([side[n] for n in rows] for side in (corpus.sources, corpus.targets))
        return replace(self, train=replace(corpus, sources=sources, targets=targets))


def split_pairs(pairs: RawPairs, seed: int, *, adapting: bool = False) -> Split:
    """Of cleaned pairs. Without a dev set of the user's, one is held out.

    A model can be adapted to a single pair, which is then its dev set too.
    """
    corpus, statistics = pairs.corpus, pairs.statistics
    _require(statistics, Fate.TRAINING, 2 if statistics.dev_start is None and not adapting else 1)
    is_single = statistics.dev_start is None and len(statistics.rows(KEEP)) == 1
    if statistics.dev_start is None and not is_single:
        hold_out(statistics, seed)
    elif not is_single:
        _require(statistics, Fate.DEV, 1)
        job = Profile.of(pairs.select(Fate.TRAINING)).job
        drop_overlap(statistics, word_list=job == "words")
        _require(statistics, Fate.TRAINING, 1)
    dropped = np.flatnonzero(statistics.fates > Fate.DEV).tolist()
    texts = {row: (corpus.sources[row], corpus.targets[row]) for row in dropped}
    report = CleaningReport(statistics, texts)
    train = pairs.select(Fate.TRAINING)
    return Split(train, train if is_single else pairs.select(Fate.DEV), report)


def _require(statistics: PairStatistics, fate: Fate, least: int) -> None:
    tally = counts(statistics)
    if tally[fate.label] >= least:
        return
    told = ", ".join(f"{label}: {count:,}" for label, count in tally.items() if count)
    cure = "Give more pairs; `rennet inspect` shows how the data is read."
    if Fate.OVERLAPS_DEV.label in tally:
        cure = "Give --dev other sentences, or leave it out."
    raise Error(f"Too few pairs are left for {fate.label} ({told or 'read: 0'}). {cure}")


def hold_out(statistics: PairStatistics, seed: int) -> None:
    """Set aside whole groups of pairs that are linked by shared sentences."""
    fates = statistics.fates
    rows = statistics.rows(KEEP)
    sources, targets = (_first_equal(statistics.keys(side)[rows]) for side in (0, 1))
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


def drop_overlap(statistics: PairStatistics, *, word_list: bool) -> None:
    """Drop the training pairs that would give away a dev set that the user chose.

    Different words may well sound alike, and different texts have the same label: there, only
    the same source gives an answer away.
    """
    fates = statistics.fates
    rows, dev = statistics.rows(KEEP), fates == Fate.DEV
    by_source = word_list or _are_labels(_first_equal(statistics.keys(1)[rows]))
    for side in (0,) if by_source else (0, 1):
        keys = statistics.keys(side)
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
