"""Checking the model's own copying: the names and numbers that an output must have."""

from bisect import bisect_left
from collections import Counter

import regex

from rennet.text.annotation import Segment, Span
from rennet.text.conventions import Conventions
from rennet.text.writing import NAME, NUMBER, plain

# No language has such words: J. K. Rowling, B12, iPhone.
_LABEL = (
    rf"(?<![\p{{LC}}\p{{M}}\d])(?:(?:\p{{Lu}}\.[ -]?){{2,4}}{NAME.pattern}"
    r"|(?:\p{Lu}++\d|\p{Ll}++\p{Lu})[\p{LC}\d]*+)"
)
# A telephone number is one number, and a minus sign belongs to its number.
_FIGURE = rf"\d{{1,3}}+(?:\s\d{{2}}(?![.,:]?\d)){{3,}}+|(?:(?<![^\s(])[-−])?{NUMBER.pattern}"
_TIME = r"\d{1,2}+h(?P<minutes>\d\d)\b"
_CANDIDATE = regex.compile(
    rf"(?:(?=[\p{{Lu}}\d−-])|(?<!\p{{LC}})(?=\p{{Ll}}++\p{{Lu}}))"  # fails quickly at most places
    f"(?:(?P<label>{_LABEL})|(?P<name>{NAME.pattern})|(?P<number>{_TIME}|{_FIGURE}))"
)
_DIGITS = regex.compile(r"\d++")
_OPENS = regex.compile(r"(?r)(?:^|[:\"«“„.!?])\W*$")
_SPELT_OUT = 12  # up to here a number may become a word
_HOURS = 24  # and up to here an hour of the afternoon


class Copies:
    def __init__(self, conventions: Conventions) -> None:
        self._names, self._numbers = conventions.copies_names, conventions.copies_numbers
        self._words = frozenset(
            f"{conventions.words} {conventions.translated_names}".lower().split()
        )

    def find(self, segment: Segment, output: str, *, names: bool) -> list[Span]:
        """What the corpus would copy. A sentence's first word counts if `output` copies it too."""
        if not (self._names or _DIGITS.search(segment.source)):
            return []
        found = []
        starts = [span.start for span in segment.spans]
        for match in _CANDIDATE.finditer(segment.source):
            text, start = match[0], match.start()
            if match["number"]:
                wanted = self._numbers and _stands_as_it_is(match, output)
            elif match["label"]:
                wanted = self._names and plain(text).lower() not in self._words
            else:
                wanted = names and self._names and self._is_name(match, output)
            earlier = bisect_left(starts, start + len(text))
            if wanted and not (earlier and segment.spans[earlier - 1].end > start):
                found.append(Span(start, text, text, "word"))
        return found

    def _is_name(self, match: "regex.Match[str]", output: str) -> bool:
        name = plain(match[0])
        if name.lower() in self._words:
            return False
        opens = _OPENS.search(match.string[max(0, match.start() - 20) : match.start()])
        return not opens or name in output or not name[1:].islower()


def _stands_as_it_is(number: "regex.Match[str]", output: str) -> bool:
    """Whether it must: 3 and 30e may become words, and 19 or 14h30 another hour of the day."""
    if minutes := number["minutes"]:
        return minutes != "00" and minutes not in _DIGITS.findall(output)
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


def invents(output: str, copies: list[Span], source: str) -> bool:
    """Whether `output` has more numbers than `source`, whose own it was meant to copy."""
    numbered = any(not copy.text[0].isalpha() for copy in copies)
    return numbered and len(NUMBER.findall(output)) > len(NUMBER.findall(source))


def intact(output: str, copies: list[Span]) -> bool:
    """Whether `output` has each as often as the source. A number may change its separators."""
    if not copies:
        return True
    written = Counter(_key(match[0]) for match in _CANDIDATE.finditer(output))
    return all(
        written[key] == count for key, count in Counter(_key(c.text) for c in copies).items()
    )


def _key(text: str) -> str:
    if text[0].isalpha():
        return plain(text)
    return "-" * (not text[0].isdigit()) + "".join(filter(str.isdigit, text))
