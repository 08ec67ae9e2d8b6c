"""A sample of the corpus with its words linked, and the lexicon that counting those links gives."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import NamedTuple

import regex

from rennet.text.lexicon import LINKED_WORD, NUMERAL, STEM, Headword, Lexicon, Stems, words_of
from rennet.text.writing import plain
from rennet.tokens.ragged import Ragged
from rennet.tokens.word_links import UNLINKED, find_links

Pair = tuple[str, str]
Range = tuple[int, int]  # of characters

_MOST_CHARACTERS = 5_000_000  # of the sources; a larger corpus is sampled
_NUMERAL_SAMPLE = 30_000  # pairs
_THRESHOLD = 0.3
_MOSTLY_LINKED = 0.8
_PARTNER_SHARE = 0.03  # of the occurrences of either stem
_OCCURRENCES = 40  # of a word that vote on its translation: those in the shortest pairs
_MOST_ALONE, _WORD_LENGTH = 5000, 20  # sources of one word beside a sample, and their characters
_ALONE, _LONGEST = 10, 3  # the votes of a pair whose source is one word, and its target's words
_GLUE = "'’-"
_BEFORE, _AFTER = regex.compile(rf"(?r)[\w{_GLUE}]*+$"), regex.compile(rf"[\w{_GLUE}]*+")


class LinkedPair(NamedTuple):
    source: str
    target: str
    source_words: list[str]
    target_words: list[str]
    links: list[int]  # for each target word, the place of its source word, or UNLINKED

    def ranges(self) -> tuple[list[Range], list[Range]]:
        """Where the words of each side lie."""
        source, target = ([m.span() for m in LINKED_WORD.finditer(side)] for side in self[:2])
        return source, target

    def translating(self, first: int, last: int) -> tuple[int, int] | None:
        """The first and last target word for these source words, if no other's lies between."""
        found = [at for at, link in enumerate(self.links) if first <= link <= last]
        between = self.links[found[0] : found[-1]] if found else ()
        if found and all(link == UNLINKED or first <= link <= last for link in between):
            return found[0], found[-1]
        return None


class LinkedCorpus:
    def __init__(
        self,
        sources: Sequence[str],
        targets: Sequence[str],
        seed: int,
        most: int = _MOST_CHARACTERS,
    ) -> None:
        share = min(most / max(sum(map(len, sources)), 1), 1)
        rows = random.Random(seed).sample(range(len(sources)), round(share * len(sources)))
        rows += _words_alone(sources, set(rows))
        self.rows = rows  # where each of the pairs is in the corpus
        texts = [[plain(sources[row]) for row in rows], [targets[row] for row in rows]]
        words = [list(map(LINKED_WORD.findall, side)) for side in texts]
        self._stems = [[[word.lower()[:STEM] for word in row] for row in side] for side in words]
        self._counts = [Counter(chain.from_iterable(side)) for side in self._stems]
        found = find_links(*map(_numbered, self._stems, self._counts), threshold=_THRESHOLD)
        values = found.values.tolist()
        places = zip(found.starts.tolist(), found.lengths.tolist(), strict=True)
        links = [values[start : start + length] for start, length in places]
        self.pairs = list(map(LinkedPair, *texts, *words, links))  # in a random order

    @property
    def target_counts(self) -> Counter[str]:
        return self._counts[1]

    def counts(self, source: str, target: str) -> tuple[int, int]:
        """The links between two stems, and the occurrences of the first."""
        return self._links[source, target], self._counts[0][source]

    @cached_property
    def _links(self) -> Counter[Pair]:
        return Counter(
            (source[link], stem)
            for source, target, pair in zip(*self._stems, self.pairs, strict=True)
            for stem, link in zip(target, pair.links, strict=True)
            if link != UNLINKED
        )

    @cached_property
    def numerals(self) -> set[str]:
        return _numerals(self.pairs[:_NUMERAL_SAMPLE])

    @cached_property
    def lexicon(self) -> Lexicon:
        links = self._links
        back = {(target, source): count for (source, target), count in links.items()}
        sources, targets = self._counts
        stems = _stems(links, sources, targets), _stems(back, targets, sources)
        for stem in sorted(word[:STEM] for word in self.numerals if word.isalpha()):
            if stems[0].get(stem, (0, ""))[0] > _MOSTLY_LINKED:
                stems[0][stem] = NUMERAL, stems[0][stem][1]
        return Lexicon(dict(self._headwords()), *stems)

    def _headwords(self) -> dict[str, Headword]:
        places = defaultdict(list)
        for pair in sorted(self.pairs, key=lambda pair: len(pair.source_words)):
            for at, word in enumerate(pair.source_words):
                places[word.lower()].append((pair, at))
        spellings = _spellings(pair.source_words for pair in self.pairs)
        return {
            word: Headword(spellings[word], len(its), *self._commonest(its[:_OCCURRENCES]))
            for word, its in places.items()
            if not word[0].isdigit()
        }

    def _commonest(self, places: list[tuple[LinkedPair, int]]) -> tuple[str, float]:
        """A word's translation and its chance. A pair that has the word alone counts for most.

        In a sentence, "merci" is linked to "thank" alone. Where the word by itself has two words
        for its translation, a link to either of them is a vote for both.
        """
        found = [(self._translation(pair, at), len(pair.source_words) == 1) for pair, at in places]
        alone = [text for text, is_alone in found if is_alone and text]
        whole = {part: text for text in alone if text.count(" ") == 1 for part in text.split()}
        votes = Counter[str | None]()
        for text, is_alone in found:
            vote = text if text is None or text in alone else whole.get(text, text)
            votes[vote] += _ALONE if is_alone else 1
        total = votes.total()
        del votes[None]
        ((best, count),) = votes.most_common(1) or [("", 0)]
        return best or "", round(count / (total + 1), 2)

    def _translation(self, pair: LinkedPair, at: int) -> str | None:
        """The words that are linked to a source word, as they would be written on their own."""
        alone = len(pair.source_words) == 1 and 0 < len(pair.target_words) <= _LONGEST
        if not (found := (0, len(pair.target_words) - 1) if alone else pair.translating(at, at)):
            return None
        first, last = found
        if first == last and (word := pair.target_words[first].lower()) in self._free_words:
            return self._target_spellings[word]
        places = [match.span() for match in LINKED_WORD.finditer(pair.target)]
        return self.target_text(pair, places[first][0], places[last][1])

    def target_text(self, pair: LinkedPair, start: int, end: int) -> str:
        """A stretch of a target, widened to whole words, without the capital of a sentence."""
        target = pair.target
        if start and target[start - 1] in _GLUE:
            start = _BEFORE.search(target, 0, start).start()
        if target[end : end + 1] in _GLUE:
            end = _AFTER.match(target, end).end()
        text = target[start:end]
        if word := LINKED_WORD.match(text):
            return self._target_spellings.get(word[0].lower(), word[0]) + text[word.end() :]
        return text

    @cached_property
    def _target_spellings(self) -> dict[str, str]:
        return _spellings(pair.target_words for pair in self.pairs)

    @cached_property
    def _free_words(self) -> set[str]:
        """Those that can stand alone, as `eau` of `l'eau` can and `don` of `don't` cannot."""
        text = " ".join(pair.target for pair in self.pairs).lower()
        alone = Counter(word.strip('.,;:!?"«»“”„()') for word in text.split())
        counts = Counter(word.lower() for pair in self.pairs for word in pair.target_words)
        return {word for word, count in counts.items() if alone[word] > count / 10}


