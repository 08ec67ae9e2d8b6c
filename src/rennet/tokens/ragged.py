"""Many sequences of different lengths, in one flat array."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rennet.tokens.reserved import PAD

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Ragged:
    values: Integers
    lengths: Integers

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Integers:
        return np.cumsum(self.lengths) - self.lengths

    def counts(self, size: int) -> Integers:
        """How often each number below `size` occurs."""
        counts = np.zeros(size, np.int64)
        np.add.at(counts, self.values, 1)
        return counts

    def only(self, rows: Integers) -> "Ragged":
        lengths = self.lengths[rows]
        shifts = np.repeat(self.starts[rows] + lengths - np.cumsum(lengths), lengths)
        return Ragged(self.values[shifts + np.arange(len(shifts))], lengths)

    def ended(self, end: int, most: int) -> "Ragged":
        """Each row cut to leave room for `end`, and with it added."""
        columns = np.arange(len(self.values)) - np.repeat(self.starts, self.lengths)
        lengths = np.minimum(self.lengths, most - 1)
        values = np.insert(self.values[columns < most - 1], np.cumsum(lengths), end)
        return Ragged(values, lengths + 1)

    def places(self, rows: Integers) -> tuple[Integers, NDArray[np.bool_]]:
        """Where each cell of the padded rows lies in `values`, and which cells are real."""
        lengths = self.lengths[rows, None]
        columns = np.arange(lengths.max())
        real = columns < lengths
        return (self.starts[rows, None] + columns) * real, real

    def padded(self, rows: Integers, fill: int = PAD) -> NDArray[np.int64]:
        places, real = self.places(rows)
        return np.where(real, self.values[places], fill).astype(np.int64)
