"""The corpus's own dictionary, counted from its word links. It is stored in the model's folder.

It answers for a word that stands alone, and shows where an output drops or invents a word.
"""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, Self

import regex

from rennet.text.writing import UNSPACED
from rennet.tokens.reserved import RESERVED
from rennet.tokens.tokenizer import NUMBER

# What gets a link. Unlike a word as a reader sees it, it ends at an apostrophe or a hyphen.
LINKED_WORD = regex.compile(rf"{NUMBER}|[^\s\p{{P}}{UNSPACED}{RESERVED}]++|[{UNSPACED}]\p{{M}}*+")
STEM = 5  # letters. Words that start alike are counted as one, which makes the most of few pairs
_REMEMBERED = 20_000


class Headword(NamedTuple):
    """A source word."""

    spelling: str  # as it is mostly written inside a sentence
    seen: int  # times
    translation: str = ""  # its commonest
    chance: float = 0.0  # that this one is right


class Faults(NamedTuple):
    """How many words have no partner, each counted by its weight."""

    dropped: float = 0.0  # of the source
    invented: float = 0.0  # of the output


# For each stem, its weight and the other side's stems that it may translate, between spaces. The
# weight is how often it has a link: near 1 for a noun, and low for a particle.
Stems = dict[str, tuple[float, str]]


@dataclass(frozen=True)
class Lexicon:
    """That of a model which has none is empty, and finds no fault.

    The fields are as the file has them, so that it loads at once.
    """

    words: dict[str, tuple[str, int, str, float]] = field(default_factory=dict)  # by lower case
    source_stems: Stems = field(default_factory=dict)
    target_stems: Stems = field(default_factory=dict)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**json.loads(data))

    def __bytes__(self) -> bytes:
        stored = {each.name: getattr(self, each.name) for each in fields(self)}
        return json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode()

    def look_up(self, word: str) -> Headword | None:
        found = self.words.get(word.lower())
        return Headword(*found) if found else None

    def extended(self, newer: "Lexicon") -> "Lexicon":
        """Both as one. A word gets the surer of its translations."""
        words = dict(self.words)
        for key, row in newer.words.items():
            new = Headword(*row)
            old = self.look_up(key) or new._replace(seen=0)
            best = max(new, old, key=lambda each: each.chance)
            words[key] = best._replace(seen=new.seen + old.seen)
        sides = (self.source_stems, newer.source_stems), (self.target_stems, newer.target_stems)
        return Lexicon(words, *(_joined(*side) for side in sides))

    def rarity(self, words: list[str]) -> float:
        """From 0 where all are common, to 1 where the corpus has none of them."""
        counts = [row[1] if (row := self.words.get(w)) else 0 for w in words if not w[0].isdigit()]
        return sum((1 + n) ** -0.5 for n in counts) / len(counts) if counts and self.words else 0.0

    def faults(self, source: list[str], output: list[str]) -> Faults:
        """Both are lists of words in lower case. One that both have is a copy, and no fault."""
        source, output = ([word[:STEM] for word in side] for side in (source, output))
        read, written, (of_source, of_target) = set(source), set(output), self._partners
        dropped = sum(w for w, its in map(of_source, read - written) if written.isdisjoint(its))
        invented = sum(w for w, its in map(of_target, written - read) if read.isdisjoint(its))
        for stem, count in Counter(output).items() if len(written) < len(output) else ():
            if count > 1:  # more often, perhaps, than the source gives cause for
                weight, partners = of_target(stem)
                causes = sum(each == stem or each in partners for each in source)
                invented += weight * max(count - max(causes, 1), 0)
        return Faults(dropped, invented)

    @cached_property
    def _partners(self) -> list[Callable[[str], tuple[float, frozenset[str]]]]:
        def partners(stems: Stems, stem: str) -> tuple[float, frozenset[str]]:
            weight, its = stems.get(stem, (0.0, ""))
            return weight, frozenset(its.split())

        sides = self.source_stems, self.target_stems
        return [lru_cache(_REMEMBERED)(partial(partners, side)) for side in sides]


def _joined(older: Stems, newer: Stems) -> Stems:
    both = {
        stem: (weight, " ".join(sorted({*its.split(), *newer[stem][1].split()})))
        for stem, (weight, its) in older.items()
        if stem in newer
    }
    return older | newer | both


def words_of(text: str) -> list[str]:
    return list(LINKED_WORD.findall(text.lower()))
