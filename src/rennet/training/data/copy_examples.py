"""Extra pairs, made from the corpus, that teach the model to carry things over.

Linked words become slots, made-up names or numbers on both sides, or get slots beside them, as
placeholders, tags and emoji stand in real text. Some are set in brackets or quotes.
"""

import random
import string
from collections.abc import Sequence
from typing import Literal, NamedTuple

import regex

from rennet.text.writing import TITLE
from rennet.tokens.reserved import SLOTS
from rennet.tokens.tokenizer import NAME_OR_NUMBER
from rennet.tokens.word_links import UNLINKED
from rennet.training.data.linked import LinkedCorpus, LinkedPair, Pair, Range

COPY_SHARE = 0.1  # of the corpus
_MAX_EXAMPLES = 20_000
_TITLED = regex.compile(rf"\b(?:{TITLE.pattern}|\p{{Lu}}(?=\.))\.? (?=\p{{Lu}})")
_SAMPLE = 12_000  # pairs to choose from, or two for each example if that is more


class _Link(NamedTuple):
    source: Range
    target: Range
    kind: Literal["name", "number", "word"]


def copy_examples(corpus: LinkedCorpus, seed: int) -> list[Pair]:
    chance = random.Random(seed)
    count = min(int(COPY_SHARE * len(corpus.pairs)), _MAX_EXAMPLES)
    pairs = corpus.pairs[: max(_SAMPLE, 2 * count)]
    numerals = corpus.numerals
    linked = [(pair, links) for pair in pairs if (links := _links_of(pair, numerals))]
    if not linked:
        return []
    named = [item for item in linked if any(link.kind == "name" for link in item[1])]
    numbered = [item for item in linked if any(link.kind == "number" for link in item[1])]
    chosen = chance.choices(linked, k=count * 2 // 5)
    titled = [item for pair in corpus.pairs for item in _titled(pair)]
    # A few pairs must not flood the rest.
    for pool, share, turns in ((named, 0.3, 5), (numbered, 0.25, 5), (titled, 0.05, 10)):
        chosen += chance.choices(pool, k=min(int(share * count), turns * len(pool))) if pool else []
    substitution = _Substitution(chance, pairs)
    return [substitution.apply(pair, links) for pair, links in chosen]


def _titled(pair: LinkedPair) -> list[tuple[LinkedPair, list[_Link]]]:
    """The pair with the name after its title, such as `Mr.`, if it has one. These are rare."""
    if not (title := _TITLED.search(pair.source)):
        return []
    links = (link for link in _links_of(pair, set()) if link.kind == "name")
    return [(pair, [link]) for link in links if link.source[0] == title.end()]


def _links_of(pair: LinkedPair, numerals: set[str]) -> list[_Link]:
    """The one-to-one links between its longer words."""
    (sources, targets), links = pair.ranges(), []
    for target, place, link in zip(pair.target_words, targets, pair.links, strict=True):
        if link == UNLINKED or pair.links.count(link) > 1:
            continue
        source = pair.source_words[link]
        shared = source == target and NAME_OR_NUMBER.fullmatch(source)
        if source.lower() in numerals or (shared and source[0].isdigit()):
            links.append(_Link(sources[link], place, "number"))
        elif shared or max(len(source), len(target)) > 3:
            links.append(_Link(sources[link], place, "name" if shared else "word"))
    return links


class _Substitution:
    def __init__(self, chance: random.Random, pairs: Sequence[LinkedPair]) -> None:
        self._chance = chance
        words = {w.lower() for pair in pairs[:5000] for w in pair.source_words + pair.target_words}
        cased = sorted(word for word in words if word.isalpha() and word.islower())
        self._words: list[str] = cased or ["a"]

    def apply(self, pair: LinkedPair, links: list[_Link]) -> Pair:
        chance = self._chance
        slots = chance.sample(SLOTS, len(SLOTS))
        links = sorted(chance.sample(links, len(links)), key=lambda link: link.kind == "word")
        links = links[: chance.choice((1, 1, 1, 2, 2, 3))]
        forms = [self._form(link, slots) for link in links]
        source = _rewrite(pair.source, [link.source for link in links], forms)
        target = _rewrite(pair.target, [link.target for link in links], forms)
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
            weights |= {"({})": 4, '"{}"': 4}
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


def _rewrite(text: str, spans: list[Range], forms: list[str]) -> str:
    for (start, end), form in sorted(zip(spans, forms, strict=True), reverse=True):
        text = text[:start] + form.format(text[start:end]) + text[end:]
    return text
