"""What a program's message holds besides words: an access key, and printf directives."""

import re
from collections.abc import Collection

# `_Open` and `Save &As`, or within a capitalised word, `E_xit`; not `file_name`, `R&D` or `&amp;`.
_KEY = re.compile(r"(?<![\w&])(?:[A-ZÀ-Þ][a-zß-ÿ]*+(?=[_&][a-zß-ÿ]))?([_&])([^\W\d_])(?!\w*+;)")
_DIRECTIVE = re.compile(
    r"%(?:%|(?:\d+\$|\(\w+\))?[-+#0' ]*+(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[Lqzjt])?[a-zA-Z@])"
)
_NUMBERABLE = {"c-format", "objc-format", "php-format", "awk-format", "java-printf-format"}
_IN_ORDER = _NUMBERABLE | {"python-format", "javascript-format", "perl-format", "ruby-format"}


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


def directives(message: str) -> list[str]:
    return [found for found in _DIRECTIVE.findall(message) if found != "%%"]


def fit_directives(source: str, translation: str, flags: Collection[str]) -> str | None:
    """The translation, taking its arguments as the program gives them; None if it cannot."""
    if _IN_ORDER.isdisjoint(flags):
        return translation
    wanted, found = directives(source), directives(translation)
    if sorted(wanted) != sorted(found) or source.count("%") != translation.count("%"):
        return None
    if wanted == found or any("$" in each or "(" in each for each in wanted):
        return translation
    if not _NUMBERABLE.isdisjoint(flags) and not any(
        "*" in each or each == "%m" for each in wanted
    ):
        # Sorting is stable, so directives that are alike keep their order.
        places = sorted(range(len(found)), key=found.__getitem__)
        numbers = dict(zip(places, sorted(range(len(wanted)), key=wanted.__getitem__), strict=True))
        wanted = [f"%{numbers[place] + 1}${each[1:]}" for place, each in enumerate(found)]
    filling = iter(wanted)
    return _DIRECTIVE.sub(lambda old: "%%" if old[0] == "%%" else next(filling), translation)