def _numbered(rows: list[list[str]], counts: Counter[str]) -> Ragged:
    ranks = {stem: rank for rank, (stem, _) in enumerate(counts.most_common())}
    return Ragged.of([[ranks[stem] for stem in row] for row in rows])


def _stems(links: dict[Pair, int], own: Counter[str], others: Counter[str]) -> Stems:
    """`links` counts those between each two stems, and the counters their occurrences."""
    linked, partners = Counter[str](), defaultdict(list)
    for (stem, other), count in links.items():
        linked[stem] += count
        if count >= _PARTNER_SHARE * (1 + min(own[stem], others[other])):
            partners[stem].append(other)
    return {
        stem: (round(min(count / (own[stem] + 1), 1), 2), " ".join(partners[stem]))
        for stem, count in linked.items()
    }


def _spellings(rows: Iterable[list[str]]) -> dict[str, str]:
    """Each word's commonest spelling where it opens no text. If it always does, its lower case."""
    inner, opening = Counter[str](), set[str]()
    for row in rows:
        inner.update(row[1:])
        opening.update(row[:1])
    usual = {word.lower(): word.lower() if word.istitle() else word for word in sorted(opening)}
    return usual | {word.lower(): word for word, _ in reversed(inner.most_common())}


def _numerals(pairs: Sequence[LinkedPair]) -> set[str]:
    """Number words such as "three", known by the words that follow both them and digits."""
    bigrams = [bigram for pair in pairs for bigram in pairwise(map(str.lower, pair.source_words))]
    as_first, as_second = (Counter(bigram[side] for bigram in bigrams) for side in (0, 1))
    after_digits = Counter(second for first, second in bigrams if first[0].isdigit())
    counted = {word for word, n in after_digits.items() if n > max(2, as_second[word] / 30)}
    counting = Counter(first for first, second in bigrams if second in counted)
    return {word for word, n in counting.items() if n > max(4, as_first[word] / 5)}


def _words_alone(sources: Sequence[str], taken: set[int]) -> list[int]:
    """The other rows whose source is one word. They are few, and say most about that word."""
    short = (row for row, text in enumerate(sources) if len(text) <= _WORD_LENGTH)
    rows = (row for row in short if row not in taken and len(words_of(sources[row])) == 1)
    return list(islice(rows, _MOST_ALONE))
