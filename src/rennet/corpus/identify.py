"""Which side of a corpus a text is in the language of, by the triples of its letters."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample

_LEARNT, _JUDGED = 200_000, 20_000  # characters
_OTHER = regex.compile(r"[^\p{L}\p{M}\p{S}'’]+")
_TRUST = 3  # sightings of a context, at which it counts as much as the shorter one
_WEAK, _LARGE_ALPHABET = 0.1, 300  # nats saved for a letter of its own text; letters
_PARTS, _PART_LINES = 10, 30  # of a file that may change its language
_FLOOR = -1.0  # how far below it another language lies says nothing more
_CHANCE = 2.0  # by which the likeness of a single pair may mislead
_LEAST_LIKENESS = -0.3  # a word list or another domain is above it, and a sister language below


class LetterModel:
    """A model of how one side of a corpus spells its words."""

    def __init__(self, texts: Sequence[str]) -> None:
        learnt = _letters(texts[1::2] or texts, _LEARNT)
        self._counts, self._scripts = Counter(_grams(learnt)), _scripts(learnt)
        self._own = self._saving(_letters(texts[::2], _JUDGED))
        self._is_weak = self._own < _WEAK or len(set(learnt)) > _LARGE_ALPHABET

    def likeness(self, texts: Sequence[str]) -> float:
        """1 for the side's own texts, and well under 0 for another language.

        A model of too little text, or of too many letters, can only rule out another script.
        """
        letters = _letters(texts, _JUDGED)
        if not self._is_weak:
            return self._saving(letters) / self._own
        shared = sum(
            min(share, self._scripts.get(name, 0)) for name, share in _scripts(letters).items()
        )
        return 2 * shared - 1 + math.tanh(self._saving(letters) - self._own)

    def has(self, letter: str) -> bool:
        return letter in self._counts

    def _saving(self, text: str) -> float:
        """The nats a letter that this model saves, against the text's own letter frequencies."""
        counts, own, total = self._counts, Counter(text), 0.0
        for end in range(3, len(text) + 1):
            chance = 1 / 1000
            for start in range(end - 1, end - 4, -1):
                seen = counts[text[start : end - 1]]
                chance = (counts[text[start:end]] + _TRUST * chance) / (seen + _TRUST)
            total += math.log(chance * len(text) / own[text[end - 1]])
        return total / max(len(text) - 2, 1)


class Fit(NamedTuple):
    score: float
    swapped: bool
    shared: tuple[
        bool, bool
    ]  # whether it has the corpus's source language, and its target language


class Identifier:
    def __init__(self, corpus: Corpus) -> None:
        self._sides = LetterModel(corpus.sources), LetterModel(corpus.targets)

    def side_of(self, texts: Sequence[str]) -> int | None:
        """0 for the source language, 1 for the target language, and None for neither."""
        source, target = (side.likeness(texts) for side in self._sides)
        return None if max(source, target) < _LEAST_LIKENESS else int(target > source)

    def has_both(self, lines: Sequence[str]) -> bool:
        """Whether some stretches are of each side's language alone, or else every other line is."""
        size = max(math.ceil(len(lines) / _PARTS), _PART_LINES)
        parts = [lines[at : at + size] for at in range(0, len(lines), size)]
        parts = [part for part in (*parts, lines[::2], lines[1::2]) if len(part) >= _PART_LINES]
        fits = {
            tuple(
                side.likeness(sample(part, 2 * _PART_LINES)) > _LEAST_LIKENESS
                for side in self._sides
            )
            for part in parts
        }
        return {(True, False), (False, True)} <= fits

    def fit(self, firsts: Sequence[str], seconds: Sequence[str]) -> Fit:
        """Of two columns. They are taken as they come, unless the other order is clearly better."""
        source, target = self._sides
        orders = [
            (source.likeness(one), target.likeness(other))
            for one, other in ((firsts, seconds), (seconds, firsts))
        ]
        straight, crossed = (sum(max(each, _FLOOR) for each in order) for order in orders)
        swapped = crossed > straight + _CHANCE / math.sqrt(len(firsts))
        reads, writes = orders[swapped]
        return Fit(reads + writes, swapped, (reads > _LEAST_LIKENESS, writes > _LEAST_LIKENESS))

    def has_our_letters(self, texts: Sequence[str]) -> bool:
        """All that can be asked of a few words."""
        letters = _letters(texts, _JUDGED).replace(" ", "")
        known = sum(any(side.has(letter) for side in self._sides) for letter in letters)
        return known > len(letters) / 2


def _letters(texts: Sequence[str], most: int) -> str:
    """The words of an even sample, each after a space."""
    size = sum(map(len, sample(texts, 200))) / max(len(sample(texts, 200)), 1) + 1
    chosen = sample(texts, math.ceil(most / size))
    text = unicodedata.normalize("NFC", " ".join(["", *chosen, ""]).lower())
    return str(_OTHER.sub(" ", text))[: 2 * most]


def _scripts(letters: str) -> dict[str, float]:
    """Each script's share. The first word of a letter's name is its script."""
    found = Counter[str]()
    for letter, count in Counter(filter(str.isalpha, letters)).items():
        found[unicodedata.name(letter, "").partition(" ")[0]] += count
    return {name: count / found.total() for name, count in found.items()}


def _grams(text: str) -> Iterator[str]:
    return (text[at : at + size] for size in range(4) for at in range(len(text) - size + 1))
