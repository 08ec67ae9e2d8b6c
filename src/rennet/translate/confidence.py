"""How good a translation is likely to be: a logistic fit of sentence chrF on the dev set."""

import math
from collections.abc import Sequence

import numpy as np

from rennet.text.annotation import ModelOutput
from rennet.text.conventions import Conventions

# The fit starts from these weights and is drawn back to them, so a tiny dev set moves them little.
PRIOR = (1.0, 2.0, 0.0, 0.0, 0.0, 0.0)
PULL = 0.5
MAX_SENTENCES = 2000


def features(sentence: ModelOutput) -> tuple[float, ...]:
    """A constant, the mean, worst and total log-probability, the length and the length ratio."""
    log_probs = [max(value, -20.0) for value in sentence.log_probs.tolist()] or [0.0]
    total = sum(log_probs)
    return (
        1.0,
        total / len(log_probs),
        min(log_probs) / 4,
        -math.log1p(abs(total)),
        math.log(len(log_probs) / 10),
        math.log((len(sentence.text) + 5) / (len(sentence.source) + 5)),
    )


def confidence(conventions: Conventions, sentence: ModelOutput) -> float:
    """The chrF to expect of `sentence`, from 0 to 1."""
    weights = conventions.confidence if len(conventions.confidence) == len(PRIOR) else PRIOR
    logit = sum(weight * value for weight, value in zip(weights, features(sentence), strict=True))
    return (1 + math.tanh(logit / 2)) / 2


def calibrate(
    conventions: Conventions, sentences: Sequence[ModelOutput], references: Sequence[str]
) -> Conventions:
    """`conventions` with the confidence fitted to the translations of a dev set."""
    from sacrebleu.metrics.chrf import CHRF

    pairs = list(zip(sentences, references, strict=True))[:MAX_SENTENCES]
    if not pairs:
        return conventions
    metric = CHRF()
    chrf = np.array([metric.sentence_score(each.text, [right]).score for each, right in pairs])
    x, y = np.array([features(each) for each, _ in pairs]), chrf / 100
    # The loss never curves more than this, so steps by it cannot overshoot as Newton's can.
    step = np.linalg.inv(x.T @ x / 4 + PULL * np.eye(len(PRIOR)))
    weights = np.array(PRIOR)
    for _ in range(200):
        expected = (1 + np.tanh(x @ weights / 2)) / 2
        weights -= step @ (x.T @ (expected - y) + PULL * (weights - PRIOR))
    return conventions.model_copy(update={"confidence": tuple(weights.round(4).tolist())})
