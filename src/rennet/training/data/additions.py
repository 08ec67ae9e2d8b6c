"""What a run learns from beside its main corpus, and how much of each goes into an epoch."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from statistics import fmean
from typing import Self

from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.fingerprints import are_among, fingerprints
from rennet.folder import AdditionKind, Contribution
from rennet.text.lexicon import STEM, words_of
from rennet.tokens.reserved import BACK_TRANSLATED, EXTRA_ORIGINS
from rennet.training.data.linked import LinkedCorpus, Pair

_DEV_PAIRS, _LINKED_CHARACTERS = 300, 1_100_000  # enough for a New Testament
_PRIOR = 2  # sightings of a source word that have no link
_LEAST_RELEVANCE = 0.04  # pairs in a muddled order get half as much
# A weight is an addition's text in an epoch, against the main corpus's.
_LEAST_WEIGHT, _DICTIONARY_WEIGHT, _FULL_WEIGHT = 0.05, 0.3, 3.0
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

    def overlap(self, corpus: Corpus, of_sides: Callable[[Iterable[bool]], bool]) -> list[bool]:
        """For each of its pairs or sentences, whether the corpus has any or all of its sides."""
        sides = (self.sources, corpus.sources), (self.targets, corpus.targets)
        found = [are_among(own, fingerprints(other)) for own, other in sides if own]
        return list(map(of_sides, zip(*found, strict=True)))

    def without(self, unwanted: Iterable[bool]) -> Self:
        kept = [not each for each in unwanted]
        sources, targets = (list(compress(side, kept)) for side in (self.sources, self.targets))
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


def evidence(links: LinkedCorpus, dev: Corpus) -> float:
    """The nats for each word by which these links predict a dev target better from its own source
    than from another. Counting takes a moment, where training with and without a corpus would take
    the budget twice."""
    sources, targets = (
        [[word[:STEM] for word in words_of(text)] or [""] for text in sample(side, _DEV_PAIRS)]
        for side in (dev.sources, dev.targets)
    )
    total = links.target_counts.total()

    def chance(stem: str, source: list[str]) -> float:
        counts = (links.counts(each, stem) for each in source)
        usual = (links.target_counts[stem] + 1) / (total + 1)
        return usual + fmean(together / (seen + _PRIOR) for together, seen in counts)

    return fmean(
        math.log(chance(stem, sources[row]) / chance(stem, sources[row - 1]))
        for row, target in enumerate(targets)
        for stem in target
    )


def linked(addition: Addition, seed: int) -> LinkedCorpus:
    return LinkedCorpus(addition.sources, addition.targets, seed, _LINKED_CHARACTERS)


def weighed(
    additions: Sequence[Addition], relevances: Sequence[float | None], main: Corpus, room: float
) -> list[Contribution]:
    """Each gets a weight by its relevance, and those that help also share the `room`: the weight
    that the budget has time for beside the main corpus. A large one is taken in turns.

    No addition is seen more often than the main corpus. One of unknown relevance is taken to help.
    """
    size = sum(map(len, main.targets))
    limits = [
        _limits(each.kind, its, each.characters / size)
        for each, its in zip(additions, relevances, strict=True)
    ]
    weights = _shared_out(limits, min(room, _MOST_WEIGHT))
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
            relevance=None if its is None else round(its, 3),
            helps=its is None or its >= _LEAST_RELEVANCE,
        )
        for addition, weight, its in zip(additions, weights, relevances, strict=True)
    ]


def _limits(kind: AdditionKind, relevance: float | None, whole: float) -> tuple[float, float]:
    """The least and the most weight of an addition, all of which would have the weight `whole`."""
    if kind in ("words", "rehearsal"):
        least = most = _DICTIONARY_WEIGHT if kind == "words" else _MOST_WEIGHT
    elif relevance is not None and relevance < _LEAST_RELEVANCE:
        least = most = _LEAST_WEIGHT
    else:
        least, most = _FULL_WEIGHT * (1 if relevance is None else relevance), _FULL_WEIGHT
    return min(least, whole), min(most, whole)


def _shared_out(limits: Sequence[tuple[float, float]], room: float) -> list[float]:
    """The least weights, raised in proportion for as long as their sum fits the room."""
    weights = [least for least, _ in limits]
    for _ in limits:  # each round but the last brings one to its most
        rising = sum(w for w, (_, most) in zip(weights, limits, strict=True) if w < most)
        factor = 1 + max(room - sum(weights), 0) / (rising or 1)
        weights = [min(w * factor, most) for w, (_, most) in zip(weights, limits, strict=True)]
    return weights
