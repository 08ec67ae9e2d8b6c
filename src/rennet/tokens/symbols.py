"""The units of a word list: letters, or symbols that stand between spaces."""

from collections.abc import Sequence
from typing import Literal
from unicodedata import combining, east_asian_width, is_normalized, normalize

# spaces: `t͡ʃ a t`. letters: 한 is ㅎ ㅏ ㄴ, and ễ is e with two marks. characters: as they stand.
Cut = Literal["spaces", "letters", "characters"]

_SHORT = 2.5  # characters of the average symbol; one such as 山 counts twice
_INVENTORY, _REPEATS = 500, 20  # distinct symbols at most, and how often each comes on average


def are_short(symbols: Sequence[str]) -> bool:
    width = sum(len(each) * (1 + (east_asian_width(each[0]) == "W")) for each in symbols)
    return width < _SHORT * len(symbols)


def are_spaced(entries: Sequence[str]) -> bool:
    """Whether spaces part symbols, which are short or from a closed set, and not a name's words."""
    symbols = [symbol for entry in entries for symbol in entry.split()]
    closed = len(set(symbols)) <= min(_INVENTORY, len(symbols) / _REPEATS)
    return len(symbols) > 1.5 * len(entries) and (closed or are_short(symbols))


def cut_for(entries: Sequence[str]) -> Cut:
    """Letters are composed again on the way out, so they suit only text that came composed."""
    if are_spaced(entries):
        return "spaces"
    composed = sum(is_normalized("NFC", entry) for entry in entries)
    return "letters" if composed >= 0.99 * len(entries) else "characters"


def symbols_of(entry: str, cut: Cut) -> list[str]:
    if cut == "spaces":
        return [" " + symbol for symbol in entry.split()]
    return list(normalize("NFD", entry) if cut == "letters" else entry)


def composed(letters: Sequence[str]) -> list[str]:
    """The last letter of each character shows all of it, and those before show nothing."""
    shown: list[str] = []
    for letter in letters:
        whole = normalize("NFC", shown[-1] + letter) if shown and len(letter) == 1 else ""
        if whole and (combining(letter) or len(whole) <= len(shown[-1])):
            shown[-1:] = "", whole
        else:
            shown.append(letter)
    return shown
