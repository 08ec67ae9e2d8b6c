"""A few numbers for each pair, which are all that cleaning and splitting look at.

The texts need not be kept, so `rennet inspect` judges a corpus that would not fit in memory
exactly as training does.
"""

import re
import unicodedata
from array import array
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from rennet.corpus.pairs import Fate, Part, Row

Integers = NDArray[np.integer]
Mask = NDArray[np.bool_]

BATCH = 2048
_ENDINGS = dict.fromkeys("?？؟", 1) | dict.fromkeys("!！", 2)
_OTHER_SPACE = re.compile(r"[\xa0\u1680\u2000-\u200b\u202f\u205f\u3000]")

_SLACK = 10  # characters added to both sides, since short texts vary more


class PairStatistics:
    """Columns with one entry for each row read. They can be looked at once all rows are added."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.starts: list[int] = []  # of each part
        self.dev_start: int | None = None  # the first row of a dev set that the user gave
        self._fates = array("B")
        self._lines = array("I")
        self._pairs = array("q")
        self._lengths = array("i"), array("i")
        self._endings = array("B"), array("B")
        self._keys = array("q"), array("q")

    def __len__(self) -> int:
        return len(self._fates)

    def add(self, part: Part, rows: Iterator[Row]) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
        """Enter a part's rows, and pass on their sources and targets, a batch at a time."""
        self.parts.append(part)
        self.starts.append(len(self))
        while batch := list(islice(rows, BATCH)):
            lines, sources, targets, fates = zip(*batch, strict=True)
            self._fates.extend(fates)
            self._lines.extend(lines)
            self._pairs.extend(map(hash, zip(sources, targets, strict=True)))
            for side, texts in enumerate((sources, targets)):
                self._lengths[side].extend(map(len, texts))
                self._endings[side].extend([_ENDINGS.get(text[-1:], 0) for text in texts])
                self._keys[side].extend(_keys(texts))
            yield sources, targets

    @property
    def fates(self) -> Integers:
        """Writing to this array changes the statistics."""
        return np.frombuffer(self._fates, np.uint8)

    @property
    def pairs(self) -> Integers:
        """Equal for equal pairs. These and `keys` differ from run to run: never use their order."""
        return np.frombuffer(self._pairs, np.int64)

    def rows(self, fate: Fate) -> Integers:
        return np.flatnonzero(self.fates == fate).astype(np.int32)

    def keys(self, side: int) -> Integers:
        """Equal for texts that differ at most in case and spacing."""
        return np.frombuffer(self._keys[side], np.int64)

    def lengths(self, side: int) -> Integers:
        return np.frombuffer(self._lengths[side], np.intc)

    def endings(self, side: int) -> Integers:
        """Equal for texts that end alike: as a question, an exclamation, or neither."""
        return np.frombuffer(self._endings[side], np.uint8)

    def spans(self) -> Iterator[tuple[Part, slice]]:
        ends = [*self.starts[1:], len(self)]
        return zip(self.parts, map(slice, self.starts, ends), strict=True)

    def place(self, row: int) -> tuple[str, int]:
        """The file and the line that a row came from."""
        return self.parts[bisect(self.starts, row) - 1].name, self._lines[row]


def _keys(texts: Sequence[str]) -> Iterable[int]:
    """Folding a batch as one string is several times faster than text by text."""
    folded = unicodedata.normalize("NFC", "\n".join(texts).casefold())
    return map(hash, _OTHER_SPACE.sub("", folded.replace(" ", "")).split("\n"))


def log_lengths(
    sources: Integers, targets: Integers
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Both sides' lengths on one scale, on which a usual pair has two equal ones."""
    source, target = sources.astype(np.float32), targets.astype(np.float32)
    scale = np.sqrt(np.median(np.maximum(target, 1) / np.maximum(source, 1)))
    return np.log(source * scale + _SLACK), np.log(target / scale + _SLACK)
