"""The annotated text that goes through the whole pipeline. Each stage fills in its part.

For `Il pleut. <b>VOIR</b> %s`:

    AnnotatedText.text      Il pleut. <b>VOIR</b> %s
    segments[1].source                <b>VOIR</b> %s     start = 10
    segments[1].spans       <b> at 0 and </b> at 7 (tags), %s at 12 (a word)
    .model_input.text       Voir ①.                      ① is the slot that stands for %s
    .outputs[0].text        <b>SEE</b> %s

Whatever lies between the segments is kept as it is.
"""

import heapq
import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from rennet.text.writing import WIDE_MARK, spaced
from rennet.tokens.reserved import HOLE, SLOTS

SIGN = regex.compile(f"[{HOLE}{SLOTS}]")  # what stands for a span: a slot, or else a hole

# A word (a placeholder, an address), foreign text and a glossary term play a part in the sentence.
# It is whole without a symbol (an emoji, a bullet) or an opening or closing tag or quote,
# or an aside, which is translated on its own. No sentence goes across a break.
SpanKind = Literal["word", "foreign", "term", "symbol", "opening", "closing", "aside", "break"]
Origin = Literal["model", "near match", "memory"]
Style = Literal["plain", "upper", "title", "capitalised", "uncapitalised"]


@dataclass(frozen=True, eq=False, slots=True)
class Span:
    """A protected span: `source` stands in the input from `start` on, and `text` in the output."""

    start: int
    source: str
    text: str
    kind: SpanKind
    mark: str = ""  # for either of a pair of quotes or brackets, the opening one
    confidence: float = 1.0  # in its text

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    @property
    def wordlike(self) -> bool:
        return self.kind in ("word", "foreign", "term")

    @property
    def is_tag(self) -> bool:
        return self.kind in ("opening", "closing")


class Casing(NamedTuple):
    """How a source's capitals differ from the corpus's, so that the output can get the same."""

    style: Style = "plain"
    stressed: tuple[tuple[int, int], ...] = ()  # ordinary words in capitals, within a plain text


@dataclass(frozen=True, slots=True)
class ModelInput:
    """A segment as the model reads it, with what it takes to undo the changes in the output."""

    text: str
    masked: str  # the segment's source, with a hole for each of `spans`
    spans: tuple[Span, ...] = ()  # those that the model does not read
    signs: str = ""  # for each of them its slot, or a hole if the model is not told of it
    casing: Casing = Casing()  # noqa: RUF009
    ending: str | None = None  # what the output must end in, where the model got a full stop

    @property
    def needs_attention(self) -> bool:
        return bool(self.signs or self.casing.stressed)

    @property
    def signed(self) -> str:
        """The segment's source, with each span as its sign."""
        return fill(self.masked, self.signs)


class Token(NamedTuple):
    """A piece, and the characters `text[start:end]` that it stands for.

    They leave out the space before a piece. The end symbol has none, and lies at the text's end.
    """

    label: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class ModelOutput:
    """One hypothesis as text. Tokens and heads are filled in only where attention was asked for."""

    source: str  # as the model's text preparation left it
    text: str
    score: float  # log-probability, after the length and coverage penalties
    log_probs: NDArray[np.float32]  # [target], the end symbol included
    source_tokens: tuple[Token, ...] = ()  # ends with the end symbol
    target_tokens: tuple[Token, ...] = ()  # likewise
    heads: NDArray[np.float32] | None = None  # [head, target, source]; None without attention

    @property
    def mean_probability(self) -> float:
        return sum(map(math.exp, self.log_probs.tolist())) / max(len(self.log_probs), 1)


class Output(NamedTuple):
    """One translation of a segment, as the user gets it."""

    text: str
    confidence: float
    score: float | None = None  # None if the model had no part in it
    attended: ModelOutput | None = None  # its tokens point into the user's texts
    written: ModelOutput | None = None  # as the model wrote it
    origin: Origin = "model"
    note: str = ""  # why the text was left as it is


class Match(NamedTuple):
    """An entry of the translation memory. `similarity` is 1 for an exact match."""

    source: str
    text: str
    similarity: float


