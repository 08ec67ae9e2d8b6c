"""JSON Lines: on each line an object, a list, or {"translation": {"fr": ..., "en": ...}}."""

import json
from collections.abc import Iterator
from itertools import islice

from rennet.corpus.pairs import Part, Reading
from rennet.corpus.readers.header import Heading, read_heading
from rennet.corpus.readers.table import SAMPLE, read_table
from rennet.errors import Error, OptionNeeded
from rennet.formats.file import File

Record = dict[str, str]
_EXAMPLE = '{"fr": "Oui.", "en": "Yes."}'
_DECODER = json.JSONDecoder(
    strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: ""
)


def is_record(line: str) -> bool:
    try:
        return len(_record(line)) > 1
    except (ValueError, RecursionError):
        return False


def read_jsonl(file: File, reading: Reading) -> Part:
    sample = [record for _, record in islice(_records(file), SAMPLE)]
    keys = list(dict.fromkeys(key for record in sample for key in record))[:200]
    if len(keys) < 2:
        raise Error(
            f"{file.name}: its records do not have two texts side by side. Each line holds one "
            f"whole pair, such as {_EXAMPLE}; texts that are nested deeper are not read."
        )
    named = any(key.isdigit() or read_heading(key, reading) != Heading() for key in keys)
    if len(sample) == 1 and not (named or reading.columns):
        raise OptionNeeded(
            f"{file.name} is one JSON object, whose keys may be terms or the names of columns.",
            "--columns",
            f"Put each pair on a line of its own, such as {_EXAMPLE}, or name two keys with "
            "--columns.",
        )
    rows = ((line, [record.get(key, "") for key in keys]) for line, record in _records(file))
    header = [] if all(map(str.isdigit, keys)) else keys
    return read_table(file.name, "JSON Lines", rows, reading, header=header, keep_blank=True)


def _records(file: File) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        try:
            yield number, _record(line)
        except (ValueError, RecursionError) as error:
            raise Error(
                f"{file.name}, line {number}: broken or cut-off JSON Lines "
                f"({getattr(error, 'msg', error)}). Each line holds one whole pair, such as "
                f"{_EXAMPLE}; `jq -c '.[]'` makes that from one long list."
            ) from None


def _record(line: str) -> Record:
    value = _DECODER.decode(line)
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        value = {str(place): item for place, item in enumerate(value)}
    elif not isinstance(value, dict):
        raise ValueError("neither an object nor a list of texts")
    elif isinstance(value.get("translation"), dict):
        value = value["translation"]
    return {key: text or "" for key, text in value.items() if isinstance(text, str | None)}
