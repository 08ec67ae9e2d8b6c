"""Text with inline markup, and how that markup is folded into a few numbered tags.

Every format turns its content into a passage: a list of fragments, each of them text or markup.
Each tag costs the model accuracy, so neighbouring fragments are folded into as few as will do.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, pairwise

TAG = re.compile(r"(</?g[0-9]+>|<x[0-9]+/>)")
MAX_NESTING = 100  # of spans that may be reordered; the work grows with it


class Kind(Enum):
    TEXT = auto()
    OPEN = auto()  # starts a span, such as a link
    CLOSE = auto()
    WORD = auto()  # stands for a word of the sentence: a variable, some code
    ASIDE = auto()  # takes no part in the sentence: a bookmark, a picture, a comment
    READING = auto()  # a ruby annotation: it travels with the next CLOSE that has its key
    BREAK = auto()  # a line break, which a sentence may run across
    WALL = auto()  # what no sentence runs across


@dataclass(frozen=True, slots=True)
class Fragment:
    kind: Kind
    # What the file holds, as anything that str() spells out. Without it, `text` is written.
    markup: object = None
    text: str = ""
    # An OPEN and its CLOSE share a key. One with no partner keeps the tags around it in order.
    key: Hashable = None


Passage = list[Fragment]

# All that some reader takes for the end of a line, and so the translator is never given.
LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"


def plain(text: str) -> Fragment:
    """Text in which a line break is no more than a space."""
    return Fragment(Kind.TEXT, text=text)


def laid_out(text: str) -> Passage:
    """Text whose line breaks, tabs and indents are meant."""
    fragments, start = [], 0
    for space in re.finditer(r"\s+", text):
        if any(character in LINE_ENDS or character == "\t" for character in space[0]):
            kind = Kind.BREAK if space[0].removeprefix(" ") in ("\n", "\r\n") else Kind.WALL
            fragments += [plain(text[start : space.start()]), Fragment(kind, text=space[0])]
            start = space.end()
    return [*fragments, plain(text[start:])]


def has_letters(fragments: Iterable[Fragment]) -> bool:
    return any(
        fragment.kind is Kind.TEXT and any(map(str.isalpha, fragment.text))
        for fragment in fragments
    )


def render(fragments: Iterable[Fragment], escape: Callable[[str], str] = str) -> str:
    return "".join(
        escape(fragment.text) if fragment.markup is None else str(fragment.markup)
        for fragment in fragments
    )


@dataclass(eq=False, slots=True)
class Unit:
    """Fragments that travel as one: a stretch of text, or all that one tag stands for."""

    kind: Kind
    fragments: Passage
    partner: "Unit | None" = None

    @property
    def is_space(self) -> bool:
        return self.kind is Kind.TEXT and self.fragments[0].text.isspace()

    @property
    def is_number(self) -> bool:
        has_digits = self.kind is Kind.TEXT and any(map(str.isdigit, self.fragments[0].text))
        return has_digits and not has_letters(self.fragments)

    @property
    def is_unpaired(self) -> bool:
        return self.kind in (Kind.OPEN, Kind.CLOSE) and self.partner is None


def fold(fragments: Passage) -> list[Unit]:
    units = _units(fragments)
    _pair(units)
    return _join_spans(_attach(_join_empty_spans(units)))


def core(units: list[Unit]) -> slice:
    """The units that the translator needs: not those before, after or around the whole."""
    first, last = 0, len(units) - 1
    while first < last:
        if _is_outer(units[first]):
            first += 1
        elif _is_outer(units[last]):
            last -= 1
        elif units[first].partner is units[last]:
            first, last = first + 1, last - 1
        else:
            break
    return slice(first, last + 1)


def _is_outer(unit: Unit) -> bool:
    return unit.is_space or unit.is_unpaired or unit.kind in (Kind.ASIDE, Kind.BREAK)


def _units(fragments: Passage) -> list[Unit]:
    """Spaces at the edge of text stand apart, and text that looks like a tag is sent as one."""
    units: list[Unit] = []
    for is_text, group in groupby(_gathered(fragments), lambda unit: unit.kind is Kind.TEXT):
        if not is_text:
            units += group
            continue
        for index, text in enumerate(TAG.split("".join(unit.fragments[0].text for unit in group))):
            if index % 2:
                units.append(Unit(Kind.WORD, [plain(text)]))
            elif text:
                parts = text.partition(text.strip()) if text.strip() else (text,)
                units += [Unit(Kind.TEXT, [plain(part)]) for part in parts if part]
    return units


def _gathered(fragments: Passage) -> Iterator[Unit]:
    """A unit for each fragment but readings, which join the end of the span that they are in."""
    readings: Passage = []
    for fragment in fragments:
        if fragment.kind is Kind.READING:
            readings.append(fragment)
        elif readings and fragment.kind is Kind.CLOSE and fragment.key == readings[0].key:
            yield Unit(Kind.CLOSE, [*readings, fragment])
            readings = []
        else:
            yield Unit(fragment.kind, [fragment])
    if readings:
        yield Unit(Kind.ASIDE, readings)


def _pair(units: list[Unit]) -> None:
    """Find partners that nest. Of two spans that overlap, the later one gets none."""
    opened: list[Unit] = []
    waiting: Counter[Hashable] = Counter()
    pairs = []
    for unit in units:
        key = unit.fragments[0].key
        if unit.kind is Kind.OPEN and key is not None:
            opened.append(unit)
            waiting[key] += 1
            if len(opened) > MAX_NESTING:
                return
        while unit.kind is Kind.CLOSE and waiting[key]:
            start = opened.pop()
            waiting[start.fragments[0].key] -= 1
            if start.fragments[0].key == key:
                pairs.append((start, unit))
                break
    for start, end in pairs:
        start.partner, end.partner = end, start


def _join_empty_spans(units: list[Unit]) -> list[Unit]:
    """A span with no words in it is one tag, so that a note's number cannot leave its link."""
    joined: list[Unit] = []
    for unit in units:
        joined.append(unit)
        if unit.kind is Kind.CLOSE and unit.partner:
            start = len(joined) - 2
            while joined[start].kind in (Kind.WORD, Kind.ASIDE) or joined[start].is_number:
                start -= 1
            if joined[start] is unit.partner:
                span = joined[start:]
                is_seen = any(inner.kind in (Kind.WORD, Kind.TEXT) for inner in span)
                joined[start:] = [Unit(Kind.WORD if is_seen else Kind.ASIDE, spread(span))]
    return joined


