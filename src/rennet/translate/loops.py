"""Cutting repeats that the source does not ask for."""

import re
from itertools import pairwise

import regex

from rennet.config import SLOTS

# A word or phrase three times over, or a few letters five times over.
_PHRASE = regex.compile(r"(?i)\b(\w.{0,58}?)((?:[\s,.;!?-]{1,3}\1\b){2,}+)")
_LETTERS = regex.compile(r"(\p{L}.{0,11}?)(\1{4,}+)")


def without_loops(output: str, source: str) -> str:
    """A repeat is cut to one turn, or to as many as the source's own longest repeat has."""
    if not _may_loop(output):
        return output
    allowed = max(
        (_turns(match) for pattern in (_PHRASE, _LETTERS) for match in pattern.finditer(source)),
        default=1,
    )

    def cut(match: "regex.Match[str]") -> str:
        turns, unit = _turns(match), match[1]
        if turns <= allowed or any(each.isdigit() or each in SLOTS for each in unit):
            return str(match[0])
        last = list(regex.finditer(regex.escape(unit), match[0], regex.IGNORECASE))[allowed - 1]
        return str(match[0][: last.end()])

    return str(_LETTERS.sub(cut, _PHRASE.sub(cut, output)))


def _may_loop(output: str) -> bool:
    """A loop doubles a word, has one pair of neighbours thrice, or makes one very long word."""
    pairs = list(pairwise(re.findall(r"\w+", output.lower())))
    if len(set(pairs)) < len(pairs) and any(a == b or pairs.count((a, b)) > 2 for a, b in pairs):
        return True
    return max(map(len, output.split()), default=0) >= 16


def _turns(match: "regex.Match[str]") -> int:
    return len(regex.findall(regex.escape(match[1]), match[0], regex.IGNORECASE))
