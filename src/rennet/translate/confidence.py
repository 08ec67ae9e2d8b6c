"""How good a translation is likely to be: a logistic fit of sentence chrF on the dev set."""

import math
from collections.abc import Sequence

import numpy as np
import regex

from rennet.text.annotation import ModelOutput
from rennet.text.casing import capitalised
from rennet.text.conventions import Conventions
from rennet.text.lexicon import Lexicon, words_of
from rennet.text.writing import TERMINAL

# The fit starts from these weights and is drawn back to them, so a tiny dev set moves them little.
PRIOR = (-2.4, 4.2, -0.5, -1.0, -1.0, 0.5)
PULL = 0.5
MAX_SENTENCES = 2000
_DROPPED, _INVENTED = 0.15, 0.1  # what each costs a hypothesis, in the search's score
_SUSPECT = 0.3  # the most confidence in what nothing vouches for
_DOUBT, _DOUBT_OF_USUAL = 0.5, 0.75
_SURE = 0.5  # the probability of each piece, for the model to give more words than the lexicon
_ONE_WORD = regex.compile(r"(\p{L}[\p{L}\p{M}]*+)(\s?\p{P}++)?")
_ENDING = regex.compile(rf"(?r)(?:\s?[{TERMINAL}:]+)?$")
_DIGIT = regex.compile(r"\d")


def fault_cost(lexicon: Lexicon, source: str, output: str) -> float:
    """By which the lexicon helps to choose among the beam's hypotheses."""
    dropped, invented, _ = lexicon.faults(words_of(source), words_of(output))
    return _DROPPED * dropped + _INVENTED * invented


def features(sentence: ModelOutput, lexicon: Lexicon) -> tuple[float, ...]:
    """A constant; the pieces' mean probability; how rare the source's words are; the shares of
    words that are dropped and invented; and how much shorter than the source the output is."""
    source, output = words_of(sentence.source), words_of(sentence.text)
    dropped, invented, _ = lexicon.faults(source, output)
    return (
        1.0,
        sentence.mean_probability,
        lexicon.rarity(source),
        dropped / max(len(source), 1),
        invented / max(len(output), 1),
        min(math.log((len(sentence.text) + 5) / (len(sentence.source) + 5)), 0),
    )


def confidence(conventions: Conventions, lexicon: Lexicon, sentence: ModelOutput) -> float:
    """The chrF to expect of `sentence`, from 0 to 1.

    A dropped number word is suspect. So are digits that the source does not have, and a phrase for
    a lone word from a model that never saw one.
    """
    weights = conventions.confidence if len(conventions.confidence) == len(PRIOR) else PRIOR
    values = features(sentence, lexicon)
    logit = sum(weight * value for weight, value in zip(weights, values, strict=True))
    expected = (1 + math.tanh(logit / 2)) / 2
    unsourced = _DIGIT.search(sentence.text) and not _DIGIT.search(sentence.source)
    padded = not lexicon.words and sentence.source.isalpha() and sentence.text.count(" ") > 1
    miscounts = lexicon.faults(words_of(sentence.source), words_of(sentence.text)).number
    suspect = (
        (unsourced and conventions.copies_numbers) or miscounts or (padded and conventions.stop)
    )
    return min(expected, _SUSPECT) if suspect else expected


def lone_word_answer(
    lexicon: Lexicon, conventions: Conventions, written: ModelOutput
) -> tuple[str, float] | None:
    """The lexicon's translation and its chance, for a source of one word whose output is worse."""
    match = _ONE_WORD.fullmatch(written.source)
    if not match or not (entry := lexicon.look_up(match[1])) or not entry.translation:
        return None
    words, listed = words_of(written.text), words_of(entry.translation)
    adds = len(words) > len(listed) or lexicon.faults((match[1].lower(),), words).invented
    least, whole = math.exp(written.log_probs.min()), math.exp(written.log_probs.sum())
    if words == listed or (least > _SURE if adds else whole > entry.chance):
        return None
    is_sentence = match[1] != entry.spelling and conventions.target_case == "usual"
    text = capitalised(entry.translation) if is_sentence else entry.translation
    ending = (_ENDING.search(written.text)[0] or match[2].strip()) if match[2] else ""
    return text + ending, entry.chance


def doubt_below(dev_chrf: float | str) -> float:
    """The confidence under which a line is among the first to check: low even for this model."""
    return min(_DOUBT, _DOUBT_OF_USUAL * float(dev_chrf) / 100)


def calibrate(
    conventions: Conventions,
    lexicon: Lexicon,
    sentences: Sequence[ModelOutput],
    references: Sequence[str],
) -> Conventions:
    """`conventions` with the confidence fitted to the translations of a dev set."""
    from sacrebleu.metrics.chrf import CHRF

    pairs = list(zip(sentences, references, strict=True))[:MAX_SENTENCES]
    if not pairs:
        return conventions
    metric = CHRF()
    chrf = np.array([metric.sentence_score(each.text, [right]).score for each, right in pairs])
    x, y = np.array([features(each, lexicon) for each, _ in pairs]), chrf / 100
    # The loss never curves more than this, so steps by it cannot overshoot as Newton's can.
    step = np.linalg.inv(x.T @ x / 4 + PULL * np.eye(len(PRIOR)))
    weights = np.array(PRIOR)
    for _ in range(200):
        expected = (1 + np.tanh(x @ weights / 2)) / 2
        weights -= step @ (x.T @ (expected - y) + PULL * (weights - PRIOR))
    return conventions.model_copy(update={"confidence": tuple(weights.round(4).tolist())})
