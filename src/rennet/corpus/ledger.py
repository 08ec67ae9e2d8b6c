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

from rennet.corpus.part import Fate, Part, Row

Integers = NDArray[np.integer]
Mask = NDArray[np.bool_]

BATCH = 2048
_MARKS = dict.fromkeys("?？؟", 1) | dict.fromkeys("!！", 2)
_OTHER_SPACE = re.compile(r"[\xa0\u1680\u2000-\u200b\u202f\u205f\u3000]")


class Ledger:
    """Columns with one entry for each row read. They can be looked at once all rows are added."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.starts: list[int] = []  # of each part
        self._fates = array("B")
        self._lines = array("I")
        self._pairs = array("q")
        self._lengths = array("i"), array("i")
        self._marks = array("B"), array("B")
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
                self._marks[side].extend([_MARKS.get(text[-1:], 0) for text in texts])
                self._keys[side].extend(_keys(texts))
            yield sources, targets

    @property
    def fates(self) -> Integers:
        """Writing to this array changes the ledger."""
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

    def marks(self, side: int) -> Integers:
        """Equal for texts that end alike: as a question, an exclamation, or neither."""
        return np.frombuffer(self._marks[side], np.uint8)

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
