"""From the model's pieces to the tokens and words that a reader sees, with their attention."""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rennet.text.annotation import Token
from rennet.text.writing import WORD
from rennet.tokens.ragged import Floats, Integers
from rennet.tokens.reserved import END_LABEL, POINTERS

Groups = tuple[Integers, Integers]  # where each run of neighbours starts, and where it stops


class Spelling(NamedTuple):
    text: str
    labels: list[tuple[str, int]]  # each token, and where it ends
    firsts: list[int]  # each token's first piece, the end symbol's too

    @property
    def tokens(self) -> tuple[Token, ...]:
        """The end symbol comes last."""
        shown = (Token(label, end - len(label), end) for label, end in self.labels)
        return *shown, Token(END_LABEL, len(self.text), len(self.text))


def spell(surfaces: Sequence[str], copies: Mapping[str, str] | None = None) -> Spelling:
    """A piece that shows nothing (a space, or the first bytes of a letter) joins the next one.

    A pointer becomes the word that `copies` gives for it. Any other joins the piece before it.
    """
    labels: list[tuple[str, int]] = []
    text, firsts, first = "", [], 0
    for index, surface in enumerate(surfaces):
        if surface and surface in POINTERS:
            surface = (copies or {}).get(surface, "")
            first += not surface and first == index and bool(labels)
        text += surface if index else surface.removeprefix(" ")
        if label := surface.lstrip(" "):
            labels.append((label, len(text)))
            firsts.append(first)
            first = index + 1
    return Spelling(text, labels, [*firsts, first])


class Word(NamedTuple):
    """The characters `text[start:end]`, written by the tokens from `first` up to the next word."""

    label: str
    start: int
    end: int
    first: int


def words(text: str, tokens: Sequence[Token], *, pieces: bool = False) -> list[Word]:
    """Group `tokens` into words, or with `pieces` only where they must be. </s> is last."""
    starts = range(len(text)) if pieces else {match.start() for match in WORD.finditer(text)}
    spans: list[list[int]] = []  # start, end, first token
    waiting = 0  # tokens without characters (a lone space, a leading byte) join the next one
    for index, (_, start, end) in enumerate(tokens[:-1]):
        if start == end:
            continue
        if not spans or start > spans[-1][1] or (start == spans[-1][1] and start in starts):
            spans.append([start, end, waiting])
        else:
            spans[-1][1] = max(end, spans[-1][1])
        waiting = index + 1
    found = [Word(text[start:end], start, end, first) for start, end, first in spans]
    return [*found, Word(END_LABEL, len(text), len(text), len(tokens) - 1 if found else 0)]


def runs(firsts: Sequence[int] | Integers, count: int) -> Groups:
    """Groups that each go up to the next, among `count` things."""
    edges = np.append(firsts, count)
    return edges[:-1], edges[1:]


def pool(weights: Floats, target: Groups, source: Groups | None = None) -> Floats:
    """Attention [..., target, source] between larger units, such as words.

    The columns of a group are summed and its rows averaged, so each row still sums to one.
    """
    if source:
        weights = _sum_rows(weights.mT, source).mT
    sizes = np.maximum(target[1] - target[0], 1)
    return np.asarray(_sum_rows(weights, target) / sizes[:, None], np.float32)


def _sum_rows(weights: Floats, groups: Groups) -> Floats:
    totals = np.zeros((*weights.shape[:-2], weights.shape[-2] + 1, weights.shape[-1]))
    np.cumsum(weights, axis=-2, dtype=np.float64, out=totals[..., 1:, :])
    return np.asarray(totals[..., groups[1], :] - totals[..., groups[0], :], np.float32)


def between(weights: Floats, source: Sequence[Word], target: Sequence[Word]) -> Floats:
    """From attention [..., target, source] between tokens to that between their words."""
    rows = runs([word.first for word in target], weights.shape[-2])
    return pool(weights, rows, runs([word.first for word in source], weights.shape[-1]))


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
