"""Following tokens from the text that the model saw into an edited copy of it."""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import accumulate

from rennet.translate.sentence import Token


def moved(tokens: Sequence[Token], text: str, edited: str) -> list[Token]:
    """`tokens` of `text`, at their places in `edited`. One that was edited away gets no width."""
    if text == edited:
        return list(tokens)
    from rapidfuzz.distance import Indel

    starts = [len(edited)] * (len(text) + 1)
    ends = starts.copy()
    for block in Indel.opcodes(_lower(text), _lower(edited)):
        for step, place in enumerate(range(block.src_start, block.src_end)):
            kept = block.tag == "equal"
            starts[place] = block.dest_start + step * kept
            ends[place] = starts[place] + kept
    return [
        Token(label, starts[start], ends[end - 1] if end > start else starts[start])
        for label, start, end in tokens
    ]


def widened(tokens: Sequence[Token], length: int, widths: Mapping[int, int]) -> list[Token]:
    """`tokens` of a text of `length`, once the character at each key of `widths` is that wide."""
    places = [0, *accumulate(widths.get(place, 1) for place in range(length))]
    return [Token(label, places[start], places[end]) for label, start, end in tokens]


def _lower(text: str) -> str:
    """Folded character by character, so that no place moves."""
    return "".join(unicodedata.normalize("NFD", each.lower())[0] for each in text).replace("’", "'")
