"""From DATA to a training set and a dev set, with an account of the rest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from rennet.corpus.account import Account, counts
from rennet.corpus.cleaning import clean
from rennet.corpus.holdout import drop_overlap, hold_out
from rennet.corpus.ledger import Ledger
from rennet.corpus.pairs import Corpus, Data, Reading
from rennet.corpus.part import KEEP, Fate, Row
from rennet.corpus.parts import following, languages_of, parts_of
from rennet.corpus.profile import Profile
from rennet.corpus.read import rows_of
from rennet.errors import Error

Rewrite = Callable[[str, str], tuple[str, str] | None]


@dataclass(frozen=True)
class Split:
    train: Corpus
    dev: Corpus
    account: Account


def prepare(
    data: Data,
    dev: Data | None,
    reading: Reading,
    *,
    seed: int,
    rewrite: Rewrite | None = None,
    progress: Callable[[int], None] | None = None,
) -> Split:
    """Read, clean and split. `progress` is told how many pairs have been read so far.

    `rewrite` is a preset's own preparation of a pair; None from it drops the pair.
    """
    parts = parts_of(data, reading)
    dev_parts = [] if dev is None else parts_of(dev, following(reading, languages_of(parts)))
    ledger, everything, dev_start = Ledger(), Corpus([], [], *languages_of(parts + dev_parts)), 0
    for number, part in enumerate(parts + dev_parts):
        rows = _rewritten(rows_of(part), rewrite) if rewrite else rows_of(part)
        for sources, targets in ledger.add(part, rows):
            everything.sources += sources
            everything.targets += targets
            if progress:
                progress(len(ledger))
        if number < len(parts):
            dev_start = len(ledger)

    clean(ledger, dev_start)
    _require(ledger, Fate.TRAINING, 1 if dev_parts else 2)
    if dev_parts:
        _require(ledger, Fate.DEV, 1)
        job = Profile.of(_select(everything, ledger, Fate.TRAINING)).job
        drop_overlap(ledger, word_list=job == "words")
        _require(ledger, Fate.TRAINING, 1)
    else:
        hold_out(ledger, seed)
    dropped = np.flatnonzero(ledger.fates > Fate.DEV).tolist()
    texts = {row: (everything.sources[row], everything.targets[row]) for row in dropped}
    return Split(
        _select(everything, ledger, Fate.TRAINING),
        _select(everything, ledger, Fate.DEV),
        Account(ledger, texts),
    )


def _rewritten(rows: Iterator[Row], rewrite: Rewrite) -> Iterator[Row]:
    for line, source, target, fate in rows:
        if fate is not KEEP or not (source and target):
            yield line, source, target, fate
        elif pair := rewrite(source, target):
            yield line, pair[0].strip(), pair[1].strip(), KEEP
        else:
            yield line, source, target, Fate.OUTSIDE_THE_PRESET


def _select(corpus: Corpus, ledger: Ledger, fate: Fate) -> Corpus:
    chosen = (ledger.fates == fate).tolist()
    sources, targets = (list(compress(side, chosen)) for side in (corpus.sources, corpus.targets))
    return Corpus(sources, targets, corpus.source_language, corpus.target_language)


def _require(ledger: Ledger, fate: Fate, least: int) -> None:
    tally = counts(ledger)
    if tally[fate.label] >= least:
        return
    account = ", ".join(f"{label}: {count:,}" for label, count in tally.items() if count)
    cure = "Give more pairs; `rennet inspect` shows how the data is read."
    if Fate.OVERLAPS_DEV.label in tally:
        cure = "Give --dev other sentences, or leave it out."
    raise Error(f"Too few pairs are left for {fate.label} ({account or 'read: 0'}). {cure}")