def _attach(units: list[Unit]) -> list[Unit]:
    """An aside goes with the tag beside it, and a space with the line break beside it."""

    def carries(unit: Unit, other: Unit) -> bool:
        if other.is_space:
            return unit.kind is Kind.BREAK
        return other.kind is Kind.ASIDE and unit.kind is not Kind.TEXT

    joined: list[Unit] = []
    for unit in units:
        if joined and carries(joined[-1], unit):
            joined[-1].fragments += unit.fragments
            continue
        if joined and carries(unit, joined[-1]):
            unit.fragments = joined.pop().fragments + unit.fragments
        joined.append(unit)
    return joined


def _join_spans(units: list[Unit]) -> list[Unit]:
    """Spans that hold the same text, such as a bold link, are one span."""
    place = {unit: index for index, unit in enumerate(units)}
    inner = {
        second
        for first, second in pairwise(units)
        if first.kind is second.kind is Kind.OPEN
        and first.partner
        and second.partner is units[place[first.partner] - 1]
    }
    joined: list[Unit] = []
    carried: Passage = []
    for unit in units:
        if unit in inner:
            joined[-1].fragments += unit.fragments
        elif unit.partner in inner:
            carried += unit.fragments
        else:
            unit.fragments, carried = carried + unit.fragments, []
            joined.append(unit)
    return joined


def spread(units: list[Unit]) -> list[Fragment]:
    return [fragment for unit in units for fragment in unit.fragments]
