"""Choosing the length penalty on the dev set."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from rennet.scoring import score
from rennet.scoring.metrics import BLEU, CHRF, Array
from rennet.scoring.tokenizer import choose_tokenizer
from rennet.translate.raw import RawTranslator

FEWEST_PAIRS, MOST_PAIRS = 200, 600
_STEP, _HIGHEST = 0.5, 3.0
_WORTHWHILE = 0.1  # of BLEU and chrF together


def best_length_penalty(
    raw: RawTranslator, sources: Sequence[str], references: Sequence[str]
) -> float:
    """From the model's own, up or else down, for as long as BLEU and chrF together gain."""
    manifest = raw.saved.manifest
    tokenizer = choose_tokenizer(manifest.target_language, references)

    @cache
    def statistics(text: str, reference: str) -> tuple[Array, Array]:
        scores = score([text], [reference], tokenize=tokenizer)
        return scores.statistics(BLEU)[0], scores.statistics(CHRF)[0]

    @cache
    def merit(penalty: float) -> float:
        texts = [best.text for (best,) in raw.with_length_penalty(penalty).translate(sources)]
        bleu, chrf = zip(*map(statistics, texts, references), strict=True)
        return float(BLEU.formula(np.sum(bleu, 0)) + CHRF.formula(np.sum(chrf, 0)))

    best = first = manifest.settings.search.length_penalty
    for step in (_STEP, -_STEP):
        while 0 <= best + step <= _HIGHEST and merit(best + step) > merit(best) + _WORTHWHILE:
            best += step
        if best != first:
            break
    return best
