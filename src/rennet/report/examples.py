"""Which dev sentences are worth showing."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rennet.scoring import Scores
from rennet.scoring.metrics import CHRF, SYMBOL_ERROR, Array

_READABLE = 16  # words or letters: longer sentences are shown only if there are too few others
_TOO_LONG = 60  # its heat map would swell the page


def quality(scores: Scores, job: str) -> Array:
    """How near each hypothesis is to its reference; higher is nearer."""
    if job == "words":
        return -SYMBOL_ERROR.formula(scores.statistics(SYMBOL_ERROR))
    return CHRF.formula(scores.statistics(CHRF))


def _showable(lengths: Sequence[int], wanted: int) -> NDArray[np.intp]:
    """Rows whose heat map is long enough to show something, and short enough to read."""
    sizes = np.array(lengths)
    shortest = min(np.median(sizes), _READABLE / 2)
    suitable = np.flatnonzero((sizes >= shortest) & (sizes <= _READABLE))
    if len(suitable) >= 3 * wanted:
        return suitable
    rows = np.argsort(sizes, kind="stable")[: max(3 * wanted, len(sizes) // 2)]
    return rows[sizes[rows] <= _TOO_LONG]


def best_typical_worst(
    qualities: Array, lengths: Sequence[int], each: int
) -> tuple[list[int], list[int], list[int]]:
    """Up to `each` rows of each kind; no row is of two kinds."""
    rows = _showable(lengths, 3 * each)
    ranked: list[int] = rows[np.argsort(-qualities[rows], kind="stable")].tolist()
    best, rest = ranked[: min(each, (len(ranked) + 1) // 2)], ranked[::-1]
    worst = rest[: min(each, len(ranked) - len(best))]
    between = ranked[len(best) : len(ranked) - len(worst)]
    start = max(0, (len(between) - each) // 2)
    return best, between[start : start + each], worst


def short_to_long(lengths: Sequence[int], count: int) -> list[int]:
    """Up to `count` rows, of lengths that are spread evenly."""
    rows = sorted(_showable(lengths, count).tolist(), key=lengths.__getitem__)
    return [int(part[len(part) // 2]) for part in np.array_split(rows, count) if len(part)]
