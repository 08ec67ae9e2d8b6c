"""Checking the model's own copying: the names, numbers and dates that an output must have."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from rennet.text.annotation import Segment, Span
from rennet.text.casing import Truecaser
from rennet.text.conventions import Conventions
from rennet.text.lexicon import Lexicon, words_of
from rennet.text.numbers import NumberFormats
from rennet.text.writing import NAME, NUMBER, TITLE, plain

# No language has such words: J. K. Rowling, B12, iPhone.
_LABEL = (
    rf"(?<![\p{{LC}}\p{{M}}\d])(?:(?:\p{{Lu}}\.[ -]?){{2,4}}{NAME.pattern}"
    r"|(?:\p{Lu}++\d|\p{Ll}++\p{Lu})[\p{LC}\d]*+)"
)
# A telephone number is one number, and a minus sign belongs to its number.
_FIGURE = rf"\d{{1,3}}+(?:\s\d{{2}}(?![.,:]?\d)){{3,}}+|(?:(?<![^\s(])[-−])?{NUMBER.pattern}"

# Symbols that are the same in most languages.
_UNIT = (
    r"(?:[kmcdµμn]?[gmlL]|mcg|[mµμn]?s|min|[kMG]?Hz|[kMGm]?Wh?|[km]?V|mAh?|[kKMGT]i?[Bo]|[kMG]bps"
    r"|px|pt|dpi|fps|rpm|k?cal|k?J|[hkM]?Pa|dB|ppm|mph|lbs?|oz|ft|ha(?!\s\p{Ll})|mmHg|mm?ol)"
    r"[²³]?(?:/\p{L}{1,3}+)?(?![\w'’-])"
)
_CANDIDATE = regex.compile(
    rf"(?:(?=[\p{{Lu}}\d−-])|(?<!\p{{LC}})(?=\p{{Ll}}++\p{{Lu}}))"  # fails quickly at most places
    rf"(?:(?P<label>{_LABEL})|(?P<name>{NAME.pattern})"
    rf"|(?P<number>{_FIGURE})(?:\s?(?P<unit>{_UNIT}))?)"
)
_DIGITS = regex.compile(r"\d++")
_OPENS = regex.compile(r"(?r)(?:^|[:\"«“„.!?])\W*$")
_AFTER_CAPITAL = regex.compile(r"(?r)\b(?P<word>\p{Lu}\p{Ll}*)(?P<dot>\.)?\s$")
_ADDRESSED = regex.compile(r"(?<=,\s)\w++\s?(?:[.!?,]|$)")  # Thank you, Rose.
_LETTERS = r"\p{L}*"
_LOWER_WORD = regex.compile(r"(?<![\w-])\p{Ll}{4,}+(?![\w'’-])")
_SPELT_OUT = 12  # up to here a number may become a word
_HOURS = 24  # and up to here an hour of the afternoon
_CONTEXT = 20  # characters


class Copy(NamedTuple):
    span: Span  # for a slot, should the model fail
    forms: tuple[str, ...] = ()  # patterns that must each be in the output; without any, the text


class Copies:
    def __init__(
        self,
        conventions: Conventions,
        truecaser: Truecaser,
        lexicon: Lexicon,
        formats: NumberFormats,
    ) -> None:
        self._names, self._numbers = conventions.copies_names, conventions.copies_numbers
        self._truecaser, self._lexicon, self._formats = truecaser, lexicon, formats
        self._translated = frozenset(conventions.translated_names.lower().split())
        self._has_titles = conventions.source_titles  # where a capital says little
        self._abbreviations = frozenset(conventions.abbreviations)

    def find(self, segment: Segment, output: str, *, names: bool) -> list[Copy]:
        """What the corpus would copy. A sentence's first word counts if `output` copies it too."""
        moments = self._formats.moments(segment.source) if self._numbers else []
        found = [Copy(Span(*each[:3], "word"), each.forms) for each in moments]
        found = list(_outside(found, list(segment.spans)))
        taken = sorted([*segment.spans, *(copy.span for copy in found)], key=lambda s: s.start)
        matches = _CANDIDATE.finditer(segment.source)
        copies = [copy for match in matches if (copy := self._copy(match, output, names))]
        copies += self._untranslatable(segment.source, output) if self._lexicon.borrows else []
        return found + list(_outside(copies, taken))

    def _untranslatable(self, source: str, output: str) -> list[Copy]:
        """A word that is like none in the corpus stays, where the model makes one up for it."""
        is_new = self._lexicon.is_new
        if all(word in self._lexicon.words for word in words_of(source)):
            return []
        new = [m for m in _LOWER_WORD.finditer(source) if is_new(m[0], 0) and m[0] not in output]
        if not new:
            return []
        made_up = set(words_of(output)) - set(words_of(source))
        if not any(word.isalpha() and is_new(word, 1) for word in made_up):
            return []
        return [Copy(Span(m.start(), m[0], m[0], "word"), (rf"(?i)\b{m[0]}\b",)) for m in new]

    def _copy(self, match: "regex.Match[str]", output: str, names: bool) -> Copy | None:
        span = Span(match.start(), match[0], match[0], "word")
        if match["name"]:
            return Copy(span) if names and self._names and self._is_name(match, output) else None
        if match["label"]:
            return Copy(span) if self._names and not self._truecaser.spelling(match[0]) else None
        if not self._numbers:
            return None
        if unit := match["unit"]:
            return Copy(span, (_measure(match["number"], unit, self._truecaser.is_ordinary(unit)),))
        return Copy(span) if _stands_as_it_is(match, output) else None

    def _is_name(self, match: "regex.Match[str]", output: str) -> bool:
        name, start = plain(match[0]), match.start()
        if (
            not start
            and name.istitle()
            and name not in output
            and self._truecaser.is_ordinary(name)
        ):
            return False  # most sentences open so
        if TITLE.fullmatch(name) or name in self._abbreviations:
            return False
        before = match.string[max(0, start - _CONTEXT) : start]
        last = _AFTER_CAPITAL.search(before) if start else None
        if last and (TITLE.fullmatch(last["word"]) or last["dot"]):  # or a sentence would end there
            return True
        if name.lower() in self._translated:
            return False
        if spelling := self._truecaser.spelling(name):
            if spelling.islower():  # a common word, unless someone is called by it
                if self._has_titles:
                    return False
                called = last or _ADDRESSED.match(match.string, start)
                lost = self._lexicon.faults((spelling,), words_of(output)).dropped
                return name.istitle() and bool(called or (lost and not _OPENS.search(before)))
            if spelling != name:
                return False
        is_new = bool(self._lexicon.words) and self._lexicon.is_new(name.lower(), 0)
        return is_new or not _OPENS.search(before) or name in output or not name[1:].islower()


