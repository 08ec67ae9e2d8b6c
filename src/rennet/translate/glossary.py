"""Finding the user's terms in a line."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import regex

from rennet.text.annotation import Span
from rennet.text.lookalikes import key_of
from rennet.text.writing import UNSPACED, plain

_UNIT = regex.compile(rf"[\w--[{UNSPACED}]]++|\S", regex.V1)
_Key = tuple[str, ...]


class Glossary:
    """Terms match as whole words, the longest first, and in any case if `any_case`."""

    def __init__(self, entries: Iterable[tuple[str, str]], *, any_case: bool) -> None:
        self._any_case = any_case
        self._terms: dict[_Key, dict[str, str]] = {}  # the target of each spelling
        self._lengths: dict[str, set[int]] = {}  # of the terms that start with a word
        for source, target in entries:
            source = key_of(source)
            if key := tuple(map(self._fold, _UNIT.findall(source))):
                self._terms.setdefault(key, {})[source] = target
                self._lengths.setdefault(key[0], set()).add(len(key))

    def add_to(self, line: str, spans: Sequence[Span]) -> list[Span]:
        """`spans` and, between them or in their place, the terms of `line`."""
        kinds = "foreign", "word"
        spans = [(span.kind in kinds and self._whole(span)) or span for span in spans]
        return self.add_between(line, spans)

    def add_between(self, line: str, spans: Sequence[Span]) -> list[Span]:
        found, done = [], 0
        for span in spans:
            found += [*self._find(line, done, span.start), span]
            done = span.end
        return [*found, *self._find(line, done, len(line))]

    def _whole(self, span: Span) -> Span | None:
        """The user's word on a protected span outweighs its protection."""
        target = self._target(tuple(map(self._fold, _UNIT.findall(span.source))), span.source)
        return None if target is None else Span(span.start, span.source, target, "term")

    def _find(self, line: str, start: int, end: int) -> Iterator[Span]:
        units = [match.span() for match in _UNIT.finditer(line, start, end)]
        keys = [self._fold(line[first:last]) for first, last in units]
        for index, (first, _) in enumerate(units):
            lengths = self._lengths.get(keys[index], ()) if first >= start else ()
            for length in sorted(lengths, reverse=True):
                source = line[first : units[min(index + length, len(units)) - 1][1]]
                if (
                    target := self._target(tuple(keys[index : index + length]), source)
                ) is not None:
                    yield Span(first, source, target, "term")
                    start = first + len(source)
                    break

    def _target(self, key: _Key, source: str) -> str | None:
        if not (spellings := self._terms.get(key)):
            return None
        if (exact := spellings.get(plain(source))) is not None:
            return exact
        # An acronym is not the word that it happens to spell.
        others = [spelling for spelling in spellings if source.isupper() or not spelling.isupper()]
        if not others:
            return None
        target = spellings[max(others)]
        return target.upper() if source.isupper() and len(source) > 1 else target

    def _fold(self, unit: str) -> str:
        return plain(unit).casefold() if self._any_case else plain(unit)


def holds(output: str, terms: Sequence[Span]) -> bool:
    """Whether `output` has each term as whole words, as often as the source has it."""
    if not terms:
        return True
    words = _spaced_out(output[:1].lower() + output[1:]), _spaced_out(output)
    wanted = Counter(_spaced_out(term.text) for term in terms)
    return all(max(each.count(term) for each in words) >= count for term, count in wanted.items())


def _spaced_out(text: str) -> str:
    return "".join(f" {unit} " for unit in _UNIT.findall(text))
