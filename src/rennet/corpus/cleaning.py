"""Which pairs would do a model more harm than good."""

import numpy as np
from numpy.typing import NDArray

from rennet.corpus.ledger import Integers, Ledger
from rennet.corpus.part import KEEP, Fate

MAX_CHARACTERS = 1000
MIN_WILD_RATIO = 3  # times this corpus's usual ratio
WILD_DEVIATIONS = 5
_SLACK = 10  # characters added to both sides, since short texts vary more


def clean(ledger: Ledger, dev_start: int) -> None:
    """Mark the pairs to drop. Rows from `dev_start` on are a given dev set, kept if usable."""
    fates, sources, targets = ledger.fates, ledger.lengths(0), ledger.lengths(1)
    fates[(fates == KEEP) & ((sources == 0) | (targets == 0))] = Fate.EMPTY_SIDE
    fates[(fates == KEEP) & (np.maximum(sources, targets) > MAX_CHARACTERS)] = Fate.TOO_LONG
    dev = fates[dev_start:]
    dev[dev == KEEP] = Fate.DEV

    fates[_repeats(ledger)] = Fate.REPEAT
    rows = ledger.rows(KEEP)
    if len(rows) > 2:
        misfit = np.abs(_length_misfit(sources[rows], targets[rows]))
        deviation = 1.4826 * np.median(misfit)  # the standard one, as if there were no wild pairs
        wild = misfit > max(np.log(MIN_WILD_RATIO), WILD_DEVIATIONS * deviation)
        fates[rows[wild]] = Fate.LENGTH_RATIO


def _repeats(ledger: Ledger) -> Integers:
    rows = ledger.rows(KEEP)
    rows = rows[np.argsort(ledger.pairs[rows], kind="stable")]
    pairs = ledger.pairs[rows]
    return np.asarray(rows[1:][pairs[1:] == pairs[:-1]])


def _length_misfit(sources: Integers, targets: Integers) -> NDArray[np.floating]:
    """The log of how much longer each target is than is usual for its source in this corpus."""
    source, target = log_lengths(sources, targets)
    return target - source


def log_lengths(
    sources: Integers, targets: Integers
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Both sides' lengths on one scale, on which a usual pair has two equal ones."""
    source, target = sources.astype(np.float32), targets.astype(np.float32)
    scale = np.sqrt(np.median(np.maximum(target, 1) / np.maximum(source, 1)))
    return np.log(source * scale + _SLACK), np.log(target / scale + _SLACK)
