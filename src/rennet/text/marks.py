"""Marks that come in pairs: quotes, brackets, and dashes around an aside."""

import regex

from rennet.text.writing import TERMINAL, spaced

# Each opening mark, and those that may close it.
_CLOSERS = {
    '"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«", "”": "”", "「": "」", "『": "』",
    "'": "'’", "‘": "’'", "‚": "‘’", "‹": "›", "›": "‹", "《": "》",
    "(": ")", "[": "]", "（": "）", "【": "】",
}  # fmt: skip
DOUBLE_QUOTES, BRACKETS, DASHES = '"“„«»”「', "([（【", "—–-"
_SET_OFF = "«‹([（"  # these may have a space on their inner side
_MARK = regex.compile(f"[{regex.escape(''.join([*_CLOSERS, *_CLOSERS.values()]))}]")
_DASH = regex.compile(rf"(?<=[^\s\d]\s)[{DASHES}](?=\s\D|,)|(?<=[^\s\d])—(?=[^\s\d])|[{TERMINAL}]")
_DEEPEST = 4


def paired_marks(text: str) -> list[tuple[int, int]]:
    """Where each pair opens and closes, in the order in which they open. No two cross."""
    found, waiting = [], list[int]()
    for match in _MARK.finditer(text):
        at = match.start()
        before, mark, after = text[at - 1 : at], match[0], text[at + 1 : at + 2]
        closed = [n for n, start in enumerate(waiting) if mark in _CLOSERS[text[start]]]
        if closed and _may_close(text[waiting[closed[-1]]], before, after):
            found.append((waiting[closed[-1]], at))
            del waiting[closed[-1] :]
        elif mark in _CLOSERS and _may_open(mark, before, after):
            if len(waiting) == _DEEPEST:
                return []
            waiting.append(at)
    return sorted(pair for pair in found if text[pair[0] + 1 : pair[1]].strip())


def _may_open(mark: str, before: str, after: str) -> bool:
    """Within a word it is an apostrophe, or as in `f(x)`, and after a number it is an inch."""
    inside_word = before.isalnum() and spaced(before) and spaced(mark)
    return not inside_word and bool(mark in _SET_OFF or after.strip())


def _may_close(opening: str, before: str, after: str) -> bool:
    if opening in BRACKETS:
        return True
    inside_word = after.isalnum() and spaced(after) and spaced(opening)
    return not inside_word and (opening in _SET_OFF or not before.isspace())


def paired_dashes(text: str) -> list[tuple[int, int]]:
    """Those of a sentence that has just two."""
    found, places = [], list[int]()
    for match in _DASH.finditer(text + "."):
        if match[0] in DASHES:
            places.append(match.start())
        else:
            found += [(places[0], places[1])] if len(places) == 2 else []
            places = []
    return found


def without_marks(text: str, *, asides: bool) -> str:
    """Without its pairs of marks, and with `asides` without what its brackets hold."""
    gone = set[int]()
    for start, end in paired_marks(text):
        gone.update(range(start, end + 1) if asides and text[start] in BRACKETS else (start, end))
    return "".join(character for at, character in enumerate(text) if at not in gone)
