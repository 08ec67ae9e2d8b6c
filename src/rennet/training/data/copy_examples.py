"""Extra pairs, made from the corpus, that teach the model to carry things over.

Linked words become slots, made-up names or numbers on both sides, or get slots beside them, as
placeholders, tags and emoji stand in real text.
"""

import random
import string
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import regex

from rennet.tokens.ragged import Ragged
from rennet.tokens.reserved import SLOTS
from rennet.tokens.tokenizer import NAME_OR_NUMBER, NUMBER
from rennet.tokens.word_links import UNLINKED, find_links

COPY_SHARE = 0.1  # of the corpus
_MAX_EXAMPLES = 20_000
_SAMPLE = 12_000  # pairs to choose from, or two for each example if that is more
_WORD = regex.compile(r"\p{Han}|[[\p{L}\p{M}]--\p{Han}]+|" + NUMBER, regex.V1)

Pair = tuple[str, str]
_Range = tuple[int, int]


class _Link(NamedTuple):
    source: _Range
    target: _Range
    kind: Literal["name", "number", "word"]


def copy_examples(sources: Sequence[str], targets: Sequence[str], seed: int) -> list[Pair]:
    chance = random.Random(seed)
    count = min(int(COPY_SHARE * len(sources)), _MAX_EXAMPLES)
    rows = chance.sample(range(len(sources)), min(len(sources), max(_SAMPLE, 2 * count)))
    pairs = [(sources[row], targets[row]) for row in rows]
    linked = [item for item in zip(pairs, _word_links(pairs), strict=True) if item[1]]
    if not linked:
        return []
    named = [item for item in linked if any(link.kind == "name" for link in item[1])]
    numbered = [item for item in linked if any(link.kind == "number" for link in item[1])]
    chosen = chance.choices(linked, k=count * 2 // 5)
    for pool, share in ((named, 0.35), (numbered, 0.25)):  # a few pairs must not flood the rest
        chosen += chance.choices(pool, k=min(int(share * count), 5 * len(pool))) if pool else []
    substitution = _Substitution(chance, pairs)
    return [substitution.apply(pair, links) for pair, links in chosen]


def _word_links(pairs: Sequence[Pair]) -> list[list[_Link]]:
    """The sure, one-to-one links between the longer words of each pair."""
    source, target = (_numbered(side) for side in zip(*pairs, strict=True))
    if not (source.values.size and target.values.size):
        return [[] for _ in pairs]
    positions = find_links(source, target, threshold=0.6)
    numerals = _numerals([source for source, _ in pairs])
    return [
        _links_of(pair, positions.values[start : start + length].tolist(), numerals)
        for pair, start, length in zip(pairs, positions.starts, positions.lengths, strict=True)
    ]


def _numerals(texts: Sequence[str]) -> set[str]:
    """Number words such as "three", known by the words that follow both them and digits."""
    bigrams = [bigram for text in texts for bigram in pairwise(_WORD.findall(text.lower()))]
    as_first, as_second = (Counter(bigram[side] for bigram in bigrams) for side in (0, 1))
    after_digits = Counter(second for first, second in bigrams if first[0].isdigit())
    counted = {word for word, n in after_digits.items() if n > max(2, as_second[word] / 30)}
    counting = Counter(first for first, second in bigrams if second in counted)
    return {word for word, n in counting.items() if n > max(4, as_first[word] / 5)}


def _numbered(texts: Sequence[str]) -> Ragged:
    rows = [[word.lower() for word in _WORD.findall(text)] for text in texts]
    ranked = Counter(word for row in rows for word in row).most_common()
    numbers = {word: rank for rank, (word, _) in enumerate(ranked)}
    return Ragged.of([[numbers[word] for word in row] for row in rows])


def _links_of(pair: Pair, positions: list[int], numerals: set[str]) -> list[_Link]:
    words, links = list(_WORD.finditer(pair[0])), []
    for target, position in zip(_WORD.finditer(pair[1]), positions, strict=True):
        if position == UNLINKED:
            continue
        source = words[position]
        shared = source[0] == target[0] and NAME_OR_NUMBER.fullmatch(source[0])
        if source[0].lower() in numerals or (shared and source[0][0].isdigit()):
            links.append(_Link(source.span(), target.span(), "number"))
        elif shared or max(len(source[0]), len(target[0])) > 3:
            links.append(_Link(source.span(), target.span(), "name" if shared else "word"))
    return links


class _Substitution:
    def __init__(self, chance: random.Random, pairs: Sequence[Pair]) -> None:
        self._chance = chance
        words = {word.lower() for pair in pairs[:5000] for word in _WORD.findall(" ".join(pair))}
        cased = sorted(word for word in words if word.isalpha() and word.islower())
        self._words: list[str] = cased or ["a"]

    def apply(self, pair: Pair, links: list[_Link]) -> Pair:
        chance = self._chance
        slots = chance.sample(SLOTS, len(SLOTS))
        links = sorted(chance.sample(links, len(links)), key=lambda link: link.kind == "word")
        links = links[: chance.choice((1, 1, 1, 2, 2, 3))]
        forms = [self._form(link, slots) for link in links]
        source = _rewrite(pair[0], [link.source for link in links], forms)
        target = _rewrite(pair[1], [link.target for link in links], forms)
        edge = chance.choices(("{}", "{} " + slots[0], slots[0] + " {}"), (18, 1, 1))[0]
        return edge.format(source), edge.format(target)

    def _form(self, link: _Link, slots: list[str]) -> str:
        """What takes the word's place on both sides, with {} for the word itself."""
        a, b = slots.pop(), slots.pop()
        name, other, number = self._name(), self._name(), self._number()
        if link.kind == "number":
            weights = {number: 80, a: 20}
        elif link.kind == "name":
            weights = {name: 56, f"{name} {other}": 26, f"{name}-{other}": 3, a: 15}
        else:
            weights = {a: 55, f"{a}{{}}{b}": 12, f"{{}} {a}": 10, f"{a} {{}}": 10}
            weights |= {f"{{}} {number}": 5, name: 4 * bool(link.source[0])}
        return self._chance.choices(list(weights), list(weights.values()))[0]

    def _number(self) -> str:
        chance = self._chance
        fraction = f"{chance.choice('..,,:/-')}{chance.randrange(100)}" * (chance.random() < 0.15)
        return f"{chance.randrange(10 ** chance.randint(1, 6))}{fraction}"

    def _name(self) -> str:
        """The start of one word and the end of another, with some stray letters between."""
        chance = self._chance
        first, last = chance.choices(self._words, k=2)
        stray = "".join(chance.choices(string.ascii_lowercase, k=chance.choice((0, 0, 1, 2, 4))))
        ending = chance.choice((last[-chance.randint(1, 4) :], last[: chance.randint(2, 4)]))
        vowel = chance.choice("aaio") if chance.random() < 0.25 else ""
        return (first[: chance.randint(1, 4)] + stray + ending + vowel).capitalize()


def _rewrite(text: str, spans: list[_Range], forms: list[str]) -> str:
    for (start, end), form in sorted(zip(spans, forms, strict=True), reverse=True):
        text = text[:start] + form.format(text[start:end]) + text[end:]
    return text
