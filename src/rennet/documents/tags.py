"""Folding a sentence's markup into as few tags as will do: each one costs the model accuracy."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import groupby, pairwise

from rennet.documents.pieces import Kind, Passage, Piece, has_letters, plain

TAG = re.compile(r"(</?g[0-9]+>|<x[0-9]+/>)")
MAX_NESTING = 100  # of spans that may be reordered; the work grows with it


@dataclass(eq=False, slots=True)
class Unit:
    """Neighbouring pieces that travel as one: a stretch of text, or all that one tag stands for."""

    kind: Kind
    pieces: Passage
    partner: "Unit | None" = None

    @property
    def is_space(self) -> bool:
        return self.kind is Kind.TEXT and self.pieces[0].text.isspace()

    @property
    def is_number(self) -> bool:
        has_digits = self.kind is Kind.TEXT and any(map(str.isdigit, self.pieces[0].text))
        return has_digits and not has_letters(self.pieces)

    @property
    def is_unpaired(self) -> bool:
        return self.kind in (Kind.OPEN, Kind.CLOSE) and self.partner is None


def fold(pieces: Passage) -> list[Unit]:
    units = _units(pieces)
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
    return unit.is_space or unit.is_unpaired or unit.kind in (Kind.MARK, Kind.BREAK)


def _units(pieces: Passage) -> list[Unit]:
    """Spaces at the edge of text stand apart, and text that looks like a tag is sent as one."""
    units = []
    for is_text, group in groupby(pieces, lambda piece: piece.kind is Kind.TEXT):
        if not is_text:
            units += [Unit(piece.kind, [piece]) for piece in group]
            continue
        for index, text in enumerate(TAG.split("".join(piece.text for piece in group))):
            if index % 2:
                units.append(Unit(Kind.WORD, [plain(text)]))
            elif text:
                parts = text.partition(text.strip()) if text.strip() else (text,)
                units += [Unit(Kind.TEXT, [plain(part)]) for part in parts if part]
    return units


def _pair(units: list[Unit]) -> None:
    """Find partners that nest. Of two spans that overlap, the later one gets none."""
    opened: list[Unit] = []
    waiting: Counter[Hashable] = Counter()
    pairs = []
    for unit in units:
        key = unit.pieces[0].key
        if unit.kind is Kind.OPEN and key is not None:
            opened.append(unit)
            waiting[key] += 1
            if len(opened) > MAX_NESTING:
                return
        while unit.kind is Kind.CLOSE and waiting[key]:
            start = opened.pop()
            waiting[start.pieces[0].key] -= 1
            if start.pieces[0].key == key:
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
            while joined[start].kind in (Kind.WORD, Kind.MARK) or joined[start].is_number:
                start -= 1
            if joined[start] is unit.partner:
                span = joined[start:]
                is_seen = any(inner.kind in (Kind.WORD, Kind.TEXT) for inner in span)
                joined[start:] = [Unit(Kind.WORD if is_seen else Kind.MARK, spread(span))]
    return joined


def _attach(units: list[Unit]) -> list[Unit]:
    """A mark goes with the tag beside it, and a space with the line break beside it."""

    def carries(unit: Unit, other: Unit) -> bool:
        if other.is_space:
            return unit.kind is Kind.BREAK
        return other.kind is Kind.MARK and unit.kind is not Kind.TEXT

    joined: list[Unit] = []
    for unit in units:
        if joined and carries(joined[-1], unit):
            joined[-1].pieces += unit.pieces
            continue
        if joined and carries(unit, joined[-1]):
            unit.pieces = joined.pop().pieces + unit.pieces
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
            joined[-1].pieces += unit.pieces
        elif unit.partner in inner:
            carried += unit.pieces
        else:
            unit.pieces, carried = carried + unit.pieces, []
            joined.append(unit)
    return joined


def spread(units: list[Unit]) -> list[Piece]:
    return [piece for unit in units for piece in unit.pieces]
