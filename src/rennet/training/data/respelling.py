"""Rewriting an added corpus in the main corpus's spelling, by rules that the two corpora show.

A small language often has several spellings, and to a model each is another language. Where both
corpora translate one word by two that look alike, the differences are evidence for a rule.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Literal

import regex
from rapidfuzz.distance import Levenshtein

from rennet.corpus.profile import sample
from rennet.text.lexicon import LINKED_WORD, Lexicon

Rewrite = tuple[str, str]

_ALIKE = 0.4  # the least similarity of two spellings of one word
_MOST_RULES, _CANDIDATES = 24, 40
_LEAST_MENDED, _LEAST_SHARE = 4, 0.01  # of the edits, that a rule must save
_LONGEST = 3  # characters of a rule's either side

_SPACED_MARK = regex.compile(r" ([,.;:!?”’)»])(?!\S)|(?<!\S)([¿¡“‘(«]) ")


def learn_rules(added: Lexicon, main: Lexicon) -> list[Rewrite]:
    """For the side that the lexicons translate into. Each rule applies after the last."""
    pairs = [
        pair
        for word, row in added.words.items()
        if (own := main.look_up(word)) and own.translation and row[2]
        if Levenshtein.normalized_similarity(*(pair := (_apart(row[2]), _apart(own.translation))))
        >= _ALIKE
    ]
    pairs, rules = list(dict.fromkeys(pairs)), list[Rewrite]()
    least = max(_LEAST_MENDED, _LEAST_SHARE * sum(starmap(Levenshtein.distance, pairs)))
    while len(rules) < _MOST_RULES:
        candidates = Counter(edit for pair in pairs for edit in _edits(*pair))
        mended = {rule: _mended(rule, pairs) for rule, _ in candidates.most_common(_CANDIDATES)}
        best = max(mended, key=lambda rule: (mended[rule], -len(rule[0])), default=None)
        if best is None or mended[best] < least:
            break
        rules.append(best)
        pairs = [(word.replace(*best), right) for word, right in pairs]
    return rules


def respelt(texts: Sequence[str], rules: Sequence[Rewrite], main: Sequence[str]) -> list[str]:
    """With the rules applied, and accents and punctuation set as in `main`."""
    usual = "\n".join(sample(main, 2000))
    form = form_of(main)
    words: dict[str, str] = {}

    def word(match: "regex.Match[str]") -> str:
        if match[0] not in words:
            text = _apart(match[0])
            for rule in rules:
                text = text.replace(*rule)
            text = unicodedata.normalize(form, text)
            words[match[0]] = text[:1].upper() + text[1:] if match[0][0].isupper() else text
        return words[match[0]] or str(match[0])

    def mark(match: "regex.Match[str]") -> str:
        return str(match[0] if spaced[match[0]] else match[1] or match[2])

    spaced = Counter(match[0] for match in _SPACED_MARK.finditer(usual))
    spaced = Counter({text: 2 * n > usual.count(text.strip()) for text, n in spaced.items()})
    texts = [_SPACED_MARK.sub(mark, text) for text in texts]
    return [LINKED_WORD.sub(word, text) for text in texts] if rules else list(texts)


def form_of(texts: Sequence[str]) -> Literal["NFC", "NFD"]:
    """Whether their accents are composed with their letters, or apart."""
    text = "\n".join(sample(texts, 2000))
    is_apart = unicodedata.is_normalized("NFD", text) and not unicodedata.is_normalized("NFC", text)
    return "NFD" if is_apart else "NFC"


def in_words(rule: Rewrite) -> str:
    """An accent that stands alone is shown on a dotted circle."""
    old, new = (regex.sub(r"^(?=\p{M})", "◌", side) for side in rule)
    return f"{old} as {new}" if new else f"no {old}"


def _apart(word: str) -> str:
    """In lower case, with each accent as a character of its own."""
    return unicodedata.normalize("NFD", word.lower())


def _edits(word: str, right: str) -> Iterator[Rewrite]:
    """Each difference, alone and with the letter on either side."""
    for tag, start, end, its_start, its_end in Levenshtein.opcodes(word, right).as_list():
        if tag != "equal":
            for before, after in ((0, 0), (1, 0), (0, 1)):
                old = word[max(start - before, 0) : end + after]
                new = right[max(its_start - before, 0) : its_end + after]
                if old and max(len(old), len(new)) <= _LONGEST and LINKED_WORD.fullmatch(old):
                    yield from [(old, new)] * (" " not in new)


def _mended(rule: Rewrite, pairs: list[Rewrite]) -> int:
    """The edits that it saves. Those that it causes count twice."""
    changes = [
        Levenshtein.distance(word, right) - Levenshtein.distance(word.replace(*rule), right)
        for word, right in pairs
        if rule[0] in word
    ]
    return sum(change * (2 if change < 0 else 1) for change in changes)
