"""Whether a table has a header, and where."""

from collections.abc import Sequence

from rennet.corpus.languages import is_common, wanted
from rennet.corpus.pairs import Reading
from rennet.corpus.readers.headings import WIDESPREAD, Heading, understand

MAX_TITLE = 12  # filled rows above a header
MAX_COLUMNS = 1000  # further ones are not looked at


def find_header(rows: Sequence[tuple[int, Sequence[str]]], reading: Reading) -> int | None:
    """The place of the header among a table's first rows. All that is above it is a title."""
    filled = [i for i, (_, cells) in enumerate(rows) if count_filled(cells)][: MAX_TITLE + 1]
    start = [[cell.strip() for cell in rows[i][1][:MAX_COLUMNS]] for i in filled]
    widest, likely, plain = 0, None, None
    for order, cells in enumerate(start):
        headings = {i: understand(cell, reading) for i, cell in enumerate(cells) if cell}
        if plain is not None:  # "Source, Target" may have "fr, en" below it
            codes = [heading.language for heading in headings.values() if heading.known]
            return filled[order] if len(set(codes) - {None}) == len(headings) > 1 else plain
        if len(headings) > 1 and not _names_each_rows_language(headings, cells, start):
            set_apart = widest < len(headings) or not count_filled(rows[filled[order] - 1][1])
            if _is_plain_header(headings, cells, reading, set_apart=set_apart):
                plain = filled[order]
            elif widest < 2 and _is_likely_header(headings, cells, start[order + 1 :], reading):
                likely = filled[order]
        widest = max(widest, len(headings))
    return likely if plain is None else plain


def names_two_sides(header: Sequence[str], reading: Reading) -> bool:
    headings = [understand(cell, reading) for cell in header]
    sides = {h.language or h.role for h in headings if h.known and h.role != "bookkeeping"}
    return len(sides) > 1


def _names_each_rows_language(
    headings: dict[int, Heading], cells: list[str], rows: list[list[str]]
) -> bool:
    """As in "French, English, Bonjour, Hello", row after row."""
    named = [i for i, heading in headings.items() if heading.language]
    repeats = (sum(row[i : i + 1] == [cells[i]] for i in named) for row in rows if row != cells)
    return bool(named) and max(repeats, default=0) >= min(2, len(named))


def _sure_languages(headings: dict[int, Heading], reading: Reading) -> set[str | None]:
    tags = {heading.language for heading in headings.values() if heading.language}
    return {tag for tag in tags if is_common(tag) or tag in wanted(reading)}


def _is_plain_header(
    headings: dict[int, Heading], cells: list[str], reading: Reading, *, set_apart: bool
) -> bool:
    """Evidence that is enough even below rows that might be pairs."""
    asked = {name.strip().casefold() for name in (reading.columns or "0").split(",")}
    if not any(map(str.isdigit, asked)) and asked <= set(map(str.casefold, cells)):
        return True
    sure = _sure_languages(headings, reading)
    wordy = any(heading.wordy for heading in headings.values())
    expected = sure & {"en", *wanted(reading)}
    if all(len(cell) < 4 and cell == cell.lower() for cell in cells):  # "is, es" may be two words
        expected = expected if sure <= {*WIDESPREAD, *wanted(reading)} else set()
    if len(sure) > 1 and (set_apart or (expected and not wordy)):
        return True
    return {"source", "target"} <= {heading.role for heading in headings.values()}


def _is_likely_header(
    headings: dict[int, Heading], cells: list[str], below: list[list[str]], reading: Reading
) -> bool:
    """Evidence that is enough for the first row of several cells."""
    known = [heading for heading in headings.values() if heading.known]
    if list(filter(None, cells)) == ["0", "1"]:
        return True  # from pandas
    if len(headings) == 2 and len(set(headings.values())) == 1 and not cells[0][-1:].isdigit():
        return False  # a word and its translation, such as "anglais, English" or "mot, word"
    if len(known) > 1:
        return True
    wordy = any(heading.wordy for heading in headings.values())
    if not wordy and all(len(c.split()) < 3 and not c.endswith((".", "!", "?")) for c in cells):
        languages = {heading.language for heading in headings.values()} - {None}
        by_name = {
            heading.language
            for i, heading in headings.items()
            if len(cells[i]) > 4 and heading.known
        }
        sure = _sure_languages(headings, reading)
        if by_name & WIDESPREAD or (len(languages) > 1 and sure & (WIDESPREAD | by_name)):
            return True  # such as "Spanish, Wixarika" or "es, bzd"
    return _heads_numbers(cells, below)


def _heads_numbers(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a word stands above a column of nothing but numbers."""
    return (
        len(below) > 1
        and len(cells) > 2
        and any(
            cell
            and not cell[0].isdigit()
            and all(i < len(row) and row[i].isdigit() for row in below)
            for i, cell in enumerate(cells)
        )
    )


def count_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
