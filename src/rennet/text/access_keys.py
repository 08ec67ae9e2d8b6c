"""The letter of a label that a keyboard shortcut selects, as in `_Open` and `Save &As`."""

import re

# `_Open` and `Save &As`, or within a capitalised word, `E_xit`; not `file_name`, `R&D` or `&amp;`.
_KEY = re.compile(r"(?<![\w&])(?:[A-ZÀ-Þ][a-zß-ÿ]*+(?=[_&][a-zß-ÿ]))?([_&])([^\W\d_])(?!\w*+;)")


def take_access_key(message: str) -> tuple[str, str]:
    """The message with its word made whole, and the key as it was marked: `_O`, or nothing."""
    match = _KEY.search(message)
    is_label = not re.search(r"\n|[^.]\.(?: |$)", message)
    if not match or not is_label or message.count(match[1]) > 1:
        return message, ""
    return message.replace(match[1], ""), match[1] + match[2]


def put_access_key(translation: str, key: str) -> str:
    """Mark the same letter if the translation has it, and otherwise the first."""
    if not key:
        return translation
    words = re.finditer(r"(?<!\S)[^\W\d_]+(?:['’-][^\W\d_]+)*+(?=[.,:!?…]*+(?!\S))", translation)
    places = [place for word in words for place in range(*word.span())]
    same = [place for place in places if translation[place].lower() == key[1].lower()]
    if same or (places and translation[places[0]] < "\u2e80"):
        at = (same or places)[0]
        return translation[:at] + key[0] + translation[at:]
    return f"{translation}({key.upper()})"  # the custom where no letter is on a key
