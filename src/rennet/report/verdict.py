"""Whether a model has learned, in plain words.

A low score does not tell, since a model of a small language has a BLEU near 0 too. So each dev
translation is also scored against the reference of another pair. A model that reads its source
does better against the right one. A model that only writes likely sentences does not.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rennet.folder import Manifest
from rennet.scoring import Scores
from rennet.scoring.bootstrap import difference
from rennet.scoring.metrics import BLEU, CHRF, EXACT, SYMBOL_ERROR, WORD_ERROR, Metric
from rennet.scoring.results import FEW_PAIRS

SCALES = {
    BLEU: "Runs of words shared with the reference, from 0 to 100. As a rule of thumb, under 10 "
    "is of little use, and over 30 is mostly clear. Long words keep it low.",
    CHRF: "Runs of letters shared with the reference, from 0 to 100. Unrelated sentences get "
    "about 10 to 20. As a rule of thumb, 35 gives the gist, and over 55 is mostly right.",
    EXACT: "Translations in 100 that equal the reference. A good one may be worded otherwise, so "
    "this is low for all but short sentences.",
    WORD_ERROR: "Entries in 100 that have any mistake. 0 is perfect.",
    SYMBOL_ERROR: "Corrections needed for each 100 symbols. 0 is perfect.",
}
# Each is for a chrF, or a share of words without a mistake, from this figure up.
_LEVELS = {
    55: "The model has learned: on text like its own, it is mostly right.",
    35: "The model has learned, and still makes many mistakes.",
    0: "The model has begun to learn: it follows its source, but is mostly wrong.",
}
_CLEAR_GAIN = 1.0  # points; copying a name or a question mark can bring less
_SMALL_GAIN = 5.0  # pairs that slipped by a line can give this much, if neighbours are alike
_FEWEST_PAIRS = 20  # to say that a gain is surely small


class Verdict(NamedTuple):
    headline: str
    evidence: str = ""
    failed: bool = False  # the model ignores its source
    faint: bool = False  # it follows its source so little that the data is in doubt


def source_gain(sources: Sequence[str], scores: Scores, job: str) -> dict[str, float]:
    """How much better the translations fit their own references than others', with its interval.

    The other pair has a source of about the same length, so that length alone gains nothing.
    """
    metric, luck = _metric(job), np.random.default_rng(0).random(len(sources))
    order = np.lexsort((luck, np.array([len(source) for source in sources])))
    others = np.roll(order, 1)[np.argsort(order)]
    swapped = Scores(scores.hypotheses, [scores.references[at] for at in others], scores.tokenizer)
    sides = [scores.statistics(metric), swapped.statistics(metric)]
    gain = difference(metric, *(sides if metric.higher_is_better else sides[::-1]))
    low = gain.low if gain.significant else min(gain.low, 0.0)
    return {"source_gain": gain.value, "source_gain_low": low, "source_gain_high": gain.high}


def verdict_of(manifest: Manifest) -> Verdict:
    figures = {name: value for name, value in manifest.scores.items() if not isinstance(value, str)}
    if "source_gain" not in figures:
        return Verdict("Whether the model follows its source was not measured.")
    metric, gain = _metric(manifest.job), figures["source_gain"]
    own = figures[metric.name]
    other = own - gain if metric.higher_is_better else own + gain
    evidence = (
        f"Its dev {metric.label} is {own:.1f} against the right references, "
        f"and {other:.1f} against those of other pairs."
    )
    if figures["source_gain_low"] > 0 and gain >= _CLEAR_GAIN:
        level = 100 - figures["wer"] if manifest.job == "words" else own
        faint = gain < _SMALL_GAIN
        words = next(words for least, words in _LEVELS.items() if least <= (0 if faint else level))
        return Verdict(words, evidence, faint=faint)
    surely_small = figures["source_gain_high"] < _SMALL_GAIN and figures["pairs"] >= _FEWEST_PAIRS
    if surely_small or figures["pairs"] >= FEW_PAIRS:
        return Verdict(
            "The model has not learned to translate: it ignores its source.", evidence, True
        )
    return Verdict("There are too few dev pairs to tell whether the model has learned.", evidence)


def _metric(job: str) -> Metric:
    return SYMBOL_ERROR if job == "words" else CHRF
