"""Hypotheses scored against references."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rennet.errors import Error
from rennet.scoring.metrics import BLEU, CHRF, EXACT, SYMBOL_ERROR, WORD_ERROR, Array, Metric
from rennet.scoring.tokenizer import check_tokenizer, choose_tokenizer
from rennet.symbols import are_spaced


class Scores:
    """Scores from 0 to 100. Each is worked out when it is first read."""

    def __init__(
        self, hypotheses: Sequence[str], references: Sequence[str], tokenizer: str
    ) -> None:
        self.hypotheses = list(hypotheses)
        self.references = list(references)
        self.tokenizer = tokenizer

    @property
    def bleu(self) -> float:
        return self.value(BLEU)

    @property
    def chrf(self) -> float:
        return self.value(CHRF)

    @property
    def exact(self) -> float:
        """The share of hypotheses that equal their reference, spacing apart."""
        return self.value(EXACT)

    @property
    def wer(self) -> float:
        """Word error rate, where each entry is one word: the share of entries with any mistake."""
        return self.value(WORD_ERROR)

    @property
    def ser(self) -> float:
        """Symbol error rate: edits for each 100 symbols of the references."""
        return self.value(SYMBOL_ERROR)

    @property
    def bleu_signature(self) -> str:
        return self._bleu[1]

    @property
    def chrf_signature(self) -> str:
        return self._chrf[1]

    def value(self, metric: Metric) -> float:
        return float(metric.formula(self.statistics(metric).sum(axis=0)))

    def statistics(self, metric: Metric) -> Array:
        """What `metric.formula` needs, [sentence, statistic]."""
        if metric is BLEU:
            return self._bleu[0]
        if metric is CHRF:
            return self._chrf[0]
        if metric is SYMBOL_ERROR:
            return self._edits
        counted = self._same if metric is EXACT else 1 - self._same
        return np.column_stack([counted, np.ones_like(counted)])

    @cached_property
    def _bleu(self) -> tuple[Array, str]:
        return self._from_sacrebleu(BLEU)

    @cached_property
    def _chrf(self) -> tuple[Array, str]:
        return self._from_sacrebleu(CHRF)

    def _from_sacrebleu(self, metric: Metric) -> tuple[Array, str]:
        from sacrebleu.metrics import bleu, chrf

        scorer = bleu.BLEU(tokenize=self.tokenizer, force=True) if metric is BLEU else chrf.CHRF()
        # A pair at a time: sacreBLEU would hold the n-grams of every reference at once.
        rows = [
            scorer._extract_corpus_statistics([hypothesis], [[reference]])[0]
            for hypothesis, reference in zip(self.hypotheses, self.references, strict=True)
        ]
        return np.array(rows, dtype=np.float64), str(scorer.get_signature())

    @cached_property
    def _same(self) -> Array:
        pairs = zip(self.hypotheses, self.references, strict=True)
        return np.array([one.split() == other.split() for one, other in pairs], dtype=np.float64)

    @cached_property
    def _edits(self) -> Array:
        from rapidfuzz.distance import Levenshtein

        pairs = zip(self.hypotheses, self.references, strict=True)
        symbols = str.split if are_spaced(self.references) else str.strip
        split = ((symbols(one), symbols(other)) for one, other in pairs)
        rows = [(Levenshtein.distance(one, other), len(other)) for one, other in split]
        return np.array(rows, dtype=np.float64)


def score(
    hypotheses: Sequence[str],
    references: Sequence[str],
    *,
    language: str | None = None,
    tokenize: str | None = None,
) -> Scores:
    """Score one hypothesis for each reference. `language` is that of the references."""
    check_tokenizer(tokenize)
    if len(hypotheses) != len(references):
        raise Error(
            f"There are {len(hypotheses):,} translations for {len(references):,} references. "
            "Give one for each."
        )
    if not references:
        raise Error("There is nothing to score. Give at least one pair.")
    return Scores(hypotheses, references, tokenize or choose_tokenizer(language, references))
