"""From attention between pieces to attention between the words that a reader sees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rennet.errors import Error
from rennet.heatmap.grid import Grid
from rennet.translate.sentence import END_MARK, Sentence, Token
from rennet.translate.writing import WORD


class Word(NamedTuple):
    """The characters `text[start:end]`, written by the tokens from `first` up to the next word."""

    label: str
    start: int
    end: int
    first: int


def words(text: str, tokens: Sequence[Token], *, pieces: bool = False) -> list[Word]:
    """Group `tokens` into words, or with `pieces` only where they must be. The end mark is last."""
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
    return [*found, Word(END_MARK, len(text), len(text), len(tokens) - 1 if found else 0)]


def between(
    weights: NDArray[np.float32], source: Sequence[Word], target: Sequence[Word]
) -> NDArray[np.float32]:
    """[..., target, source] over words. Columns are summed and rows averaged: rows sum to one."""
    rows = [word.first for word in target]
    summed = np.add.reduceat(weights, [word.first for word in source], axis=-1)
    sizes = np.diff([*rows, weights.shape[-2]])
    return np.asarray(np.add.reduceat(summed, rows, axis=-2) / sizes[:, None], np.float32)


def grid(sentence: Sentence, *, pieces: bool = False, head: int | None = None) -> Grid:
    """The heat map of a sentence. `head` counts from 0; without it the heads are averaged."""
    if sentence.heads is None:
        raise Error("This model has no attention to draw. Train one with another --attention.")
    count = len(sentence.heads)
    if head is not None and not 0 <= head < count:
        raise Error(f"There is no head {head}: this model's heads go from 0 to {count - 1}.")
    weights = sentence.heads.mean(axis=0) if head is None else sentence.heads[head]
    if pieces:
        return Grid(_labels(sentence.source_tokens), _labels(sentence.target_tokens), weights)
    source = words(sentence.source, sentence.source_tokens)
    target = words(sentence.text, sentence.target_tokens)
    return Grid(_labels(source), _labels(target), between(weights, source, target))


def _labels(units: Sequence[Token | Word]) -> tuple[str, ...]:
    return tuple(unit.label for unit in units)
