"""A language's plural forms, by CLDR's rules as Babel has them, and gettext's way to state them."""

import gettext
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel.plural import PluralRule

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_NUMBERS = range(200)  # enough to meet every form but that of the millions
_USUAL = {"n==1 ? 0 : 1": "n != 1", "n>=0 && n<=1 ? 0 : 1": "n > 1"}  # as gettext spells them
_RELATION = re.compile(r"(\w)(?: mod (\d+))? (not )?in (\S+)")


@dataclass(frozen=True)
class Plurals:
    count: int
    singular: int | None  # the form that 1 takes, unless that serves every number
    is_shared: bool  # larger numbers take it too, as 21 does in Russian


@lru_cache(maxsize=256)
def _cldr(language: str, ordinal: bool = False) -> "PluralRule | None":
    """None for a language whose rules CLDR lacks."""
    from babel import Locale, localedata

    parts = re.match(r"([a-z]{2,3})(?:[-_]([a-z]{2}))?(?![a-z])", language.lower())
    if not parts or not localedata.exists(parts[1]):
        return None
    regional = f"{parts[1]}_{(parts[2] or '').upper()}"
    locale = Locale.parse(regional if localedata.exists(regional) else parts[1])
    if locale.plural_form is localedata.load("root").get("plural_form"):  # it has none of its own
        return None
    return locale.ordinal_form if ordinal else locale.plural_form


def plural_models(
    forms: Collection[str], language: str | None, *, ordinal: bool = False, counts: bool = True
) -> dict[str, str]:
    """Each category that a message needs in a language, and the one of `forms` to make it from.

    `counts` says whether the form for one shows its number. "A file" will not do where 0 or 21
    takes that form too. A form for zero stays, since many libraries use it in any language.
    """
    rule = _cldr(language, ordinal) if language else None
    if rule is None:
        return {form: form for form in forms}
    needed = {*rule.tags, "other", *({"zero"} & set(forms))}
    models = {each: each if each in forms else "other" for each in CATEGORIES if each in needed}
    if "one" in models and not counts and [*map(rule, _NUMBERS)].count("one") > 1:
        models["one"] = "other"
    return models


def rule_for(language: str) -> str:
    """A Plural-Forms header. It has the forms of whole numbers, and is English's by default."""
    rule = _cldr(language) or _cldr("en")
    assert rule
    met = set(map(rule, _NUMBERS))
    *forms, _ = (category for category in CATEGORIES if category in met)
    tests = [_condition(rule.rules[form]) for form in forms]
    choice = "".join(f"{test} ? {index} : " for index, test in enumerate(tests)) + str(len(tests))
    return f"nplurals={len(tests) + 1}; plural=({_USUAL.get(choice, choice)});"


def _condition(rule: str) -> str:
    """CLDR's condition in C, for whole numbers. Of those, all operands but `n` and `i` are 0."""
    choices = []
    for choice in rule.split(" or "):
        relations = _RELATION.findall(choice)
        fixed = [each for each in relations if each[0] not in "ni"]
        if all(bool(re.match(r"0\b", ranges)) != bool(no) for _, _, no, ranges in fixed):
            tests = (_relation(*each[1:]) for each in relations if each not in fixed)
            choices.append(" && ".join(tests))
    return " || ".join(choices)


def _relation(modulus: str, negated: str, ranges: str) -> str:
    n = f"n%{modulus}" if modulus else "n"
    equal, within = (f"{n}!={{}}", f"({n}<{{}} || {n}>{{}})")
    if not negated:
        equal, within = (f"{n}=={{}}", f"{n}>={{}} && {n}<={{}}")
    spans = [span.split("..") for span in ranges.split(",")]
    tests = [(within if len(span) == 2 else equal).format(*span) for span in spans]
    return " && ".join(tests) if negated or len(tests) == 1 else f"({' || '.join(tests)})"


def read_rule(rule: str) -> Plurals | None:
    """What a Plural-Forms header says; None if it cannot be used."""
    match = re.search(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)", rule)
    if not match:
        return None
    try:
        forms = list(map(gettext.c2py(match[2]), _NUMBERS))
    except (ValueError, ArithmeticError):
        return None
    count = int(match[1])
    if not set(forms) <= set(range(count)):
        return None
    return Plurals(count, forms[1] if count > 1 else None, forms[1] in forms[2:])
