"""Which words of an output answer to a place in its source: by attention, else by position."""

from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from rennet.config import SLOTS
from rennet.translate.offsets import moved
from rennet.translate.sentence import Sentence, Token
from rennet.translate.writing import HOLE, TERMINAL, WORD

_DIAGONAL = 0.05  # how much position counts beside attention
_ENDING = regex.compile(rf"[{TERMINAL},;:]")


class Links:
    """`source` and `output` are edited copies of the two texts of `sentence`."""

    def __init__(self, sentence: Sentence, source: str, output: str) -> None:
        self.words: list[tuple[int, int]] = [match.span() for match in WORD.finditer(output)]
        written = [Token(output[start:end], start, end) for start, end in self.words]
        if sentence.heads is None:
            read = [Token(m[0], *m.span()) for m in WORD.finditer(source) if m[0] != HOLE]
            weights = _diagonal(len(written), len(read))
        else:
            read = moved(sentence.source_tokens[:-1], sentence.source, source)
            tokens = moved(sentence.target_tokens[:-1], sentence.text, output)
            weights = _overlaps(written, tokens) @ sentence.heads.mean(axis=0)[:-1, :-1]
            weights += _DIAGONAL * _diagonal(len(written), len(read))
        _link_copies(weights, written, read)
        self._weights = weights  # [word, source token]
        self._starts, self._ends = (np.array([token[k] for token in read]) for k in (1, 2))
        self._last = len(written) - bool(written and _ENDING.match(written[-1].label))

    def boundary(self, place: int) -> int:
        """How many words go before something that stands at `place` in the source."""
        side = (self._ends <= place).astype(float) - (self._starts > place)
        gains = np.cumsum(self._weights[: self._last] @ side)
        return int(np.argmax([0, *gains]))

    def stretch(self, start: int, end: int) -> tuple[int, int]:
        """The words, from one and up to another, that answer to `source[start:end]`."""
        inside = (self._starts < end) & (self._ends > start)
        if not (inside.any() and self.words):
            return self.boundary(start), self.boundary(start)
        last = len(self.words) if inside[-1] else max(self._last, 1)
        sums = np.cumsum([0, *(self._weights[:last] @ np.where(inside, 1.0, -1.0))])
        stop = 1 + int(np.argmax(sums[1:] - np.minimum.accumulate(sums[:-1])))
        return int(np.argmin(sums[:stop])), stop


def _diagonal(rows: int, columns: int) -> NDArray[np.float64]:
    across, down = ((np.arange(count) + 0.5) / max(count, 1) for count in (columns, rows))
    near = np.exp(-np.abs(down[:, None] - across) * min(columns, 100) * 2)
    return np.asarray(near / near.sum(axis=1, keepdims=True))


def _overlaps(words: Sequence[Token], tokens: Sequence[Token]) -> NDArray[np.float64]:
    """[word, token]: each word is the mean of its tokens."""
    touching = [[t.start < word.end and t.end > word.start for t in tokens] for word in words]
    shares = np.array(touching, float).reshape(len(words), len(tokens))
    return np.asarray(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1))


def _link_copies(
    weights: NDArray[np.float64], written: Sequence[Token], read: Sequence[Token]
) -> None:
    """A slot comes from the same slot, wherever the attention was."""
    for row, word in enumerate(written):
        for slot in set(word.label).intersection(SLOTS):
            weights[row] = [slot in token.label for token in read]
