"""Attention weights with their labels, and how a word is made fit to be a label."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

_LONGEST = 24  # visible characters
# Controls would act on a terminal or break XML, and direction marks would reorder their neighbours.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}]")
_DIRECTION_MARKS = regex.compile(r"\p{Bidi_Control}")


@dataclass(frozen=True, eq=False)
class Grid:
    """A heat map: a column for each source label, a row for each target label."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    weights: NDArray[np.floating]  # [target, source], from 0 to 1

    def __post_init__(self) -> None:
        if self.weights.shape != (len(self.target), len(self.source)):
            raise ValueError(
                f"Weights of shape {self.weights.shape} do not fit "
                f"{len(self.target)} target and {len(self.source)} source labels."
            )


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", _DIRECTION_MARKS.sub("", text.replace("\t", " ")))  # type: ignore[no-any-return]


def label(word: str, longest: int = _LONGEST) -> str:
    """The word as it is shown: printable, never blank, and cut short if it is very long."""
    characters = regex.findall(r"\X", printable(word).strip() or "␣")
    return "".join(characters if len(characters) <= longest else [*characters[: longest - 1], "…"])


def right_to_left(text: str) -> bool:
    """Whether the first letter belongs to a script that is written from the right."""
    directions = map(unicodedata.bidirectional, text)
    return next((found for found in directions if found in ("L", "R", "AL")), "L") != "L"


def directed(text: str) -> str:
    """Marked so that a right-to-left word has its punctuation on the left, where it ends."""
    return f"\u200f{text}\u200f" if right_to_left(text) else text


def ems(text: str) -> float:
    """A generous guess at the width of text in a sans-serif font: the viewer picks the font."""
    return sum(map(_character_ems, text))


def _character_ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%…—жшщюЖШЩЮ":
        return 1.0
    if character in "ijlI.,:;!'’|/ ":
        return 0.34
    return 0.8 if character.isupper() or character > "\u058f" else 0.64
