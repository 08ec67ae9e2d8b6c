"""What is done to text before it is cut into pieces."""

import re
import unicodedata
from collections.abc import Sequence

import regex

PLAIN_TWINS = {"’": "'", "\u00a0": " ", "\u202f": " ", "\u2009": " "}

_CLASSIC_STARTS = (
    "i am ", "i m ", "he is", "he s ", "she is", "she s ", "you are", "you re ", "we are",
    "we re ", "they are", "they re ",
)  # fmt: skip
_APOSTROPHE_WORD = regex.compile(r"\p{L}+['’]\p{L}*")


def fold(text: str, characters: str) -> str:
    """Compose accents, and spell the given characters plainly. Only sources are folded."""
    if text.isascii():
        return text
    for character in characters:
        text = text.replace(character, PLAIN_TWINS.get(character, character))
    return unicodedata.normalize("NFC", text)


def foldable(sources: Sequence[str]) -> str:
    """The twins that mean nothing in this corpus.

    Two apostrophes are two letters where both are common and no word is spelt both ways.
    """
    words = set(_APOSTROPHE_WORD.findall("\n".join(sources)))
    curly = {word.replace("’", "'") for word in words if "’" in word}
    straight = {word for word in words if "'" in word}
    fewer = min(len(curly), len(straight))
    contrast = fewer >= 50 and len(curly & straight) < 0.02 * fewer
    return "".join(twin for twin in PLAIN_TWINS if twin != "’" or not contrast)


def tutorial(text: str) -> str:
    """Lower case, no accents, `. ! ?` spaced off, and nothing else but the letters a to z."""
    letters = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text.lower()))
    return " ".join(re.findall(r"[a-z]+|[.!?]", letters))


def in_classic_subset(source: str, target: str) -> bool:
    """Short pairs whose English says what somebody is. Both sides are prepared already."""
    sides = (source, target)
    short = all(len(side.split()) < 10 for side in sides)
    return short and any(side.startswith(_CLASSIC_STARTS) for side in sides)
