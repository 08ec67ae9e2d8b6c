"""A pointer for whole words.

A number, or a capitalised word that the vocabulary must spell out, is followed by a mark. Where the
target has the same word, training puts the mark in its place. So the model learns from spelling and
context which words are carried over, and a copy is exact however rare the word is.
"""

import re

import regex

from rennet.config import MARKS
from rennet.corpus.vocabulary import Vocabulary

_LETTER = r"[\p{Ll}\p{Lu}\p{M}]"  # of a script with capitals: a name may touch Chinese text
NUMBER = r"[0-9]+(?:[.,:/-][0-9]+)*"
NAME_OR_NUMBER = regex.compile(rf"\p{{Lu}}(?<!{_LETTER}.){_LETTER}+|{NUMBER}")
_MARK = re.compile(f"[{MARKS}]")


def mark(source: str, vocabulary: Vocabulary, turn: int = 0) -> tuple[str, dict[str, str]]:
    """The marked source, and the word for each mark. `turn` says which mark comes first."""
    words: dict[str, str] = {}

    def add(match: regex.Match[str]) -> str:
        word: str = match[0]
        if len(words) == len(MARKS) or (word[0].isupper() and vocabulary.has_word(word)):
            return word
        sign = MARKS[(turn + len(words)) % len(MARKS)]
        words[sign] = word
        return word + sign

    return NAME_OR_NUMBER.sub(add, _MARK.sub("", source)), words


def point(target: str, words: dict[str, str]) -> str:
    """The target, with each marked word that it repeats replaced by its mark."""
    waiting = {sign: word for sign, word in words.items() if word in target}

    def replace(match: regex.Match[str]) -> str:
        sign = next((sign for sign, word in waiting.items() if word == match[0]), None)
        if sign is None:
            return str(match[0])
        del waiting[sign]
        return sign

    return str(NAME_OR_NUMBER.sub(replace, target)) if waiting else target
