"""A passage is a list of pieces: its text, and the markup between. Every format makes these."""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    TEXT = auto()
    OPEN = auto()  # starts a span, such as a link
    CLOSE = auto()
    WORD = auto()  # stands for a word of the sentence: a variable, a piece of code
    MARK = auto()  # takes no part in the sentence: a bookmark, a picture, a comment
    BREAK = auto()  # a line break, which a sentence may run across
    WALL = auto()  # what no sentence runs across


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Kind
    # What the file holds, as anything that str() spells out. Without it, `text` is written.
    markup: object = None
    text: str = ""
    # An OPEN and its CLOSE share a key. One with no partner keeps the tags around it in order.
    key: Hashable = None


Passage = list[Piece]

# All that some reader takes for the end of a line, and so the translator is never given.
LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"


def plain(text: str) -> Piece:
    """Text in which a line break is no more than a space."""
    return Piece(Kind.TEXT, text=text)


def laid_out(text: str) -> Passage:
    """Text whose line breaks, tabs and indents are meant."""
    pieces, start = [], 0
    for space in re.finditer(r"\s+", text):
        if any(character in LINE_ENDS or character == "\t" for character in space[0]):
            kind = Kind.BREAK if space[0].removeprefix(" ") in ("\n", "\r\n") else Kind.WALL
            pieces += [plain(text[start : space.start()]), Piece(kind, text=space[0])]
            start = space.end()
    return [*pieces, plain(text[start:])]


def has_letters(pieces: Iterable[Piece]) -> bool:
    return any(piece.kind is Kind.TEXT and any(map(str.isalpha, piece.text)) for piece in pieces)


def render(pieces: Iterable[Piece], escape: Callable[[str], str] = str) -> str:
    return "".join(
        escape(piece.text) if piece.markup is None else str(piece.markup) for piece in pieces
    )
