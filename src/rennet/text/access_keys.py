"""The letter of a label that a keyboard shortcut selects, as in `_Open` and `Save &As`."""

import re
from collections.abc import Callable

# `_Open` and `Save &As`, or within a capitalised word, `E_xit`; not `file_name`, `R&D`, `&amp;`
# or `~a`.
_KEY = re.compile(
    r"(?<![\w&/~])(?:[A-ZÀ-Þ][a-zß-ÿ]*+(?=[_&~][a-zß-ÿ]))?([_&~])([^\W\d_])"
    r"(?!\w*+;)(?!(?<=~\w)(?:\b|\w*+/))"
)
_ANY_KEY = re.compile(r"\s?[(（]([_&~])[A-Za-z\d][)）]|(\w*?)([_&~])([^\W_]+)(?![\w;])")


def take_access_key(message: str, is_word: Callable[[str], bool] | None = None) -> tuple[str, str]:
    """The message with its word made whole, and the key as it was marked: `_O`, or nothing.

    With `is_word`, a key may stand anywhere in a word that it knows.
    """
    if not _is_label(message):
        return message, ""
    if (match := _KEY.search(message)) and message.count(match[1]) == 1:
        return message.replace(match[1], ""), match[1] + match[2]
    match = _only_key(message) if is_word else None
    if is_word and match and match[3] and is_word(match[2] + match[4]):
        return message.replace(match[3], ""), match[3] + match[4][0]
    return message, ""


def without_access_keys(source: str, target: str) -> tuple[str, str]:
    """A pair as a model or a memory should have it. What both sides share is code, and no key."""
    if "_" not in source and "&" not in source and "~" not in source:
        return source, target
    own, other = _only_key(source), _only_key(target)
    if own and other and _sign(own) == _sign(other) and own[0] != other[0] and _is_label(source):
        return _without(own), _without(other)
    plain, key = take_access_key(source)
    return plain, _without(other) if key and other and _sign(other) == key[0] else target


def _is_label(message: str) -> bool:
    return len(message) < 200 and not re.search(r"\n|[^.]\.(?: |$)", message)


def _only_key(message: str) -> re.Match[str] | None:
    found = _ANY_KEY.finditer(message) if len(message) < 400 else ()
    return next((match for match in found if message.count(_sign(match)) == 1), None)


def _sign(key: re.Match[str]) -> str:
    return key[1] or key[3]


def _without(key: re.Match[str]) -> str:
    """One in brackets after the label, as in 打开(_O), goes whole."""
    word = "" if key[1] else key[2] + key[4]
    return key.string[: key.start()] + word + key.string[key.end() :]


def put_access_key(translation: str, key: str) -> str:
    """Mark the same letter if the translation has it, best as an initial; else the first."""
    if not key:
        return translation
    words = re.finditer(r"(?<!\S)[^\W\d_]+(?:['’-][^\W\d_]+)*+(?=[.,:!?…]*+(?!\S))", translation)
    places = [place for word in words for place in range(*word.span())]
    same = [place for place in places if translation[place].lower() == key[1].lower()]
    same.sort(key=lambda place: translation[place - 1 : place].isalpha())  # initials first
    if same or (places and translation[places[0]] < "\u2e80"):
        at = (same or places)[0]
        return translation[:at] + key[0] + translation[at:]
    return f"{translation}({key.upper()})"  # the custom where no letter is on a key
