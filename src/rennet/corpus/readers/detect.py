"""Which format a file is in: by what it holds first, and by its name where that leaves doubt."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from rennet.corpus.pairs import Part, Reading
from rennet.corpus.readers.aligned import BARS, read_bars
from rennet.corpus.readers.delimited import (
    anki_separator,
    find_separator,
    named_separator,
    read_anki,
    read_delimited,
)
from rennet.corpus.readers.jsonl import are_records, is_array, read_array, read_jsonl
from rennet.errors import Error
from rennet.formats.encoding import glimpse
from rennet.formats.file import File, is_zip, members

Reader = Callable[[Reading], Part]

_XML_SUFFIXES = (".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
BILINGUAL_SUFFIXES = (".tsv", ".csv", ".xlsx", ".jsonl", ".ndjson", ".po", ".mo", *_XML_SUFFIXES)

_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old Office file, or has a password. Save it as .xlsx, without one",
    b"BZh91AY": "packed with bzip2. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it first",
    b"7z\xbc\xaf": "packed with 7-Zip. Unpack it first",
    b"Rar!\x1a": "packed with RAR. Unpack it first",
    b"\x28\xb5\x2f\xfd": "packed with Zstandard. Unpack it first",
    b"PAR1\x15": "a Parquet file. Export it as JSON Lines or CSV",
    b"%PDF-": "a PDF. Put its sentences and their translations in a table",
    b"{\\rtf": "rich text. Save it as plain text",
    b"SQLite format": "a database. Export the memory as TMX",
    b"\x3c\xb8\x64\x18\xca\xef": "a compiled Qt catalogue. Give its .ts file",
    b"\xff\xfe\x00\x00": "in UTF-32. Save it as UTF-8",
}
_COMPILED = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")  # gettext's, in each byte order
_XML = re.compile(r"\s*<(\?xml\s|!DOCTYPE\s|(\w+:)?(tmx|xliff|html|(?-i:TS))[\s>])", re.IGNORECASE)
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?([\w.-]+)", re.DOTALL)
_PO = re.compile(r'(?:\s*+#.*+)*+\s*+msg(?:id|ctxt)\s+"')
_SUBTITLES = re.compile(r"^[\d:,.]{9,12} --> [\d:,.]{9,12}", re.MULTILINE)


def find_readers(file: File, reading: Reading) -> list[Reader]:
    """What reads this file's pairs; nothing if it has one column. Libraries are loaded late."""
    if is_zip(file):
        return _office_readers(file, reading)
    if file.head.startswith(_COMPILED):
        from rennet.corpus.readers.po import read_mo

        return [partial(read_mo, file)]
    _refuse_foreign(file)
    start = glimpse(file.head, file.encoding)
    if not start.strip() and not any(chunk.strip() for chunk in file.chunks()):
        raise Error(f"{file.name} is empty.")
    if _XML.match(start) or (file.suffix in _XML_SUFFIXES and start.lstrip().startswith("<")):
        return [_xml_reader(file, start)]
    if file.suffix in (".po", ".pot") or _PO.match(start):
        from rennet.corpus.readers.po import read_po

        return [partial(read_po, file)]
    if file.suffix not in (".tsv", ".csv") and is_array(start):
        return [partial(read_array, file)]
    if _SUBTITLES.search(start[:300]):
        raise Error(
            f"{file.name} holds subtitles in one language, not pairs. Put each line and its "
            "translation in a table. To translate the file, use `rennet translate -i`."
        )
    reader = _text_reader(file, reading)
    return [reader] if reader else []


def _refuse_foreign(file: File) -> None:
    for magic, cause in _FOREIGN.items():
        if file.head.startswith(magic):
            raise Error(f"{file.name} is {cause}.")
    if file.head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in file.head[:257]:
        raise Error(f"{file.name} is a tar archive. Unpack it first.")


def _office_readers(file: File, reading: Reading) -> list[Reader]:
    if "xl/workbook.xml" not in members(file):
        raise Error(
            f"{file.name} is neither text nor an Excel workbook. Save its table as .xlsx or .csv, "
            "or unpack it if it is a zip."
        )
    from rennet.corpus.readers.xlsx import sheet_readers

    return sheet_readers(file, reading)


def _xml_reader(file: File, start: str) -> Reader:
    from rennet.corpus.readers.qt import read_qt
    from rennet.corpus.readers.tmx import read_tmx
    from rennet.corpus.readers.xliff import read_xliff

    root = next((tag[1] for tag in _ROOT.finditer(start) if tag[1]), "")
    if root == "TS":
        return partial(read_qt, file)
    if root == "xliff":
        return partial(read_xliff, file)
    if root == "tmx" or file.suffix == ".tmx":
        return partial(read_tmx, file)
    if file.suffix in _XML_SUFFIXES:
        return partial(read_xliff, file)
    raise Error(f"{file.name} is markup (<{root}>), but neither TMX nor XLIFF. Export it as one.")


def _text_reader(file: File, reading: Reading) -> Reader | None:
    lines = list(islice(filter(str.strip, file.lines()), 1000))
    if file.suffix in (".jsonl", ".ndjson", ".json") or (
        file.suffix not in (".tsv", ".csv") and are_records(lines)
    ):
        return partial(read_jsonl, file)
    if separator := anki_separator(lines[0]):
        return partial(read_anki, file, separator)
    separator = named_separator(reading)
    if not separator and 2 * sum(BARS in line and "\t" not in line for line in lines) > len(lines):
        return partial(read_bars, file)
    separator = separator or find_separator(file, lines, reading)
    return partial(read_delimited, file, separator) if separator else None
