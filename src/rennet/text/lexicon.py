"""The corpus's own dictionary, counted from its word links. It is stored in the model's folder.

It answers for a word that stands alone, and shows where an output drops or invents a word.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple, Self

import regex

from rennet.text.writing import UNSPACED
from rennet.tokens.reserved import RESERVED
from rennet.tokens.tokenizer import NUMBER

# What gets a link. Unlike a word as a reader sees it, it ends at an apostrophe or a hyphen.
LINKED_WORD = regex.compile(rf"{NUMBER}|[^\s\p{{P}}{UNSPACED}{RESERVED}]++|[{UNSPACED}]\p{{M}}*+")
STEM = 5  # letters. Words that start alike are counted as one, which makes the most of few pairs
NUMERAL = 1.5  # the weight of a word for a number, above any other
_BORROWED = 0.03  # of the stems
_TAUGHT = 3  # sightings, from which the corpus knows a word better than a dictionary does
_LISTED = 0.9  # the chance that a dictionary is right
_TERM_WORDS = 4
_EXPLAINING = 3  # more words than its headword make a sense an explanation, which fits no sentence
_REMEMBERED, _REMEMBERED_TEXTS, _REMEMBERED_LENGTH = 20_000, 8192, 300  # stems; texts; characters

Words = tuple[str, ...]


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
    number: bool = False  # whether a word for a number is among the dropped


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
    # The entries of the user's dictionary that the corpus does not teach, by their first word.
    terms: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    corrections: list[tuple[str, str]] = field(default_factory=list)  # a few that it was adapted to

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**json.loads(data))

    def __bytes__(self) -> bytes:
        stored = {each.name: getattr(self, each.name) for each in fields(self)}
        return json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode()

    def look_up(self, word: str) -> Headword | None:
        found = self.words.get(word.lower())
        return Headword(*found) if found else None

    def extended(self, newer: "Lexicon", trust: float = 1.0) -> "Lexicon":
        """Both as one. A word gets the surer of its translations; `trust` scales the newer."""
        words = dict(self.words)
        for key, row in newer.words.items():
            new = Headword(*row[:3], round(row[3] * trust, 2))
            old = self.look_up(key) or new._replace(seen=0)
            best = max(new, old, key=lambda each: each.chance)
            words[key] = best._replace(seen=new.seen + old.seen)
        sides = (self.source_stems, newer.source_stems), (self.target_stems, newer.target_stems)
        source, target = (_joined(*side) for side in sides)
        return Lexicon(words, source, target, self.terms | newer.terms, self.corrections)

    def adapted(self, newer: "Lexicon") -> "Lexicon":
        """Both as one, without the dictionary's entries that the newer pairs have a say on."""
        taught = newer.words.keys()
        terms = {
            first: [term for term in its if not taught >= set(words_of(term[0]))]
            for first, its in self.terms.items()
        }
        overruled = taught & terms.keys()
        words = {key: row for key, row in self.words.items() if key not in overruled}
        kept = replace(self, words=words, terms={first: its for first, its in terms.items() if its})
        return kept.extended(newer)

    def with_dictionary(self, entries: Iterable[tuple[str, str]]) -> "Lexicon":
        """A word gets its first sense, unless the corpus's own translation is among its senses."""
        senses: dict[str, list[str]] = {}
        for source, target in entries:
            if 0 < len(words_of(source)) <= _TERM_WORDS:
                senses.setdefault(source, []).append(target)
        words, terms, links = dict(self.words), dict(self.terms), set[tuple[str, str]]()
        for source, targets in senses.items():
            parts = words_of(source)
            known = [self.look_up(part) or Headword(part, 0) for part in parts]
            is_short = len(words_of(targets[0])) < len(parts) + _EXPLAINING
            if is_short and min(word.seen for word in known) < _TAUGHT:
                terms[parts[0]] = [*terms.get(parts[0], ()), (source, targets[0])]
            if len(parts) == 1 and (known[0].seen < _TAUGHT or known[0].chance < 0.5):
                own = known[0].translation
                sense = own if own in targets else targets[0]
                words[parts[0]] = Headword(source, known[0].seen + 1, sense, _LISTED)
            links |= {(s[:STEM], t[:STEM]) for s in parts for t in words_of(" ".join(targets))}
        source_stems = _joined(self.source_stems, _listed(links))
        target_stems = _joined(self.target_stems, _listed((t, s) for s, t in links))
        return Lexicon(words, source_stems, target_stems, terms, self.corrections)

    def terms_in(self, text: str) -> list[tuple[str, str]]:
        """Those that may be there, by their first word."""
        if not self.terms:
            return []
        return [term for word in set(words_of(text)) for term in self.terms.get(word, ())]

    def rarity(self, words: Words) -> float:
        """From 0 where all are common, to 1 where the corpus has none of them."""
        counts = [row[1] if (row := self.words.get(w)) else 0 for w in words if not w[0].isdigit()]
        return sum((1 + n) ** -0.5 for n in counts) / len(counts) if counts and self.words else 0.0

    def is_new(self, word: str, side: int) -> bool:
        """Whether no source (0) or no target (1) has it, or a linked word that starts like it."""
        stems = (self.source_stems, self.target_stems)[side]
        return word[:STEM] not in stems and (side == 1 or word not in self.words)

    @cached_property
    def borrows(self) -> bool:
        """Whether the targets have some of the sources' words, as they cannot in another script."""
        some = [stem for stem in islice(self.source_stems, 0, None, 10) if stem.isalpha()]
        return sum(stem in self.target_stems for stem in some) > _BORROWED * len(some)

    @cached_property
    def faults(self) -> Callable[[Words, Words], Faults]:
        """Of a source and an output. A word that both have is a copy, and no fault."""
        return lru_cache(_REMEMBERED_TEXTS // 2)(self._faults)

    def _faults(self, *sides: Words) -> Faults:
        source, output = ([word[:STEM] for word in side] for side in sides)
        read, written, (of_source, of_target) = set(source), set(output), self._partners
        dropped = [w for w, its in map(of_source, read - written) if written.isdisjoint(its)]
        invented = sum(w for w, its in map(of_target, written - read) if read.isdisjoint(its))
        for stem, count in Counter(output).items() if len(written) < len(output) else ():
            if count > 1:  # more often, perhaps, than the source gives cause for
                weight, partners = of_target(stem)
                causes = sum(each == stem or each in partners for each in source)
                invented += weight * max(count - max(causes, 1), 0)
        return Faults(sum(dropped), invented, NUMERAL in dropped)

    def partners(self, source: list[str], target: list[str]) -> list[list[bool]]:
        """For each target word and source word, whether one may translate the other."""
        sources, targets = (
            [{part[:STEM] for part in words_of(word) or (word,)} for word in side]
            for side in (source, target)
        )
        known = [stems.union(*(self._partners[0](stem)[1] for stem in stems)) for stems in sources]
        return [[not stems.isdisjoint(its) for its in known] for stems in targets]

    @cached_property
    def _partners(self) -> list[Callable[[str], tuple[float, frozenset[str]]]]:
        def partners(stems: Stems, stem: str) -> tuple[float, frozenset[str]]:
            weight, its = stems.get(stem, (0.0, ""))
            return weight, frozenset(its.split())

        sides = self.source_stems, self.target_stems
        return [lru_cache(_REMEMBERED)(partial(partners, side)) for side in sides]


def _listed(links: Iterable[tuple[str, str]]) -> Stems:
    partners: dict[str, list[str]] = {}
    for stem, other in sorted(links):
        partners.setdefault(stem, []).append(other)
    return {stem: (_LISTED, " ".join(others)) for stem, others in partners.items()}


def _joined(older: Stems, newer: Stems) -> Stems:
    both = {
        stem: (weight, " ".join(sorted({*its.split(), *newer[stem][1].split()})))
        for stem, (weight, its) in older.items()
        if stem in newer
    }
    return older | newer | both


def words_of(text: str) -> Words:
    """In lower case. Search, confidence and the checks all ask about the same short texts."""
    return _cut(text) if len(text) > _REMEMBERED_LENGTH else _cut_once(text)


def _cut(text: str) -> Words:
    return tuple(LINKED_WORD.findall(text.lower()))


_cut_once = lru_cache(_REMEMBERED_TEXTS)(_cut)