def _outside(copies: list[Copy], spans: list[Span]) -> Iterator[Copy]:
    starts = [span.start for span in spans]
    for copy in copies:
        earlier = bisect_left(starts, copy.span.end)
        if not (earlier and spans[earlier - 1].end > copy.span.start):
            yield copy


def _measure(number: str, unit: str, is_known: bool) -> str:
    """The number and its unit. One that the corpus has may be spelt out: km as kilometres."""
    figure = r"[\s.,’]?".join(filter(str.isdigit, number))
    spelt = f"|(?i:{''.join(regex.escape(each) + _LETTERS for each in unit)})" * is_known
    return rf"(?<!\d){figure}[\s-]?(?:{regex.escape(unit)}{spelt})(?!\p{{LC}})"


def _stands_as_it_is(number: "regex.Match[str]", output: str) -> bool:
    """Whether it must: 3 and 30e may become words, and 19 another hour of the day."""
    text, (start, end) = number.string, number.span()
    if any(
        each.islower() or each.isupper() for each in text[start - 1 : start] + text[end : end + 1]
    ):
        return False
    if len(number[0]) > 2 or not number[0].isdigit():
        return True
    value = int(number[0])
    new = set(_DIGITS.findall(output)) - set(_DIGITS.findall(text))
    return value > _SPELT_OUT and not (value <= _HOURS and str(value - 12) in new)


def invents(output: str, copies: list[Copy], source: str) -> bool:
    """Whether `output` has more numbers than `source`, whose own it was meant to copy."""
    numbered = any(
        _DIGITS.search(copy.span.source) and not copy.span.source[0].isupper() for copy in copies
    )
    return numbered and len(NUMBER.findall(output)) > len(NUMBER.findall(source))


def intact(output: str, copies: list[Copy]) -> bool:
    """Whether `output` has each as often as the source. A number may change its separators."""
    if not copies:
        return True
    forms = Counter(form for copy in copies for form in copy.forms)
    if any(len(regex.findall(form, output)) != count for form, count in forms.items()):
        return False
    wanted = Counter(_key(copy.span.text) for copy in copies if not copy.forms)
    found = (match for match in _CANDIDATE.finditer(output) if not (forms and match["unit"]))
    written = Counter(_key(match[0]) for match in found)
    return all(written[key] == count for key, count in wanted.items())


def _key(text: str) -> str:
    if text[0].isalpha():
        return plain(text)
    return "-" * (not text[0].isdigit()) + "".join(filter(str.isdecimal, text))
