"""JSON records, one on each line or all in one array.

A record is an object, a list, or {"translation": {"fr": ..., "en": ...}}.
"""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice

from rennet.corpus.pairs import Part, Reading
from rennet.corpus.readers.header import Heading, read_heading
from rennet.corpus.readers.table import SAMPLE, read_table
from rennet.errors import Error, OptionNeeded
from rennet.formats.file import MAX_LINE, File

Record = dict[str, str]
_EXAMPLE = '{"fr": "Oui.", "en": "Yes."}'
_DECODER = json.JSONDecoder(
    strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: ""
)
_ARRAY = re.compile(r'\s*\[\s*(?:\{\s*["}]|\[\s*(?:"|null\b|[-\d.]+\s*,))')
_MARK = re.compile(r"\S")


def is_array(start: str) -> bool:
    return bool(_ARRAY.match(start))


def are_records(lines: list[str]) -> bool:
    """Whether these lines start with records, up to one that has two texts."""
    try:
        return any(len(_record(_DECODER.decode(line))) > 1 for line in lines)
    except (ValueError, RecursionError):
        return False


def read_jsonl(file: File, reading: Reading) -> Part:
    return _read(file, "JSON Lines", _line_records, reading)


def read_array(file: File, reading: Reading) -> Part:
    return _read(file, "JSON array", _array_records, reading)


def _read(
    file: File,
    about: str,
    records: Callable[[File], Iterator[tuple[int, Record]]],
    reading: Reading,
) -> Part:
    sample = [record for _, record in islice(records(file), SAMPLE)]
    keys = _keys(sample)
    if len(keys) < 2:
        raise Error(
            f"{file.name}: its records do not have two texts side by side. Each holds one "
            f"whole pair, such as {_EXAMPLE}; texts that are nested deeper are not read."
        )
    named = any(key.isdigit() or read_heading(key, reading) != Heading() for key in keys)
    if len(sample) == 1 and not (named or reading.columns):
        raise OptionNeeded(
            f"{file.name} is one JSON object, whose keys may be terms or the names of columns.",
            "--columns",
            f"Put each pair on a line of its own, such as {_EXAMPLE}, or name two keys with "
            "--columns. If it is a program's catalogue, name its translation right after it.",
        )
    rows = ((line, [record.get(key, "") for key in keys]) for line, record in records(file))
    header = [] if all(map(str.isdigit, keys)) else keys
    return read_table(file.name, about, rows, reading, header=header, keep_blank=True)


def _keys(sample: list[Record]) -> list[str]:
    """Two keys are in the order of the first record that has both, which gives the direction."""
    shapes = [
        {key: place for place, key in enumerate(shape)}
        for shape in dict.fromkeys(map(tuple, sample))
    ]
    keys: list[str] = []
    for key in islice(dict.fromkeys(key for shape in shapes for key in shape), 200):
        own = [shape for shape in shapes if key in shape]
        precedes = (
            next((shape[key] < shape[other] for shape in own if other in shape), False)
            for other in keys
        )
        keys.insert([*precedes, True].index(True), key)
    return keys


def _line_records(file: File) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        try:
            yield number, _record(_DECODER.decode(line))
        except (ValueError, RecursionError) as error:
            raise Error(
                f"{file.name}, line {number}: broken or cut-off JSON Lines "
                f"({getattr(error, 'msg', error)}). Each line holds one whole pair, such as "
                f"{_EXAMPLE}, or else the file is one array of such pairs."
            ) from None


def _array_records(file: File) -> Iterator[tuple[int, Record]]:
    text = _JsonText(file)
    try:
        mark = text.take_mark()
        while mark != "]":
            record = _record(text.take_value())
            yield text.line, record
            if (mark := text.take_mark()) not in (",", "]"):
                raise ValueError("a comma or the closing bracket is missing")
        if text.take_mark():
            raise ValueError("more follows the closing bracket")
    except (ValueError, RecursionError) as error:
        raise Error(
            f"{file.name}, line {text.line}: broken or cut-off JSON "
            f"({getattr(error, 'msg', error)}). The file is one array of whole pairs, such as "
            f"[{_EXAMPLE}]."
        ) from None


class _JsonText:
    """A file that is taken a value at a time, so that a long array is never held whole."""

    def __init__(self, file: File) -> None:
        self.line = 1  # on which the last thing taken starts
        self._name, self._chunks = file.name, file.chunks()
        self._text, self._start, self._end = "", 0, 0  # of the last thing taken

    def take_mark(self) -> str:
        """The next character that is not white space; none at the end of the file."""
        self._advance()
        self._end = self._start + 1
        return self._text[self._start : self._end]

    def take_value(self) -> object:
        self._advance()
        while True:
            try:
                value, self._end = _DECODER.raw_decode(self._text, self._start)
            except json.JSONDecodeError as error:
                if len(self._text) - self._start > MAX_LINE:
                    raise Error(
                        f"{self._name}, line {self.line}: this record is broken ({error.msg}), or "
                        f"longer than the limit of {MAX_LINE:,} characters. Mend it, or split it."
                    ) from None
                if not self._read_on():
                    raise
            else:
                return value

    def _advance(self) -> None:
        while True:
            mark = _MARK.search(self._text, self._end)
            self._end = mark.start() if mark else len(self._text)
            self.line += self._text.count("\n", self._start, self._end)
            self._start = self._end
            if mark or not self._read_on():
                return

    def _read_on(self) -> bool:
        chunk = next(self._chunks, None)
        self._text, self._start, self._end = self._text[self._start :] + (chunk or ""), 0, 0
        return chunk is not None


def _record(value: object) -> Record:
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        value = {str(place): item for place, item in enumerate(value)}
    elif not isinstance(value, dict):
        raise ValueError("neither an object nor a list of texts")
    elif isinstance(value.get("translation"), dict):
        value = value["translation"]
    return {key: text or "" for key, text in value.items() if isinstance(text, str | None)}
