"""From the model's pieces to tokens that a person can read, each with its place in the text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rennet.config import MARKS
from rennet.engines.protocol import Floats
from rennet.translate.sentence import END_MARK, Token


class Spelling(NamedTuple):
    text: str
    labels: list[tuple[str, int]]  # each token, and where it ends
    firsts: list[int]  # each token's first piece, the end mark's too

    @property
    def tokens(self) -> tuple[Token, ...]:
        """The end mark comes last."""
        shown = (Token(label, end - len(label), end) for label, end in self.labels)
        return *shown, Token(END_MARK, len(self.text), len(self.text))


def spell(surfaces: Sequence[str], copies: Mapping[str, str] | None = None) -> Spelling:
    """A piece that shows nothing (a space, or the first bytes of a letter) joins the next one.

    A mark becomes the word that `copies` gives for it. Any other mark joins the piece before it.
    """
    labels: list[tuple[str, int]] = []
    text, firsts, first = "", [], 0
    for index, surface in enumerate(surfaces):
        if surface and surface in MARKS:
            surface = (copies or {}).get(surface, "")
            first += not surface and first == index and bool(labels)
        text += surface if index else surface.removeprefix(" ")
        if label := surface.lstrip(" "):
            labels.append((label, len(text)))
            firsts.append(first)
            first = index + 1
    return Spelling(text, labels, [*firsts, first])


def merge_attention(attention: Floats, target: Spelling, source: Spelling) -> Floats:
    """From [heads, pieces, pieces] to tokens: columns are summed, and rows averaged."""
    columns = np.add.reduceat(attention, source.firsts, axis=2)
    sizes = np.diff([*target.firsts, attention.shape[1]])
    return np.asarray(np.add.reduceat(columns, target.firsts, axis=1) / sizes[:, None], np.float32)
