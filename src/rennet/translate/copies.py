"""A net under the model's own copying: the names and numbers that an output must have."""

from bisect import bisect_left
from collections import Counter

import regex

from rennet.habits import Habits
from rennet.translate.segments import Segment
from rennet.translate.spans import Span
from rennet.translate.writing import NAME, NUMBER, plain

_CANDIDATE = regex.compile(f"(?P<name>{NAME.pattern})|(?P<number>{NUMBER.pattern})")
_OPENS = regex.compile(r"(?r)(?:^|[:\"«“„.!?])\W*$")
_SPELT_OUT = 24  # up to here a number may become a word, or another hour of the day


class Copies:
    def __init__(self, habits: Habits) -> None:
        self._names, self._numbers = habits.copies_names, habits.copies_numbers
        self._words = frozenset(f"{habits.words} {habits.translated_names}".lower().split())

    def find(self, segment: Segment, output: str, *, names: bool) -> list[Span]:
        """What the corpus would copy. A sentence's first word counts if `output` copies it too."""
        found = []
        starts = [span.start for span in segment.spans]
        for match in _CANDIDATE.finditer(segment.source):
            text, start = match[0], segment.start + match.start()
            if match["number"]:
                wanted = self._numbers and _stands_as_it_is(match)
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


def _stands_as_it_is(number: "regex.Match[str]") -> bool:
    """Whether no translation would write it otherwise, as one may write 3, 14h30 or 30e."""
    text, (start, end) = number.string, number.span()
    touched = any(
        each.islower() or each.isupper() for each in text[start - 1 : start] + text[end : end + 1]
    )
    return not touched and (len(number[0]) > 2 or int(number[0]) > _SPELT_OUT)


def intact(output: str, copies: list[Span]) -> bool:
    """Whether `output` has each as often as the source. A number may change its separators."""
    if not copies:
        return True
    written = Counter(_key(match[0]) for match in _CANDIDATE.finditer(output))
    return all(
        written[key] == count for key, count in Counter(_key(c.text) for c in copies).items()
    )


def _key(text: str) -> str:
    return "".join(filter(str.isdigit, text)) or plain(text)
