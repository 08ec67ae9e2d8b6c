"""Which two columns of a table hold the source and the target."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePath

from rennet.corpus.direction import direction_in, labels, pick, side_language, wanted
from rennet.corpus.pairs import Languages, Reading
from rennet.corpus.readers.header import MAX_COLUMNS, Heading, read_heading
from rennet.errors import Error, OptionNeeded
from rennet.formats.languages import base, is_common, matches

Cells = tuple[int, Sequence[str]]  # a line's number, and its row

_SENTENCE_ENDS = tuple(".!?…。！？।؟")
_NOT_TEXT = re.compile(
    r"[\W\d_]+|[\d:.T Z+-]+|[\da-fA-F-]{16,}"  # a number, a date, a hash
    r"|[A-Za-z][A-Za-z\d-]*(?:[._/][A-Za-z\d-]+)+|[A-Za-z#-]+\d+"  # a key
    r"|https?://\S+|CC[- ]?(?:BY|0).*|.*(?i:attribution|tatoeba).*",
    re.ASCII,
)


@dataclass(frozen=True)
class ChosenColumns:
    source: int
    target: int
    languages: Languages


def choose_columns(
    name: str, header: Sequence[str], rows: Sequence[Sequence[str]], reading: Reading
) -> ChosenColumns:
    """Choose by --columns, else by the header, else by what the first rows hold."""
    header = header[:MAX_COLUMNS]
    width = min(MAX_COLUMNS, max(map(len, [header, *rows])))
    columns = [[row[i].strip() if i < len(row) else "" for row in rows] for i in range(width)]
    headings = [read_heading(cell, reading) for cell in header] + [Heading()] * (
        width - len(header)
    )
    if reading.columns:
        places = _named_columns(name, header, width, reading.columns)
    else:
        places = _by_heading(headings, columns, reading) or _by_content(name, headings, columns)
    offered = [_language(headings[i], reading, rare=True) for i in places]
    if len(places) == 2 and not any(offered) and not reading.columns:
        offered = _from_manythings(name, rows[0], reading) or _from_file_name(name, reading)
    unnamed = None in offered or len(set(offered)) < len(offered)
    found = [bool(matches(tag, offered)) for tag in wanted(reading) if tag]
    settled = any(found) and (all(found) or offered.count(None) < 2)  # by --from and --to
    if len(places) > 2 and unnamed and not settled:
        raise _unclear(name, places, columns)
    first, second = (1, 0) if reading.reverse else (0, 1)
    if any(offered):
        first, second = pick(name, offered, reading)
    return ChosenColumns(
        places[first], places[second], labels(offered[first], offered[second], reading)
    )


def _named_columns(name: str, header: Sequence[str], width: int, columns: str) -> list[int]:
    titles = [cell.strip().casefold() for cell in header]
    places = []
    for word in (word.strip().casefold() for word in columns.split(",")):
        if word.isdecimal() and 1 <= int(word) <= width:
            places.append(int(word) - 1)
        elif titles.count(word) == 1:
            places.append(titles.index(word))
        else:
            known = f": {', '.join(map(repr, header))}" if header else ", and no header that I know"
            raise Error(f"--columns: {name} has no column {word!r}. It has {width}{known}.")
    if len(places) != 2 or places[0] == places[1]:
        raise Error("--columns takes two columns, the source and then the target, as in 2,3.")
    return places


def _language(heading: Heading, reading: Reading, *, rare: bool = False) -> str | None:
    tag = heading.language
    return tag if rare or is_common(tag) or tag in wanted(reading) else None


def _by_heading(headings: list[Heading], columns: list[list[str]], reading: Reading) -> list[int]:
    """The columns whose headings name a language or a side, the source first; or none."""
    is_text = [not _is_bookkeeping(column) for column in columns]
    named = [i for i, h in enumerate(headings) if h.role != "bookkeeping" and _language(h, reading)]
    sides = [i for i, h in enumerate(headings) if h.role in ("source", "target") and i not in named]
    rare = [i for i, h in enumerate(headings) if h.language and i not in named and is_text[i]]
    if len(named + sides) > 2:  # a "source" may then be where the row came from, or its language
        sides = [i for i in sides if is_text[i]]
    if len(named + sides) > 1:
        rare = [i for i in rare if headings[i].role != "bookkeeping"]
    order = {"source": 0, "target": 2}
    places = named + sides + rare
    if len(places) == 1:
        places += [i for i, h in enumerate(headings) if h.role == "text" and i not in places]
    if len(places) == 2:
        places += _rivals(places, headings, is_text)
    places.sort(key=lambda i: (order.get(headings[i].role or "", 1), i))
    return places if len(places) > 1 else []


def _rivals(places: list[int], headings: list[Heading], is_text: list[bool]) -> list[int]:
    """Other columns that may be meant, where a chosen heading gives only a role.

    In "Sentence, Source, Translation" the source is a book, and in "Word, Pronunciation, English"
    the pronunciation is no side at all.
    """
    by_role = [i for i in places if not headings[i].language]
    plain = {headings[i].role for i in places} == {"source", "target"}
    is_credit = any(headings[i].role == "source" and not is_text[i] for i in by_role)
    return [
        i
        for i, heading in enumerate(headings)
        if by_role and i not in places and is_text[i] and heading.role != "bookkeeping"
        if is_credit or heading.role == "text" or (i < max(by_role) and not plain)
    ]


def _by_content(name: str, headings: list[Heading], columns: list[list[str]]) -> list[int]:
    """The first two columns of text, unless another looks as much like a translation."""
    filled = [i for i, column in enumerate(columns) if any(column) or headings[i].known]
    filled = [i for i in filled if headings[i].role != "bookkeeping"]
    if len(filled) < 2:
        raise OptionNeeded(
            f"{name} has only one column of text, and a pair needs two.",
            "--columns",
            "If its columns are there, name them with --columns, as in 1,2.",
        )
    worded = [i for i in filled if not _is_data(columns[i]) and not _is_constant(columns[i])]
    texts = [i for i in worded if not _has_few_values(columns[i])]
    if len(filled) == 2 or worded == filled[:2] or not set(texts) - set(filled[:2]):
        return worded[:2] if len(worded) > 1 else filled[:2]
    if len(texts) == 1:
        raise _unclear(name, filled, columns)
    rivals = [i for i in texts[2:] if _could_translate(columns[i], [columns[j] for j in texts[:2]])]
    fits = [_fit(columns[i], columns[j]) for i, j in combinations(texts[:2] + rivals[:8], 2)]
    # A column of few values that is passed over may be a category, but also the labels to learn.
    if (rivals or texts[:2] != worded[:2]) and fits[0] < max([0.25, *fits[1:]]) + 0.25:
        raise _unclear(name, worded, columns)
    return texts[:2]


def _could_translate(column: list[str], sides: list[list[str]]) -> bool:
    """Not if it is mostly empty, nor if it has no sentences where both sides have."""

    def has_sentences(cells: list[str]) -> bool:
        return 2 * sum(cell.endswith(_SENTENCE_ENDS) for cell in cells) > len(cells)

    if 2 * sum(map(bool, column)) <= len(column):
        return False
    return has_sentences(column) or not all(map(has_sentences, sides))


def _is_bookkeeping(column: list[str]) -> bool:
    return _is_data(column) or _is_constant(column) or _has_few_values(column)


def _is_data(column: list[str]) -> bool:
    """Numbers, dates, keys or credits."""
    values = [cell[:200] for cell in column if cell]
    return sum(cell.isascii() and bool(_NOT_TEXT.fullmatch(cell)) for cell in values) >= 0.8 * len(
        values
    )


def _is_constant(column: list[str]) -> bool:
    values = [cell for cell in column if cell]
    return len(values) > 1 and len(set(values)) == 1


def _has_few_values(column: list[str]) -> bool:
    values = [cell for cell in column if cell]
    return len(set(values)) <= min(20, len(values) // 5)


def _fit(one: list[str], other: list[str]) -> float:
    """How closely the lengths in two columns go together."""
    lengths = [(len(a), len(b)) for a, b in zip(one, other, strict=True) if a and b]
    try:
        return statistics.correlation(*zip(*lengths, strict=True)) if len(lengths) > 2 else 0.0
    except statistics.StatisticsError:  # all of one length
        return 0.0


def _from_manythings(name: str, row: Sequence[str], reading: Reading) -> list[str | None]:
    """In manythings.org's `fra-eng.zip/fra.txt`, English comes first, whatever the names say."""
    path = PurePath(name.removesuffix(".gz"))
    as_published = path.parent.name.removesuffix(".zip") == f"{path.stem}-eng"
    credited = len(row) == 3 and "Attribution: tatoeba.org" in row[2]
    if not (re.fullmatch(r"[a-z]{3}\.txt", path.name) and (as_published or credited)):
        return []
    other = side_language(path.stem, reading)
    return ["en", None if all(wanted(reading)) else other] if other not in (None, "en") else []


def _from_file_name(name: str, reading: Reading) -> list[str | None]:
    """The languages of `eng-fra.txt`, unless the user speaks of others."""
    source, target = wanted(reading)
    among = (source, target) if source and target else None
    shown = direction_in(PurePath(name).name, among=among)
    if shown and all(matches(base(tag), shown) for tag in (source, target) if tag):
        return list(shown)
    return [None, None]


def _unclear(name: str, places: list[int], columns: list[list[str]]) -> Error:
    places = sorted(places)
    shown = ", ".join(f"{i + 1} ({next(filter(None, columns[i]), '')[:30]!r})" for i in places[:8])
    return OptionNeeded(
        f"{name} has text in columns {shown}.",
        "--columns",
        "Say which are the source and the target with --columns, as in "
        f"--columns {places[0] + 1},{places[1] + 1}.",
    )
