"""The placeholders of a program's messages: the printf grammar, and the order of arguments."""

import re
from collections.abc import Collection

_ARGUMENT = r"\d+\$|\(\w+\)"  # which argument a directive takes, by number or by name
_FLAGS = "-+#0'"
_SIZES = r"(?:\d{1,3}|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[Lqzjt])?"  # width, precision and length

# A directive up to its conversion letter. The space flag is left out: in prose, "5% de" has none.
PRINTF = rf"%(?:{_ARGUMENT})?[{_FLAGS}]{{0,3}}{_SIZES}"
_DIRECTIVE = re.compile(rf"%%|%(?:{_ARGUMENT})?[{_FLAGS} ]*+\d*+{_SIZES}[a-zA-Z@]")
_IN_TURN = re.compile(rf"(?!%(?:{_ARGUMENT}|[A-Z_]+%)){PRINTF}[a-zA-Z@]|\{{(?::[^{{}}]*)?\}}")
_NUMBERABLE = {"c-format", "objc-format", "php-format", "awk-format", "java-printf-format"}
_IN_ORDER = _NUMBERABLE | {"python-format", "javascript-format", "perl-format", "ruby-format"}


def takes_next_argument(text: str) -> bool:
    """Whether it has a placeholder with neither name nor number, such as %s or {}."""
    return bool(_IN_TURN.search(text))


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
