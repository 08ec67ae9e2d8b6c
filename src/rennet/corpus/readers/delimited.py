"""Tab-, comma- and semicolon-separated text, and the notes that Anki exports as such."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from rennet.corpus.pairs import Part, Reading
from rennet.corpus.readers.columns import Cells
from rennet.corpus.readers.header import find_header
from rennet.corpus.readers.table import SAMPLE, read_table
from rennet.errors import Error, OptionNeeded
from rennet.formats.file import File

NAMES = {"\t": "tab", ",": "comma", ";": "semicolon"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
_QUOTED = re.compile(r'(?:^|(?<=[\t,;]))[ ]?"(?:[^"]|"")*+"(?=[ ]*(?:[\t,;]|$))', re.MULTILINE)
_TAB_CELL = re.compile(r'(?:"((?:[^"]++|"")*+)"|([^"\t]*+))(\t|\Z)')
_MAX_CELL = csv.field_size_limit()


_ANKI_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":"}
_ANKI_SETTING = re.compile(r"#(separator|html|tags|notetype|deck|if matches|\w+ column):(.*)")
_ANKI_MARKUP = re.compile(r"</\w+>|<(?:br|img)\b|&nbsp;|\[sound:")


def named_separator(reading: Reading) -> str | None:
    if not reading.separator:
        return None
    spellings = {name: separator for separator, name in NAMES.items()} | {"\\t": "\t"}
    separator = spellings.get(reading.separator.lower(), reading.separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise Error("--separator takes tab, comma, semicolon, or one character.")
    return separator


def find_separator(file: File, lines: list[str], reading: Reading) -> str | None:
    """What separates the columns of a file that starts with these lines, if it has columns."""
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        return hint[1]
    bare = [line for line in _QUOTED.sub("q", "\n".join(lines)).split("\n") if line.strip()]
    tabbed = sum("\t" in line.strip() for line in lines)
    if _share([line.strip() for line in bare], "\t") > 0.5:
        return "\t"
    for separator in NAMES:
        if _has_header(lines, separator, reading):
            return separator
    # In prose a space follows a comma, and in numbers digits stand around it.
    tight = {separator: _share(bare, rf"{separator}(?!\s)(?<!\d,(?=\d))") for separator in ",;"}
    found = [separator for separator in ",;" if tight[separator] >= 0.8]
    if not found and file.suffix == ".csv":
        found = [separator for separator in ",;" if _share(bare, separator) > 0.6]
    if len(found) == 2:
        raise OptionNeeded(
            f"{file.name} has both commas and semicolons in its rows.",
            "--separator",
            "Say which stands between the columns, with --separator comma or "
            "--separator semicolon.",
        )
    if not found and tabbed and _share(bare, "\t") > (0.2 if file.suffix == ".tsv" else 0.8):
        return "\t"  # most rows are still to be translated
    return found[0] if found else None


def read_delimited(file: File, separator: str, reading: Reading) -> Part:
    about = f"{NAMES.get(separator, repr(separator))}-separated text"
    if separator != "\t":
        rows = quoted_rows(file.name, file.lines(), separator)
    elif _is_quoted_by_spreadsheet(file):
        rows = quoted_rows(file.name, file.lines(), separator)
        about += ", quoted by a spreadsheet"
    else:
        rows = ((number, line.split("\t")) for number, line in enumerate(file.lines(), 1))
    if _EXCEL_HINT.fullmatch(next(file.lines(), "")):
        next(rows)
    return read_table(file.name, about, rows, reading, strict=separator != "\t")


def single_column(file: File) -> Iterator[str]:
    """The lines of a one-column file, without the quotes that a spreadsheet put around them."""
    if file.suffix in (".csv", ".tsv") and _is_quoted_by_spreadsheet(file):
        return (" ".join(cells) for _, cells in quoted_rows(file.name, file.lines(), "\t"))
    return file.lines()


def _share(lines: list[str], pattern: str) -> float:
    """The share of lines that have a pattern, below what may be a title."""
    found = [bool(re.search(pattern, line)) for line in lines]
    title = found.index(True) if True in found[:6] else 0
    rows = found[title:] if len(found) - title > 1 else found
    return sum(rows) / max(1, len(rows))


def _has_header(lines: list[str], separator: str, reading: Reading) -> bool:
    try:
        rows = list(islice(quoted_rows("", lines, separator), 30))
    except Error:
        return False
    header = find_header(rows, reading)
    if header is None:
        return False
    below = [cells for _, cells in rows[header + 1 :] if any(cells)]
    return 2 * sum(len(cells) > 1 for cells in below) >= len(below)


def quoted_rows(name: str, lines: Iterable[str], separator: str) -> Iterator[Cells]:
    ended = (line.replace("\r", " ").rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "expected after" in str(error):
            cause = 'a cell goes on after its closing quote mark. Double those within it ("")'
        elif "limit" in str(error):
            cause = f"a quote is left open, or a cell passes the limit of {_MAX_CELL:,} characters"
        else:
            cause = "a quote is left open, or the file is cut off. Close the quote"
        raise Error(f"{name}, line {line}: {cause}.") from None


def _is_quoted_by_spreadsheet(file: File) -> bool:
    """Whether every quote mark in tab-separated text is where a spreadsheet would have put it.

    A spreadsheet quotes all text, or just the cells that need it; Excel counts a comma as a need.
    """
    if not any(b'"' in block for block in file.blocks()):
        return False
    bare_text = bare_comma = for_comma = for_nothing = False
    for count, record in enumerate(_records(file.lines())):
        cells = _split_quoted(record)
        if cells is None:  # if all text was quoted up to here, the file may just be cut off
            return count > 1 and for_nothing and _split_quoted(record + '"') is not None
        for quoted, text in cells:
            if not quoted:
                bare_text = bare_text or any(map(str.isalpha, text))
                bare_comma = bare_comma or "," in text
            elif "\t" in text and ("\n" in text or len(cells) == 1):
                return False  # a quotation that opens in one cell and closes in a later one
            elif not re.search(r'["\n\t\r]', text):
                for_comma, for_nothing = for_comma or "," in text, for_nothing or "," not in text
        if bare_text and (for_nothing or (for_comma and bare_comma)):
            return False
    return True


def _records(lines: Iterator[str]) -> Iterator[str]:
    """Lines, joined while a quote is open."""
    lines = (line.rstrip(" \r") for line in lines)
    for record in lines:
        open_quote = record.count('"') % 2
        while open_quote and len(record) < _MAX_CELL and (more := next(lines, None)) is not None:
            record += "\n" + more
            open_quote ^= more.count('"') % 2
        yield record


def _split_quoted(record: str) -> list[tuple[bool, str]] | None:
    if '"' not in record:
        return [(False, record)]
    cells, position = [], 0
    while cell := _TAB_CELL.match(record, position):
        cells.append((cell[1] is not None, cell[1] or cell[2] or ""))
        if not cell[3]:
            return cells
        position = cell.end()
    return None


def anki_separator(first_line: str) -> str | None:
    key, _, value = first_line.partition(":")
    return _ANKI_SEPARATORS.get(value.strip().lower()) if key == "#separator" else None


def read_anki(file: File, separator: str, reading: Reading) -> Part:
    settings = list(takewhile(bool, map(_ANKI_SETTING.fullmatch, file.lines())))
    # Such as "#deck column:3". These are emptied, so that the others keep their numbers.
    passed = {found[2].strip() for found in settings if found and found[1].endswith(" column")}
    rows = (
        (line, ["" if str(place) in passed else cell for place, cell in enumerate(cells, 1)])
        for line, cells in quoted_rows(file.name, file.lines(), separator)
        if line > len(settings)
    )
    part = read_table(file.name, "Anki notes", rows, reading)
    if any(map(_ANKI_MARKUP.search, islice(file.lines(), SAMPLE))):
        part.warnings.append(
            f"{file.name} has HTML or media references, which would be learnt as text. "
            "Export the notes again without them."
        )
    return part
