"""Putting each protected span into an output exactly once."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rennet.translate import tags
from rennet.translate.links import Links
from rennet.translate.segments import Segment
from rennet.translate.spans import Span
from rennet.translate.writing import HOLE, spaced


class _Insert(NamedTuple):
    rank: int  # at one boundary, pairs close first and open last
    span: Span
    space_before: bool
    space_after: bool


def insert(
    output: str, missing: Sequence[Span], segment: Segment, links: Links
) -> tuple[str, list[Span]]:
    """`output` with a hole for each of the `missing` spans, and those in their new order."""
    edges = [0, *(edge for word in links.words for edge in word), len(output)]
    parts, order, done = [], [], 0
    for boundary, inserts in sorted(_boundaries(missing, segment, links).items()):
        inserts.sort(key=lambda each: (each.rank, each.span.start))
        start, end = edges[2 * boundary : 2 * boundary + 2]
        parts += [output[done:start], _spaced(inserts, output, start, end)]
        order += [each.span for each in inserts]
        done = end
    return "".join(parts) + output[done:], order


def _boundaries(
    missing: Sequence[Span], segment: Segment, links: Links
) -> dict[int, list[_Insert]]:
    """What goes at each boundary between words."""
    holes, found = segment.holes(), defaultdict(list)
    pairs = tags.pairs(missing)
    for opening, closing in pairs.items():
        first, last = links.stretch(holes[opening] + 1, holes[closing])
        rank = int(first < last)
        found[first].append(_Insert(rank, opening, True, False))
        found[last].append(_Insert(-rank, closing, False, True))
    paired = {*pairs, *pairs.values()}
    for span in missing:
        if span not in paired:
            place = holes[span]
            spaces = _spaces(
                span, segment.masked[place - 1 : place], segment.masked[place + 1 :][:1]
            )
            boundary = links.boundary(place)
            if tags.closes(span) and links.words:  # it had words before it, and must have some
                boundary = max(boundary, 1)
            found[boundary].append(_Insert(0, span, *spaces))
    return found


def _spaces(span: Span, before: str, after: str) -> tuple[bool, bool]:
    """Whether a span may have a space on either side, given its neighbours in the source."""
    if span.kind == "tag":
        return not tags.closes(span), tags.closes(span) or after == " "
    if span.wordlike:
        return True, True
    if not all(map(spaced, before + after)):
        category = unicodedata.category(span.source[0])  # a bracket has no space on its inside
        return category != "Pe", category != "Ps"
    return not before.strip(), not after.strip() or after in ".,;:!?"


def _spaced(inserts: Sequence[_Insert], output: str, start: int, end: int) -> str:
    """What takes the place of the gap `output[start:end]` between two words."""
    left, gap, right = output[start - 1 : start], output[start:end], output[end : end + 1]
    solid = any(each.span.kind != "tag" for each in inserts)
    space = gap or (" " if solid and all(map(spaced, left + right)) else "")
    may = bool(gap) or (bool(left) and left not in "([“\"'¿¡")
    text = ""
    for each in inserts:
        text += (space if may and each.space_before else "") + HOLE
        may = each.space_after
    first = inserts[0]
    joins = first.span.kind == "mark" and first.span.text in "/&+=*" and not first.space_before
    if (may and (gap or right.isalnum())) or (gap and gap not in text and not joins):
        text += space
    return text
