"""Numbers and dates as each language writes them, by the Unicode CLDR."""

import datetime
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import regex

if TYPE_CHECKING:
    from babel import Locale

_GROUP_SPACES = " \u00a0\u202f"
# With at least one separator, and not part of a version, a file's name or a list such as 1,2,3.
_SEPARATED = regex.compile(
    rf"(?<![\d.,:])[0-9]++(?:[.,’][0-9]++|[{_GROUP_SPACES}][0-9]{{3}}(?!\d))++(?![.:]\w)"
)
_DIGIT = regex.compile("[0-9]")
_NAMING = regex.compile(r"(?r)(?:\b\p{Lu}\w*|\bvers\w*|§)\s?$|\bv$")  # Python 3.11, Figure 2.1
_COUNTING = regex.compile(r"\s?(?:[%°\p{Sc}]|\p{Ll}{1,2}\b(?<!is|in|of|to|on|de|et))")
_TIME = regex.compile(r"(?<![\w.,])(?P<hour>[012]?[0-9])\s?[hH]\s?(?P<minutes>[0-5][0-9])\b")
_DAY = r"(?P<day>[0-3]?[0-9])(?:er|st|nd|rd|th|[.º°])?"
_LINK = r"\s(?:(?:de|del|di|of)\s)?"


class Moment(NamedTuple):
    """A date or a time of day in a source."""

    start: int
    source: str
    text: str  # as the target language writes it
    forms: tuple[str, ...]  # patterns, each of which a sound translation has once
    remains: str  # a pattern for what a model has made of it, sound or not


class NumberFormats:
    """All but times need CLDR to have both languages. Their data is loaded when first needed."""

    def __init__(self, source: str | None, target: str | None) -> None:
        self._languages = source, target

    def localised(self, output: str, source: str) -> str:
        """`output` with the source's numbers, dates and times as the target language writes them.

        A number that is not in the source language's form stays as the source has it.
        """
        if not _DIGIT.search(output):
            return output
        if (
            len(moments := self.moments(source)) <= 2
        ):  # among more, their parts cannot be told apart
            for each in moments:
                if not all(regex.search(form, output) for form in each.forms) or (
                    len(moments) == 1 and len(regex.findall(each.forms[0], output)) > 1
                ):
                    output = regex.sub(each.remains, each.text, output, count=1)
        if not (_SEPARATED.search(source) and self._locales):
            return output
        found = {_digits(each[0]): self._converted(each) for each in _SEPARATED.finditer(source)}
        return str(_SEPARATED.sub(lambda each: found.get(_digits(each[0]), each[0]), output))

    def moments(self, text: str) -> list[Moment]:
        """The times such as 20h45, and the dates that spell out their month."""
        if not _DIGIT.search(text):
            return []
        dates = map(self._read, self._date.finditer(text)) if self._locales else ()
        return [*filter(None, dates), *map(_time, _TIME.finditer(text))]

    def _converted(self, number: "regex.Match[str]") -> str:
        from babel.numbers import format_decimal, get_decimal_symbol

        (own, other), (start, end) = self._locales, number.span()
        whole, point, fraction = number[0].partition(get_decimal_symbol(own))
        value = int(_digits(whole)) if len(whole) < 40 else 0
        grouped = not whole.isdigit()
        usual = format_decimal(value, locale=own, group_separator=grouped)
        is_name = point == "." and _NAMING.search(number.string, max(start - 30, 0), start)
        if (
            _spaced_alike(whole) != _spaced_alike(usual)
            or (point and not fraction.isdigit())
            or (is_name and not grouped and not _COUNTING.match(number.string, end))
        ):
            return str(number[0])
        whole = format_decimal(value, locale=other, group_separator=grouped)
        return whole + (get_decimal_symbol(other) + fraction if point else "")

    def _read(self, match: "regex.Match[str]") -> Moment | None:
        from babel.dates import format_date, format_skeleton

        month, year, target = self._months[match["month"].lower()], match["year"], self._locales[1]
        try:
            date = datetime.date(int(year or 2000), month, int(match["day"]))
        except ValueError:
            return None
        if year:
            text = format_date(date, "long", target)
        else:
            text = format_skeleton("MMMMd", datetime.datetime(2000, month, date.day), locale=target)
        names = "|".join(regex.escape(n) for n, m in _month_names(target).items() if m == month)
        numbers = (rf"(?<!\d)0?{int(number)}(?!\d)" for number in (match["day"], year) if number)
        parts = (rf"(?<!\p{{LC}})(?i:{names})", *numbers)
        part = rf"(?:{'|'.join(parts)})"
        between = r"\p{L}{0,2}[.,]?\s?(?:\p{L}{1,3}\s)?"  # th of
        run = rf"{part}(?:{between}{part})+(?:(?<=\d)\p{{Ll}}{{2}}\b)?"
        return Moment(match.start(), match[0], text, (*parts, run), run)

    @cached_property
    def _locales(self) -> "list[Locale]":
        if all(self._languages):
            from babel import Locale, UnknownLocaleError

            with suppress(UnknownLocaleError, ValueError):
                return [Locale.parse(tag, sep="-") for tag in self._languages]
        return []

    @cached_property
    def _months(self) -> dict[str, int]:
        return _month_names(self._locales[0])

    @cached_property
    def _date(self) -> "regex.Pattern[str]":
        month = rf"(?P<month>{'|'.join(map(regex.escape, self._months))})"
        orders = rf"{_DAY}{_LINK}{month}|{month}\s{_DAY}(?![.,:]?\d|\s?h\b)"
        year = rf"(?:,?{_LINK}(?P<year>[12][0-9]{{3}}))?"
        return regex.compile(rf"(?i)(?<![\w.,:])(?:{orders}){year}(?!\w)")


def _time(match: "regex.Match[str]") -> Moment:
    """20h45 may become 20:45 or 8:45 p.m. Where it does not, the first is known everywhere."""
    hour, minutes = int(match["hour"]), match["minutes"]
    either = rf"(?<!\d)0?(?:{hour}|{hour % 12 or 12})"
    rest = rf"(?:(?:[:.]|\s?h\s?){minutes}{'|' * (minutes == '00')})(?!\d)"
    form = rf"(?<!\d)0?{hour}{rest}|{either}{rest}\s?[aApP]\.?\s?[mM]"
    remains = rf"{either}\D{{1,3}}{minutes}(?!\d)"
    return Moment(match.start(), match[0], f"{match['hour']}:{minutes}", (form,), remains)


def _month_names(locale: "Locale") -> dict[str, int]:
    forms = (locale.months[context]["wide"] for context in ("format", "stand-alone"))
    return {name.lower(): month for names in forms for month, name in names.items()}


def _digits(number: str) -> str:
    return "".join(filter(str.isdigit, number))


def _spaced_alike(number: str) -> str:
    return " ".join(number.split())
