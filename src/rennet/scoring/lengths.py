"""Scores by the length of the source."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rennet.scoring.bootstrap import Estimate, estimate
from rennet.scoring.metrics import Array, Metric
from rennet.scoring.scores import choose_tokenizer

_MOST_BANDS = 6
_FEWEST_SENTENCES = 20  # a band's score says little below this


@dataclass(frozen=True, eq=False)
class Band:
    """The sentences whose source has from `shortest` to `longest` units."""

    shortest: int
    longest: int
    rows: NDArray[np.intp]

    @property
    def label(self) -> str:
        return str(self.shortest) + (f"–{self.longest}" if self.longest > self.shortest else "")


def source_lengths(sources: Sequence[str]) -> tuple[list[int], str]:
    """The lengths and their unit: words, or characters where spaces do not tell."""
    words = [len(source.split()) for source in sources]
    if np.median(words) > 1 and choose_tokenizer(None, sources) == "13a":
        return words, "words"
    return [len("".join(source.split())) for source in sources], "characters"


def bands(lengths: Sequence[int]) -> list[Band]:
    """Bands of about equal size, from short to long. One length is never in two of them."""
    sizes = np.array(lengths)
    enough = max(_FEWEST_SENTENCES, len(sizes) // (_MOST_BANDS + 1) + 1)
    limits, taken = [], 0
    for length, count in zip(*np.unique(sizes, return_counts=True), strict=True):
        taken += count
        if taken >= enough and np.count_nonzero(sizes > length) >= _FEWEST_SENTENCES:
            limits.append(length)
            taken = 0
    band_of = np.searchsorted(limits[: _MOST_BANDS - 1], sizes)
    groups = (np.flatnonzero(band_of == band) for band in np.unique(band_of))
    return [Band(int(sizes[rows].min()), int(sizes[rows].max()), rows) for rows in groups]


def by_length(metric: Metric, statistics: Array, groups: Sequence[Band]) -> list[Estimate]:
    return [estimate(metric, statistics[band.rows]) for band in groups]
