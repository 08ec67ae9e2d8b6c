"""Anki's "Notes in Plain Text", whose first lines say how to read the rest."""

import re
from itertools import islice, takewhile

from rennet.corpus.file import File
from rennet.corpus.pairs import Reading
from rennet.corpus.part import Part
from rennet.corpus.readers.delimited import quoted_rows
from rennet.corpus.readers.table import SAMPLE, read_table

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":"}
_SETTING = re.compile(r"#(separator|html|tags|notetype|deck|if matches|\w+ column):(.*)")
_MARKUP = re.compile(r"</\w+>|<(?:br|img)\b|&nbsp;|\[sound:")


def anki_separator(first_line: str) -> str | None:
    key, _, value = first_line.partition(":")
    return _SEPARATORS.get(value.strip().lower()) if key == "#separator" else None


def read_anki(file: File, separator: str, reading: Reading) -> Part:
    settings = list(takewhile(bool, map(_SETTING.fullmatch, file.lines())))
    # Such as "#deck column:3". These are emptied, so that the others keep their numbers.
    passed = {found[2].strip() for found in settings if found and found[1].endswith(" column")}
    rows = (
        (line, ["" if str(place) in passed else cell for place, cell in enumerate(cells, 1)])
        for line, cells in quoted_rows(file.name, file.lines(), separator)
        if line > len(settings)
    )
    part = read_table(file.name, "Anki notes", rows, reading)
    if any(map(_MARKUP.search, islice(file.lines(), SAMPLE))):
        part.warnings.append(
            f"{file.name} has HTML or media references, which would be learnt as text. "
            "Export the notes again without them."
        )
    return part
