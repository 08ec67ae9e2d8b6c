"""Excel workbooks."""

import datetime
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from rennet.corpus.pairs import Part, Reading
from rennet.corpus.readers.columns import Cells
from rennet.corpus.readers.header import find_header, names_two_sides
from rennet.corpus.readers.table import SAMPLE, read_table
from rennet.errors import Error
from rennet.formats.file import File, seekable


def sheet_readers(file: File, reading: Reading) -> list[Callable[[Reading], Part]]:
    """For the sheet that was named, else the only table, else each whose header names two sides."""
    with _open(file) as book:
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if file.sheet is not None:
            if file.sheet not in sheets:
                raise Error(f"{file.name} has no sheet {file.sheet!r}, only {', '.join(sheets)}.")
            return [partial(_read_sheet, file, file.sheet, [])]
        starts = {
            title: list(islice(_rows(sheet), SAMPLE))
            for title, sheet in sheets.items()
            if sheet.sheet_state == "visible"
        }
    tables = [
        title for title, rows in starts.items() if any(sum(map(bool, c)) > 1 for _, c in rows)
    ]
    if not tables:
        raise Error(
            f"{file.name} has no sheet with two columns: a source, and its target beside it."
        )
    chosen = [title for title in tables if len(tables) == 1 or _is_headed(starts[title], reading)]
    if not chosen:
        raise Error(
            f"{file.name} has several sheets that may hold pairs: {', '.join(tables)}. "
            f"Name each one to read, as in {file.name}/{tables[0]}."
        )
    passed = [title for title in tables if title not in chosen]
    return [partial(_read_sheet, file, title, passed * (title == chosen[0])) for title in chosen]


def _is_headed(rows: list[Cells], reading: Reading) -> bool:
    header = find_header(rows, reading)
    return header is not None and names_two_sides(rows[header][1], reading)


def _read_sheet(file: File, title: str, passed: list[str], reading: Reading) -> Part:
    def rows() -> Iterator[Cells]:
        with _open(file) as book:
            yield from _rows(book[title])

    part = read_table(f"{file.name}/{title}", "Excel sheet", rows(), reading)
    if passed:
        part.warnings.append(
            f"{file.name}: left out {', '.join(passed)}, where no header names two languages. "
            f"To read such a sheet, name it, as in {file.name}/{passed[0]}."
        )
    return part


@contextmanager
def _open(file: File) -> Iterator[Any]:
    with seekable(file) as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # of styles and the like
                book = openpyxl.load_workbook(
                    stream, read_only=True, data_only=True, keep_links=False
                )
            yield book
        except Error:
            raise
        except Exception as error:  # openpyxl has no exception of its own for a damaged file
            raise Error(
                f"{file.name} is a damaged workbook ({error!s:.100}). Open it and save it again."
            ) from None


def _rows(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs write the wrong ones, and rows would be lost
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_text(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":  # an error, such as a formula's #REF!
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(unescape(str(value)))
