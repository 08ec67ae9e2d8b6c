"""Finding the place in an output for a protected span that the model did not write."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from rennet.text.annotation import ModelInput, ModelOutput, Span, Token
from rennet.text.spans import tag_pairs
from rennet.text.words import Groups, moved, pool
from rennet.text.writing import TERMINAL, WORD, spaced
from rennet.tokens.ragged import Floats
from rennet.tokens.reserved import HOLE, SLOTS

_DIAGONAL = 0.05  # how much position counts beside attention
_ENDING = regex.compile(rf"[{TERMINAL},;:]")

Stretch = tuple[int, int]  # of words or characters: the first, and the one after the last


class Alignment:
    """Which words of an output translate a place in its source: by attention, else by position.

    `source` and `output` are edited copies of the two texts of `hypothesis`.
    """

    def __init__(self, hypothesis: ModelOutput, source: str, output: str) -> None:
        self.words: list[tuple[int, int]] = [match.span() for match in WORD.finditer(output)]
        written = [Token(output[start:end], start, end) for start, end in self.words]
        if hypothesis.heads is None:
            read = [Token(m[0], *m.span()) for m in WORD.finditer(source) if m[0] != HOLE]
            weights = _diagonal(len(written), len(read))
        else:
            read = moved(hypothesis.source_tokens[:-1], hypothesis.source, source)
            tokens = moved(hypothesis.target_tokens[:-1], hypothesis.text, output)
            weights = pool(hypothesis.heads.mean(axis=0)[:-1, :-1], _touching(written, tokens))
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

    def stretches(self, places: Sequence[Stretch]) -> list[Stretch]:
        """One for each place. It gives up words at its edge that are the whole of another."""
        claims = [self.stretch(*place) for place in places]
        claimants, found = dict(zip(claims, places, strict=True)), []
        for (first, stop), (start, end) in zip(claims, places, strict=True):
            for (its_first, its_stop), (its_start, its_end) in claimants.items():
                if its_end <= start or end <= its_start:  # neither is inside the other
                    first = its_stop if its_first == first and its_stop < stop else first
                    stop = its_first if its_stop == stop and first < its_first else stop
            found.append((first, stop))
        return found

    def stretch(self, start: int, end: int) -> Stretch:
        """The words, from one and up to another, that translate `source[start:end]`."""
        inside = (self._starts < end) & (self._ends > start)
        if not (inside.any() and self.words):
            return self.boundary(start), self.boundary(start)
        last = len(self.words) if inside[-1] else max(self._last, 1)
        sums = np.cumsum([0, *(self._weights[:last] @ np.where(inside, 1.0, -1.0))])
        stop = 1 + int(np.argmax(sums[1:] - np.minimum.accumulate(sums[:-1])))
        return int(np.argmin(sums[:stop])), stop


def _diagonal(rows: int, columns: int) -> Floats:
    across, down = ((np.arange(count) + 0.5) / max(count, 1) for count in (columns, rows))
    near = np.exp(-np.abs(down[:, None] - across) * min(columns, 100) * 2)
    return np.asarray(near / near.sum(axis=1, keepdims=True), np.float32)


def _touching(words: Sequence[Token], tokens: Sequence[Token]) -> Groups:
    """The run of tokens that overlaps each word. A token such as `).` is in two words."""
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    firsts = np.searchsorted(ends, [word.start for word in words], "right")
    return firsts, np.maximum(np.searchsorted(starts, [word.end for word in words]), firsts)


def _link_copies(weights: Floats, written: Sequence[Token], read: Sequence[Token]) -> None:
    """A slot comes from the same slot, wherever the attention was."""
    for row, word in enumerate(written):
        for slot in set(word.label).intersection(SLOTS):
            weights[row] = [slot in token.label for token in read]


class _Insert(NamedTuple):
    rank: int  # at one boundary, pairs close first and open last
    span: Span
    space_before: bool
    space_after: bool


def insert(
    output: str, missing: Sequence[Span], given: ModelInput, alignment: Alignment
) -> tuple[str, list[Span]]:
    """`output` with a hole for each of the `missing` spans, and those in their new order."""
    edges = [0, *(edge for word in alignment.words for edge in word), len(output)]
    parts, order, done = [], [], 0
    for boundary, inserts in sorted(_boundaries(missing, given, alignment).items()):
        inserts.sort(key=lambda each: (each.rank, each.span.start))
        start, end = edges[2 * boundary : 2 * boundary + 2]
        parts += [output[done:start], _spaced(inserts, output, start, end)]
        order += [each.span for each in inserts]
        done = end
    return "".join(parts) + output[done:], order


def _boundaries(
    missing: Sequence[Span], given: ModelInput, alignment: Alignment
) -> dict[int, list[_Insert]]:
    """What goes at each boundary between words."""
    places = (place for place, character in enumerate(given.masked) if character == HOLE)
    holes, found = dict(zip(given.spans, places, strict=True)), defaultdict(list)
    pairs = tag_pairs(missing)
    stretches = alignment.stretches([(holes[a] + 1, holes[b]) for a, b in pairs.items()])
    for (opening, closing), (first, last) in zip(pairs.items(), stretches, strict=True):
        rank = int(first < last)
        found[first].append(_Insert(rank, opening, True, False))
        found[last].append(_Insert(-rank, closing, False, True))
    paired = {*pairs, *pairs.values()}
    for span in missing:
        if span not in paired:
            place = holes[span]
            spaces = _spaces(span, given.masked[place - 1 : place], given.masked[place + 1 :][:1])
            boundary = alignment.boundary(place)
            if (
                span.kind == "closing" and alignment.words
            ):  # it had words before it, and must have some
                boundary = max(boundary, 1)
            found[boundary].append(_Insert(0, span, *spaces))
    return found


def _spaces(span: Span, before: str, after: str) -> tuple[bool, bool]:
    """Whether a span may have a space on either side, given its neighbours in the source."""
    if span.is_tag:
        return span.kind == "opening", span.kind == "closing" or after == " "
    if span.wordlike:
        return True, True
    if not all(map(spaced, before + after)):
        category = unicodedata.category(span.source[0])  # a bracket has no space on its inside
        return category != "Pe", category != "Ps"
    return not before.strip(), not after.strip() or after in ".,;:!?"


def _spaced(inserts: Sequence[_Insert], output: str, start: int, end: int) -> str:
    """What takes the place of the gap `output[start:end]` between two words."""
    left, gap, right = output[start - 1 : start], output[start:end], output[end : end + 1]
    solid = any(not each.span.is_tag for each in inserts)
    space = gap or (" " if solid and all(map(spaced, left + right)) else "")
    may = bool(gap) or (bool(left) and left not in "([“\"'¿¡")
    text = ""
    for each in inserts:
        text += (space if may and each.space_before else "") + HOLE
        may = each.space_after
    first = inserts[0]
    joins = first.span.kind == "symbol" and first.span.text in "/&+=*" and not first.space_before
    if (may and (gap or right.isalnum())) or (gap and gap not in text and not joins):
        text += space
    return text
