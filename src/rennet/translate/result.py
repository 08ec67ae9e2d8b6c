"""What a translator gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rennet.errors import Error
from rennet.heatmap.picture import Heatmap
from rennet.heatmap.svg import svg
from rennet.text.annotation import Draft, Match, ModelOutput, Token
from rennet.text.words import Word, between, words

MAX_CELLS = 4_000_000  # of one attention matrix, which grows with the square of the text
MAX_NOTEBOOK_TOKENS = 200


@dataclass(frozen=True)
class Translation:
    """A text and its translation. Tokens and attention are worked out when first looked at."""

    source: str
    text: str
    score: float  # what the search maximised, averaged over the sentences
    confidence: float  # from 0 to 1: the chrF that the dev set leads one to expect
    alternatives: tuple["Translation", ...] = field(default=(), repr=False)
    _sentences: tuple[ModelOutput, ...] = field(default=(), repr=False, compare=False)
    _attend: Callable[[], tuple[ModelOutput, ...]] | None = field(
        default=None, repr=False, compare=False
    )
    _look_up: Callable[[], Match | None] | None = field(default=None, repr=False, compare=False)
    _draft: Draft | None = field(default=None, repr=False, compare=False)
    _spelt: bool = field(default=False, repr=False, compare=False)  # a word, drawn by its pieces

    def __str__(self) -> str:
        return self.text

    @cached_property
    def match(self) -> Match | None:
        """The nearest entry of the translation memory, if one is near."""
        return self._look_up() if self._look_up else None

    @property
    def source_tokens(self) -> list[str]:
        """The pieces that the model read, with an end symbol after each sentence."""
        return [token.label for sentence in self._attended for token in sentence.source_tokens]

    @property
    def target_tokens(self) -> list[str]:
        """The pieces that the model wrote, with an end symbol after each sentence."""
        return [token.label for sentence in self._attended for token in sentence.target_tokens]

    @cached_property
    def attention(self) -> NDArray[np.float32] | None:
        """[target token, source token], heads averaged. None for a model without attention."""
        blocks = [each.heads.mean(axis=0) for each in self._attended if each.heads is not None]
        return _diagonal(blocks) if len(blocks) == len(self._attended) else None

    def heatmap(self, *, pieces: bool = False, head: int | None = None) -> Heatmap:
        """The attention between words, or between pieces; of one head (from 0), or averaged."""
        if not self._attended:
            raise Error("There is no attention to draw: the model translated no word of this text.")
        grids = [
            heatmap_of(each, pieces=pieces or self._spelt, head=head) for each in self._attended
        ]
        return Heatmap(
            tuple(label for each in grids for label in each.source),
            tuple(label for each in grids for label in each.target),
            _diagonal([each.weights for each in grids]),
        )

    def _repr_svg_(self) -> str | None:
        """A notebook draws the heat map. On None it shows the text instead."""

        if not 0 < len(self.source_tokens) <= MAX_NOTEBOOK_TOKENS or self.attention is None:
            return None
        return svg(self.heatmap())

    @cached_property
    def _attended(self) -> tuple[ModelOutput, ...]:
        return self._attend() if self._attend else self._sentences

    def __getstate__(self) -> dict[str, Any]:
        """A copy cannot take the translator along, so it takes the answers."""
        answers = {"_attended": self._attended, "match": self.match}
        return self.__dict__ | answers | {"_attend": None, "_look_up": None}


def draft_of(translation: Translation) -> Draft:
    """What the commands say of a translation beyond its public fields."""
    return translation._draft or Draft(translation.text, translation.confidence)  # noqa: SLF001


def _diagonal(blocks: Sequence[NDArray[np.float32]]) -> NDArray[np.float32]:
    """One matrix for several sentences, none of which attends to another."""
    rows, columns = (sum(block.shape[axis] for block in blocks) for axis in (0, 1))
    if rows * columns > MAX_CELLS:
        raise Error(
            f"The attention of this text would take {rows:,} by {columns:,} cells, and the limit "
            f"is {MAX_CELLS:,}. Translate it a paragraph at a time."
        )
    matrix = np.zeros((rows, columns), np.float32)
    row = column = 0
    for block in blocks:
        matrix[row : row + block.shape[0], column : column + block.shape[1]] = block
        row, column = row + block.shape[0], column + block.shape[1]
    return matrix


def heatmap_of(sentence: ModelOutput, *, pieces: bool = False, head: int | None = None) -> Heatmap:
    """The heat map of a sentence. `head` counts from 0; without it the heads are averaged."""
    if sentence.heads is None:
        raise Error("This model has no attention to draw. Train one with another --attention.")
    count = len(sentence.heads)
    if head is not None and not 0 <= head < count:
        raise Error(f"There is no head {head}: this model's heads go from 0 to {count - 1}.")
    weights = sentence.heads.mean(axis=0) if head is None else sentence.heads[head]
    if pieces:
        return Heatmap(_labels(sentence.source_tokens), _labels(sentence.target_tokens), weights)
    source = words(sentence.source, sentence.source_tokens)
    target = words(sentence.text, sentence.target_tokens)
    return Heatmap(_labels(source), _labels(target), between(weights, source, target))


def _labels(units: Sequence[Token | Word]) -> tuple[str, ...]:
    return tuple(unit.label for unit in units)
