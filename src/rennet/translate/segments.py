"""From a line to the stretches of it that are translated one by one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from rennet.translate import tags
from rennet.translate.boundaries import ASIDE, CLOSING, Boundaries, clause_ends
from rennet.translate.spans import Span
from rennet.translate.writing import HOLE

_CELL = regex.compile(r"[^\t]+")
_QUOTE = regex.compile(r'["«»“”„]')


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence or a clause. `masked` is `source` with a hole for each of `spans`."""

    start: int
    source: str
    masked: str
    spans: tuple[Span, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    def holes(self) -> dict[Span, int]:
        """Where each span stands in `masked`."""
        places = (place for place, character in enumerate(self.masked) if character == HOLE)
        return dict(zip(self.spans, places, strict=True))

    def with_spans(self, spans: Iterable[Span]) -> "Segment":
        return segment(self.start, self.source, sorted(spans, key=lambda span: span.start))


def segment(start: int, source: str, spans: Sequence[Span]) -> Segment:
    """The segment for `source`, which stands at `start` of its line."""
    return Segment(start, source, _mask(source, start, spans, HOLE * len(spans)), tuple(spans))


def split(
    line: str, spans: Sequence[Span], boundaries: Boundaries | None, limit: int
) -> Iterator[Segment]:
    """The segments of `line`. What lies between them is space, tags and marks, and stays there."""
    outline = _mask(line, 0, spans, [_sign(span) for span in spans])
    cursor = _Cursor(line, spans)
    for cell in _CELL.finditer(outline):
        inner = boundaries.sentence_ends(cell[0]) if boundaries else ()
        for start, end in pairwise([0, *inner, len(cell[0])]):
            for first, last in pairwise([start, *clause_ends(cell[0], start, end, limit), end]):
                found = cursor.take(cell.start() + first, cell.start() + last)
                if (found := _trimmed(_with_lone_quote(found) if boundaries else found)).source:
                    yield found


def _sign(span: Span) -> str:
    if span.wordlike:
        return HOLE
    return "\t" if span.kind == "break" else CLOSING if tags.closes(span) else ASIDE


def _mask(text: str, start: int, spans: Sequence[Span], signs: Sequence[str]) -> str:
    parts, done = [], 0
    for span, sign in zip(spans, signs, strict=True):
        parts += [text[done : span.start - start], sign]
        done = span.end - start
    return "".join(parts) + text[done:]


class _Cursor:
    """Walks along a line and its outline, in which each span is one character, side by side."""

    def __init__(self, line: str, spans: Sequence[Span]) -> None:
        self._line, self._spans = line, spans
        self._passed = self._longer = 0  # spans so far, and by how much they lengthen the line

    def take(self, start: int, end: int) -> Segment:
        first, skipped = self._advance(start), self._passed
        last = self._advance(end)
        return segment(first, self._line[first:last], self._spans[skipped : self._passed])

    def _advance(self, place: int) -> int:
        spans = self._spans
        while self._passed < len(spans) and spans[self._passed].start < place + self._longer:
            self._longer += len(spans[self._passed].source) - 1
            self._passed += 1
        return place + self._longer


def _with_lone_quote(whole: Segment) -> Segment:
    """Protect a quotation mark whose partner is in another sentence: the model would close it."""
    quotes = list(_QUOTE.finditer(whole.masked))
    if len(quotes) != 1:
        return whole
    before = whole.spans[: whole.masked.count(HOLE, 0, quotes[0].start())]
    start = whole.start + quotes[0].start() + sum(len(span.source) - 1 for span in before)
    return whole.with_spans([*whole.spans, Span(start, quotes[0][0], quotes[0][0], "mark")])


def _trimmed(whole: Segment) -> Segment:
    """Without the space, marks and tags at its edges, but for tags that pair with one inside."""
    if not whole.spans:
        source = whole.source.strip()
        start = whole.end - len(whole.source.lstrip())
        return Segment(start, source, source)
    asides = [span for span in whole.spans if not span.wordlike]
    blanks = [("x" if span.wordlike else " ") * len(span.source) for span in whole.spans]
    body = _mask(whole.source, whole.start, whole.spans, blanks)
    start, end = whole.end - len(body.lstrip()), whole.start + len(body.rstrip())
    for opening, closing in tags.pairs(asides).items():  # inner pairs come first
        if start < opening.start < end or start < closing.start < end:
            start, end = min(start, opening.start), max(end, closing.end)
    inside = [span for span in whole.spans if start <= span.start < end]
    return segment(start, whole.source[start - whole.start : end - whole.start], inside)
