"""Which pairs would do a model more harm than good, and the report of what became of each."""

import csv
import io
from collections.abc import Mapping
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rennet.corpus.misalignment import misalignment_warnings
from rennet.corpus.pairs import KEEP, Fate
from rennet.corpus.statistics import Integers, PairStatistics, log_lengths

MAX_CHARACTERS = 1000
MIN_WILD_RATIO = 3  # times this corpus's usual ratio
WILD_DEVIATIONS = 5


def clean(statistics: PairStatistics) -> None:
    """Give each pair that should be dropped its reason. The user's dev pairs stay if usable."""
    fates, sources, targets = statistics.fates, statistics.lengths(0), statistics.lengths(1)
    fates[(fates == KEEP) & ((sources == 0) | (targets == 0))] = Fate.EMPTY_SIDE
    fates[(fates == KEEP) & (np.maximum(sources, targets) > MAX_CHARACTERS)] = Fate.TOO_LONG
    if statistics.dev_start is not None:
        dev = fates[statistics.dev_start :]
        dev[dev == KEEP] = Fate.DEV

    fates[_repeats(statistics)] = Fate.REPEAT
    rows = statistics.rows(KEEP)
    if len(rows) > 2:
        misfit = np.abs(_length_misfit(sources[rows], targets[rows]))
        deviation = 1.4826 * np.median(misfit)  # the standard one, as if there were no wild pairs
        wild = misfit > max(np.log(MIN_WILD_RATIO), WILD_DEVIATIONS * deviation)
        fates[rows[wild]] = Fate.LENGTH_RATIO


def _repeats(statistics: PairStatistics) -> Integers:
    rows = statistics.rows(KEEP)
    rows = rows[np.argsort(statistics.pairs[rows], kind="stable")]
    pairs = statistics.pairs[rows]
    return np.asarray(rows[1:][pairs[1:] == pairs[:-1]])


def _length_misfit(sources: Integers, targets: Integers) -> NDArray[np.floating]:
    """The log of how much longer each target is than is usual for its source in this corpus."""
    source, target = log_lengths(sources, targets)
    return target - source


class Dropped(NamedTuple):
    file: str
    line: int
    reason: str
    source: str
    target: str


class CleaningReport:
    def __init__(self, statistics: PairStatistics, texts: Mapping[int, tuple[str, str]]) -> None:
        """`texts` has the dropped pairs by their rows. The statistics are not kept."""
        self._counts = counts(statistics)
        self.warnings = warnings(statistics)
        fates, labels = statistics.fates, [fate.label for fate in Fate]
        self.dropped = [
            Dropped(*statistics.place(row), labels[fates[row]], *pair)
            for row, pair in texts.items()
        ]

    def counts(self) -> dict[str, int]:
        return dict(self._counts)

    def write_dropped(self, file: BinaryIO) -> None:
        """A table that a spreadsheet opens as UTF-8, and in which it finds no formula."""
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
        writer = csv.writer(text, "excel-tab", lineterminator="\n")
        writer.writerow(("file", "line", "reason", "source", "target"))
        writer.writerows(
            (_inert(pair.file), pair.line, pair.reason, _inert(pair.source), _inert(pair.target))
            for pair in self.dropped
        )
        text.detach()


def counts(statistics: PairStatistics) -> dict[str, int]:
    """How many were "read", and its parts: "training", "dev", and each reason for dropping."""
    tally = np.bincount(statistics.fates, minlength=len(Fate))
    shown = [fate for fate in Fate if fate <= Fate.DEV or tally[fate]]
    return {"read": len(statistics)} | {fate.label: int(tally[fate]) for fate in shown}


def warnings(statistics: PairStatistics) -> list[str]:
    return [
        warning for part in statistics.parts for warning in part.warnings
    ] + misalignment_warnings(statistics)


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
