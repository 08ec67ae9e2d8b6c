"""Inline markup through the translator: whole sentences go in, well-formed markup comes out.

`Press <b>Save</b> or <code>:w</code>.` is sent as `Press <g1>Save</g1> or <x2/>.`
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from rennet.documents.job import DocumentJob
from rennet.documents.tally import Tally, weakest
from rennet.formats.inline_tags import (
    LINE_ENDS,
    TAG,
    Kind,
    Passage,
    Unit,
    core,
    fold,
    has_letters,
    plain,
    spread,
)
from rennet.text.annotation import Draft

_FLOWING_SPACE = re.compile(rf"(?<! ) *+[\t{LINE_ENDS}][ \t{LINE_ENDS}]*")
_AFTER_LETTER = re.compile(r"(\w)(?:</g[0-9]+>)*+(<x[0-9]+/>)")


class DraftedLine(NamedTuple):
    fragments: Passage  # of the source
    draft: Draft

    @property
    def source(self) -> str:
        return "".join(fragment.text for fragment in self.fragments)


@dataclass
class DraftedPassage:
    passage: Passage = field(default_factory=list)
    lines: list[DraftedLine] = field(default_factory=list)  # what the translator was given of it
    is_changed: bool = False
    lost_a_word: bool = False  # markup that stands for one did not come back, and is at the end

    @property
    def draft(self) -> Draft:
        return weakest([line.draft for line in self.lines])

    def count(self, tally: Tally, place: str) -> None:
        """As one entry, if it had words."""
        if self.lines:
            tally.fill(place, " ".join(line.source for line in self.lines), self.draft)


def translate_passages(passages: Sequence[Passage], job: DocumentJob) -> list[DraftedPassage]:
    """Each passage translated. All markup comes back once, and spans nest as before."""
    rows = [
        [_Line(part) if has_letters(part) else part for part in _split(passage)]
        for passage in passages
    ]
    done = job.drafts(part.text for row in rows for part in row if isinstance(part, _Line))
    return [_drafted(row, done) for row in rows]


def _drafted(parts: "list[_Line | Passage]", done: dict[str, Draft]) -> DraftedPassage:
    drafted = DraftedPassage()
    for part in parts:
        if not isinstance(part, _Line):
            drafted.passage += part
            continue
        draft = done[part.text]
        fragments = part.restore(draft.text)
        drafted.passage += fragments
        drafted.lines.append(DraftedLine(part.fragments, draft))
        if fragments is not part.fragments:
            drafted.is_changed = True
            drafted.lost_a_word |= part.loses_a_word(draft.text)
    return drafted


def _split(passage: Passage) -> Iterator[Passage]:
    """Cut at walls, and at line breaks other than those within a sentence."""
    ends = {
        index for index, fragment in enumerate(passage) if fragment.kind in (Kind.WALL, Kind.BREAK)
    }
    before, pending = "", None
    for index, fragment in enumerate(passage):
        if fragment.kind is Kind.TEXT and (text := fragment.text.strip()):
            if pending is not None and text[0].islower():
                ends.remove(pending)
            before, pending = text[-1], None
        elif fragment.kind is Kind.WORD:
            before, pending = "", None
        elif fragment.kind in (Kind.WALL, Kind.BREAK):
            runs_on = fragment.kind is Kind.BREAK and (before.isalpha() or before == ",")
            before, pending = "", index if runs_on else None
    start = 0
    for end in sorted(ends):
        yield passage[start:end]
        yield [passage[end]]
        start = end + 1
    yield passage[start:]


class _Line:
    """What the translator is given of some fragments, and the way back."""

    def __init__(self, fragments: Passage) -> None:
        self.fragments = fragments
        units = fold(fragments)
        inside = core(units)
        self.before, self.after = spread(units[: inside.start]), spread(units[inside.stop :])
        self.names = _names(units[inside])
        self.text = self._spell(units[inside])
        self.worded = {unit for unit, after in pairwise(units) if has_letters(after.fragments)}

    def _spell(self, units: list[Unit]) -> str:
        parts = [
            f" {self.names[unit]} "
            if unit.kind is Kind.BREAK
            else self.names.get(unit) or unit.fragments[0].text
            for unit in units
        ]
        # A bookmark left within a word would have its halves translated apart.
        for index, unit in enumerate(units[:-1]):
            if unit.kind is Kind.ASIDE and parts[index - 1][-1:].isalpha():
                following = parts[index + 1]
                rest = re.split(r"\W", following, maxsplit=1)[0]
                parts[index : index + 2] = rest + parts[index], following[len(rest) :]
        return _FLOWING_SPACE.sub(" ", "".join(parts))

    def restore(self, translation: str) -> Passage:
        texts, order = self._read(translation.strip())
        if translation == self.text or not "".join(texts).strip():
            return self.fragments
        order = _nest(order, texts, list(self.names))
        self._refill(order, texts)
        # A note's mark or a bookmark clings to a word, but the translator sets it apart like one.
        clinging = {name for last, name in _AFTER_LETTER.findall(self.text) if last.islower()}
        for index, unit in enumerate(order):
            if unit.kind is Kind.BREAK:
                texts[index : index + 2] = texts[index].rstrip(), texts[index + 1].lstrip()
            elif self.names[unit] in clinging and not texts[index + 1][:1].isalnum():
                texts[index] = texts[index].rstrip()
        fragments = [plain(texts[0])]
        for unit, text in zip(order, texts[1:], strict=True):
            fragments += [*unit.fragments, plain(text)]
        return [*self.before, *fragments, *self.after]

    def loses_a_word(self, translation: str) -> bool:
        back = set(TAG.findall(translation))
        return any(unit.kind is Kind.WORD and name not in back for unit, name in self.names.items())

    def _refill(self, order: list[Unit], texts: list[str]) -> None:
        """A span that has lost its words takes the nearest one: empty, a link cannot be seen."""
        for index, (start, end) in enumerate(pairwise(order)):
            before, inside, after = texts[index : index + 3]
            if start.partner is not end or start not in self.worded or inside.strip():
                continue
            is_next_nearer = after[:1].isalnum() or not before.strip()
            if is_next_nearer and after.strip():
                word = after.split(maxsplit=1)[0]
                space, _, rest = after.partition(word)
                texts[index : index + 3] = before + inside + space, word, rest
            elif before.strip():
                word = before.rsplit(maxsplit=1)[-1]
                rest, _, space = before.rpartition(word)
                texts[index : index + 3] = rest, word, space + inside + after

    def _read(self, translation: str) -> tuple[list[str], list[Unit]]:
        """The tags as they came back, and the texts around them. A lost tag goes at the end."""
        known = {name: unit for unit, name in self.names.items()}
        waiting = dict(known)
        texts: list[list[str]] = [[]]
        order = []
        for part in TAG.split(_FLOWING_SPACE.sub(" ", translation)):
            if part in waiting:
                order.append(waiting.pop(part))
                texts.append([])
            elif part not in known:
                texts[-1].append(part)
        return ["".join(text) for text in texts] + [""] * len(waiting), [*order, *waiting.values()]


def _names(units: list[Unit]) -> dict[Unit, str]:
    names: dict[Unit, str] = {}
    numbers = count(1)
    for unit in units:
        if unit.partner in names:
            names[unit] = names[unit.partner].replace("<", "</")
        elif unit.kind is not Kind.TEXT:
            names[unit] = f"<g{next(numbers)}>" if unit.partner else f"<x{next(numbers)}/>"
    return names


def _nest(returned: list[Unit], texts: list[str], original: list[Unit]) -> list[Unit]:
    """The tags in an order that is well-formed, and as near to the returned one as that allows.

    Lone tags stay where they came back. The places where the ends of spans came back are filled
    again: spans may change places with their siblings, but each stays within its parent.
    """
    ends = [unit for unit in original if unit.kind in (Kind.OPEN, Kind.CLOSE)]
    if not any(unit.is_unpaired for unit in ends):
        ends = _sort_siblings(ends, dict(zip(returned, accumulate(map(len, texts)), strict=False)))
    filling = iter(ends)
    return [next(filling) if unit.kind in (Kind.OPEN, Kind.CLOSE) else unit for unit in returned]


def _sort_siblings(ends: list[Unit], place: dict[Unit, int]) -> list[Unit]:
    """`place` is how far into the text each tag came back."""

    def in_order(spans: list[list[Unit]]) -> list[Unit]:
        spans.sort(key=lambda span: sorted((place[span[0]], place[span[-1]])))
        return [unit for span in spans for unit in span]

    levels: list[list[list[Unit]]] = [[]]  # the finished spans at each depth
    for unit in ends:
        if unit.kind is Kind.OPEN:
            levels.append([])
        elif unit.partner:
            children = in_order(levels.pop())
            levels[-1].append([unit.partner, *children, unit])
    return in_order(levels[0])