class Draft(NamedTuple):
    """The translation of a whole text, as a file's entry gets it."""

    text: str
    confidence: float = 1.0
    origin: Origin = "model"
    doubtful: bool = False  # it is among the first to check
    note: str = ""


@dataclass(eq=False, slots=True)
class Segment:
    """A sentence or a clause, which is translated on its own."""

    start: int  # in its text
    source: str
    spans: tuple[Span, ...] = ()  # in order, and counted from the start of `source`
    model_input: ModelInput | None = None  # stays None if the model is not needed
    matches: Sequence[Match] = ()  # the memory's nearest entries, the best first
    outputs: list[Output] = field(default_factory=list)  # the best first

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    @property
    def masked(self) -> str:
        return mask(self.source, self.spans)

    def protect(self, spans: Iterable[Span]) -> None:
        self.spans = tuple(sorted([*self.spans, *spans], key=lambda span: span.start))

    def part(self, start: int, end: int, spans: Iterable[Span]) -> "Segment":
        """The segment for `source[start:end]`, in which these of the spans lie."""
        inside = tuple(replace(span, start=span.start - start) for span in spans)
        return Segment(self.start + start, self.source[start:end], inside)


@dataclass(frozen=True, slots=True)
class AnnotatedText:
    text: str
    segments: list[Segment]
    between: Sequence[
        Span
    ] = ()  # the spans outside all segments whose text differs from the source
    access_key: str = ""  # which was taken out of the text

    @property
    def best(self) -> list[Output]:
        return [segment.outputs[0] for segment in self.segments]

    def n_best(self, count: int) -> Iterator[list[Output]]:
        """The `count` ways to pick an output for each segment that have the highest total score."""
        best: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]  # loss, (index, rank)s
        for index, segment in enumerate(self.segments if count > 1 else ()):
            outputs = segment.outputs
            top = outputs[0].score or 0.0
            ranks = {output.text: rank for rank, output in reversed(list(enumerate(outputs)))}
            changed = [
                (loss + top - (outputs[rank].score or 0.0), (*changes, (index, rank)))
                for loss, changes in best
                for rank in ranks.values()
                if rank
            ]
            best = heapq.nsmallest(count, best + changed)
        for _, changes in best:
            picked = dict(changes)
            yield [each.outputs[picked.get(index, 0)] for index, each in enumerate(self.segments)]

    def join(self, outputs: Sequence[Output], spaced_marks: str = "") -> tuple[str, list[int]]:
        """The text with each segment replaced by its output, and where each output starts in it.

        After a wide mark such as `。` there is no space, unless it is one of `spaced_marks`.
        """
        parts, starts, done, length, last = [], [], 0, 0, ""
        for segment, output in zip(self.segments, outputs, strict=True):
            gap = self._kept(done, segment.start)
            if not gap and last and not spaced(self.text[done - 1]):
                needed = spaced(last) and spaced(output.text[:1])
                gap = " " if needed or last in spaced_marks else ""
            elif gap and WIDE_MARK.match(last) and last not in spaced_marks:
                gap = gap if gap.strip(" ") else ""
            parts += [gap, output.text]
            starts.append(length + len(gap))
            done, length, last = segment.end, starts[-1] + len(output.text), output.text[-1:]
        return "".join(parts) + self._kept(done, len(self.text)), starts

    def _kept(self, start: int, end: int) -> str:
        if not self.between:
            return self.text[start:end]
        first, last = (bisect_left(self.between, at, key=lambda s: s.start) for at in (start, end))
        spans = [replace(span, start=span.start - start) for span in self.between[first:last]]
        return mask(self.text[start:end], spans, [span.text for span in spans])


def mask(text: str, spans: Sequence[Span], signs: Iterable[str] | None = None) -> str:
    """`text` with each span replaced by its sign, which by default is a hole."""
    if not spans:
        return text
    parts, done = [], 0
    for span, sign in zip(spans, signs or HOLE * len(spans), strict=True):
        parts += [text[done : span.start], sign]
        done = span.end
    return "".join(parts) + text[done:]


def fill(signed: str, texts: Sequence[str]) -> str:
    """The reverse of `mask`: `signed` with one of `texts` in the place of each sign."""
    turn = iter(texts)
    return str(SIGN.sub(lambda _: next(turn), signed)) if texts else signed
