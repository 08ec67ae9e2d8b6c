"""Each metric as a formula over statistics that add up from sentence to sentence.

The formulas take `totals` of shape [..., statistic], so that one call scores every sentence, or a
thousand resampled test sets. BLEU, chrF and chrF++ are sacreBLEU's, and are tested against it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def _ratio(part: Array, whole: Array) -> Array:
    return np.where(whole > 0, part / np.where(whole > 0, whole, 1), 0.0)


def _bleu(totals: Array) -> Array:
    """Statistics: hypothesis length, reference length, four counts of matches, four of n-grams."""
    length, wanted = totals[..., 0], totals[..., 1]
    matches, ngrams = totals[..., 2:6], totals[..., 6:]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    precision = _ratio(smoothed, ngrams).prod(axis=-1) ** 0.25
    brevity = np.exp(np.minimum(0, 1 - _ratio(wanted, length)))
    return np.where(matches.any(axis=-1), 100 * brevity * precision, 0.0)


def _chrf(totals: Array) -> Array:
    """Statistics: n-grams of the hypothesis, of the reference and of both, for each order."""
    written, wanted, matches = totals[..., 0::3], totals[..., 1::3], totals[..., 2::3]
    orders = ((written > 0) & (wanted > 0)).sum(axis=-1)
    precision = _ratio(_ratio(matches, written).sum(axis=-1), orders)
    recall = _ratio(_ratio(matches, wanted).sum(axis=-1), orders)
    return 100 * _ratio(5 * precision * recall, 4 * precision + recall)


def _percentage(totals: Array) -> Array:
    """Statistics: a count, and what it is out of."""
    return 100 * _ratio(totals[..., 0], totals[..., 1])


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    formula: Callable[[Array], Array]
    higher_is_better: bool = True


BLEU = Metric("bleu", "BLEU", _bleu)
CHRF = Metric("chrf", "chrF", _chrf)
CHRF_PLUS = Metric("chrf++", "chrF++", _chrf)  # with two further orders, of words
# Word lists count an entry as wrong for any mistake but spacing, and edits for each 100 symbols.
EXACT = Metric("exact", "exact match", _percentage)
WORD_ERROR = Metric("wer", "word error rate", _percentage, higher_is_better=False)
SYMBOL_ERROR = Metric("ser", "symbol error rate", _percentage, higher_is_better=False)

METRICS = {
    metric.name: metric for metric in (BLEU, CHRF, CHRF_PLUS, EXACT, WORD_ERROR, SYMBOL_ERROR)
}
