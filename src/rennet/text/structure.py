"""Structure as structure: quotes, asides and speakers' labels are carried around the model.

A small model has seen few of them, and each would spoil the words near it.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import regex

from rennet.formats.placeholders import takes_next_argument
from rennet.text.annotation import Span, mask
from rennet.text.marks import BRACKETS, DASHES, DOUBLE_QUOTES, paired_dashes, paired_marks
from rennet.text.writing import ENDED, LETTERS

if TYPE_CHECKING:
    from rennet.text.conventions import Conventions

_CLAUSE = 4  # words. Without phrases in its training, a model pads out a shorter text
_SPEAKER = regex.compile(r"(?:^|(?<=^[\s\x00]++))(\p{Lu}[\p{Lu}\p{M} .'’-]{1,30}+):(?=\s|$)")
_FILLER = "\x00"
_PLAIN_QUOTES = {'""', "“”"}  # where the targets have either, both will do


class Structure:
    """A model that `knows_phrases` can translate an aside of any length on its own."""

    def __init__(
        self, conventions: "Conventions", is_ordinary: Callable[[str], bool], *, knows_phrases: bool
    ) -> None:
        self._taught, self._quotes = conventions.marks, conventions.target_quotes
        self._is_ordinary, self._has_names = is_ordinary, conventions.copies_names
        self._fewest_words = 0 if knows_phrases or not conventions.stop else _CLAUSE

    def add_to(self, line: str, code: Sequence[Span], *, every_mark: bool) -> list[Span]:
        """`code`, and the spans of the line's structure. An aside takes in those inside it."""
        outline = mask(line, code, [_FILLER * len(span.source) for span in code])
        speaker = list(self._speaker(outline))
        starts, done = [span.start for span in code], speaker[0].end if speaker else 0
        found, whole = [*code, *speaker], len(line.strip())
        for start, end in _pairs(outline):
            mark, text = line[start], line[start : end + 1]
            is_read = mark in self._taught and (mark == "'" or not every_mark) and len(text) < whole
            if start < done or is_read:
                continue
            inside = code[bisect_left(starts, start) : bisect_left(starts, end)]
            is_long = len(LETTERS.findall(text)) >= self._fewest_words or ENDED.search(text)
            if mark in BRACKETS + DASHES and is_long and _may_stand_alone(inside):
                found.append(Span(start, text, text, "aside"))
                done = end + 1
            else:
                found += self._ends(line, start, end)
        return _outermost(found)

    def _speaker(self, outline: str) -> Iterator[Span]:
        """A name in capitals before a colon, as in a script."""
        match = _SPEAKER.search(outline[:80]) if self._has_names else None
        if match and not any(map(self._is_ordinary, LETTERS.findall(match[1]))):
            yield Span(match.start(), match[0], match[0], "symbol")

    def _ends(self, line: str, start: int, end: int) -> list[Span]:
        """The two marks of a pair, each with the space on its inner side."""
        inner, mark = line[start + 1 : end], line[start]
        opening = line[start : end - len(inner.lstrip())]
        closing = line[start + 1 + len(inner.rstrip()) : end + 1]
        written, half = (opening, closing), len(self._quotes) // 2
        is_foreign = not {mark + line[end], self._quotes} <= _PLAIN_QUOTES
        if mark in DOUBLE_QUOTES and self._quotes and is_foreign:
            written = self._quotes[:half], self._quotes[half:]
        return [
            Span(start, opening, written[0], "opening", mark),
            Span(end + 1 - len(closing), closing, written[1], "closing", mark),
        ]


def _pairs(outline: str) -> list[tuple[int, int]]:
    """Dashes count only where they cut across no other pair."""
    marks = paired_marks(outline)
    ends = sorted((place, start) for start, end in marks for place in (start, end))
    for start, end in paired_dashes(outline):
        inside = ends[bisect_left(ends, (start, 0)) : bisect_left(ends, (end, 0))]
        if len(inside) == 2 * len({pair for _, pair in inside}):
            marks.append((start, end))
    return sorted(marks)


def _may_stand_alone(inside: Sequence[Span]) -> bool:
    """Not if it holds half a pair of tags, or what must keep its order among those outside."""
    kinds = [span.kind for span in inside]
    in_turn = any(span.kind == "word" and takes_next_argument(span.text) for span in inside)
    tags = [kind for kind in kinds if kind in ("opening", "closing")]
    return (
        not in_turn and "break" not in kinds and tags == ["opening", "closing"] * (len(tags) // 2)
    )


def _outermost(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def lost_marks(source: str, output: str) -> bool:
    """Whether the output has fewer pairs of quotes and brackets than its source."""
    wanted = sum(source[start] != "'" for start, _ in paired_marks(source))
    return wanted > 0 and len(paired_marks(output)) < wanted
