"""What a run learns from beside its main corpus, and how much of each goes into an epoch."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import Self

from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.folder import AdditionKind, Contribution
from rennet.text.lexicon import STEM, words_of
from rennet.tokens.reserved import BACK_TRANSLATED, EXTRA_ORIGINS
from rennet.training.data.linked import LinkedCorpus, Pair

_DEV_PAIRS, _LINKED_CHARACTERS = 300, 800_000
_COMMON_WEIGHT = 0.4  # of a word's frequency alone, beside its links
_PRIOR = 2  # sightings in the main corpus that count as much as all else
# For at least this gain, an epoch has at most this many times the main corpus of an addition.
_WEIGHTS = {0.05: 3.0, 0.005: 1.0, -math.inf: 0.1}
_DICTIONARY_WEIGHT = 0.3
_MOST_WEIGHT = 4.0  # of all of them together
_OTHER_SIDE: dict[AdditionKind, AdditionKind] = {
    "source text": "target text",
    "target text": "source text",
}


@dataclass(frozen=True)
class Addition:
    """Text in one language has an empty list for the other, until it has been translated."""

    name: str
    kind: AdditionKind
    sources: list[str]
    targets: list[str]
    shared: tuple[bool, bool] = (True, True)  # whether each side is written as the main corpus's is

    def __len__(self) -> int:
        return max(len(self.sources), len(self.targets))

    @property
    def is_monolingual(self) -> bool:
        return self.kind not in ("extra", "words")

    @property
    def characters(self) -> int:
        return sum(map(len, self.targets or self.sources))

    def reversed(self) -> "Addition":
        kind = _OTHER_SIDE.get(self.kind, self.kind)
        return Addition(
            self.name, kind, self.targets, self.sources, (self.shared[1], self.shared[0])
        )

    def thinned(self, most: int) -> Self:
        """With at most this many, evenly spread."""
        rows = [number * len(self) // most for number in range(most)] if most < len(self) else None
        sources, targets = (
            [side[row] for row in rows] if side and rows is not None else side
            for side in (self.sources, self.targets)
        )
        return replace(self, sources=sources, targets=targets)

    def pairs(self, number: int) -> list[Pair]:
        """Each source opens with a sign of its origin, unless the output should be like its target.

        A user's text has no such sign, so the model then writes as the main corpus does.
        """
        signs = {
            "extra": EXTRA_ORIGINS[number % len(EXTRA_ORIGINS)],
            "target text": BACK_TRANSLATED,
        }
        sign = f"{signs[self.kind]} " if self.kind in signs else ""
        return [(sign + s, t) for s, t in zip(self.sources, self.targets, strict=True)]


def gain(main: LinkedCorpus, added: LinkedCorpus, dev: Corpus, *, fluency: bool) -> float:
    """The nats for each word by which an addition helps to predict the dev set's targets.

    A word is predicted from the source's words. Monolingual text has no new links to give, so with
    `fluency` it is also predicted from the word before it. Counting takes seconds, where training
    with and without the addition would take the budget twice.
    """
    common: Counter[str] = main.target_counts + added.target_counts
    total, gains = common.total(), []
    for pair in zip(sample(dev.sources, _DEV_PAIRS), sample(dev.targets, _DEV_PAIRS), strict=True):
        source, target = ([word[:STEM] for word in words_of(side)] for side in pair)
        for last, stem in pairwise(["", *target]) if source else ():
            usual = (common[stem] + 1) / (total + 1)
            links = [(*main.counts(each, stem), *added.counts(each, stem)) for each in source]
            order = [(*main.follows(last, stem), *added.follows(last, stem))]
            gains.append(_help(links, usual) + fluency * _help(order, usual))
    return fmean(gains or [0])


def _help(counts: list[tuple[int, int, int, int]], usual: float) -> float:
    """Each row has how often the word came with a cue, and how often the cue came: in the main
    corpus, and then in the addition. That stands in where the main corpus has seen little."""
    alone = helped = _COMMON_WEIGHT * usual * len(counts)
    for together, seen, its_together, its_seen in counts:
        guess = (usual + (its_together + usual) / (its_seen + 1)) / 2
        alone += (together + _PRIOR * usual) / (seen + _PRIOR)
        helped += (together + _PRIOR * guess) / (seen + _PRIOR)
    return math.log(helped / alone)


def linked(addition: Addition, seed: int) -> LinkedCorpus:
    few = addition.thinned(len(addition) * _LINKED_CHARACTERS // max(addition.characters, 1) + 1)
    return LinkedCorpus(few.sources, few.targets, seed)


def weighed(
    additions: Sequence[Addition], gains: Sequence[float | None], main: Corpus
) -> list[Contribution]:
    """No addition is seen more often than the main corpus, and a large one is taken in turns.

    One whose gain is not known yet is taken to help.
    """
    size, weights = sum(map(len, main.targets)), []
    for addition, its in zip(additions, gains, strict=True):
        most = next(w for least, w in _WEIGHTS.items() if its is None or its >= least)
        most = _DICTIONARY_WEIGHT if addition.kind == "words" else most
        most = _MOST_WEIGHT if addition.kind == "rehearsal" else most
        weights.append(min(addition.characters / size, most))
    scale = min(_MOST_WEIGHT / (sum(weights) or 1), 1)
    return [
        Contribution(
            name=addition.name,
            kind=addition.kind,
            count=len(addition),
            per_epoch=math.ceil(
                len(addition) * weight * scale * size / max(addition.characters, 1) - 1e-6
            ),
            weight=round(weight * scale, 3),
            gain=None if its is None else round(its, 3),
            helps=its is None or its >= sorted(_WEIGHTS)[1],
        )
        for addition, weight, its in zip(additions, weights, gains, strict=True)
    ]
