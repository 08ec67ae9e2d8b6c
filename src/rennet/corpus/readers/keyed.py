"""Two catalogues in one language each, such as en.json and de.json, joined by their keys."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import PurePath

from rennet.corpus.direction import side_language, two_sides
from rennet.corpus.pairs import KEEP, Fate, Part, Reading, Row, catalogue_part
from rennet.errors import Error
from rennet.formats.encoding import glimpse
from rennet.formats.file import File
from rennet.formats.keyed.detect import FORMATS, keyed_format, root_element
from rennet.formats.keyed.tree import MAX_BYTES, KeyedFile, dotted
from rennet.formats.languages import from_tag, is_common

# JSON Lines has a whole object on its first line and another below; a catalogue is one object.
_RECORDS = re.compile(r"\s*+[\[{].*[\]}][ \t\r]*+\n\s*+[\[{]")
_LOCALE = re.compile(r"(?<![^\W_])([a-z]{2,3})(?:[-_](?:r(?=[A-Z]{2}))?([A-Z]{2}|[A-Z][a-z]{3}))?$")


def is_keyed(file: File) -> bool:
    """`.arb` is also the code of a language, and `.json` the suffix of a file of pairs."""
    if file.suffix not in FORMATS:
        return False
    start = glimpse(file.head, file.encoding)
    if file.suffix == ".xml":
        return root_element(start) == "resources"
    if FORMATS[file.suffix][0] != "json":
        return True
    return start.lstrip().startswith(("{", "/")) and not _RECORDS.match(start)


def language_in(path: str) -> tuple[str | None, str]:
    """The language that a path names, and the path without it, which its translations share.

    `de/app.json`, `app_de.arb`, `app.de.yml`, `values-de/strings.xml`, `de.lproj/Main.strings`.
    """
    pure = PurePath(path)
    parts = [*pure.parent.parts, pure.stem]
    for index in reversed(range(max(len(parts) - 3, 0), len(parts))):
        part = parts[index].removesuffix(".lproj")
        if locale := _LOCALE.search(part):
            tag = side_language("-".join(filter(None, locale.groups())), Reading())
            if is_common(tag) or (tag and locale[1] in ("fil", "kab", "ast", "ckb", "yue")):
                parts[index] = part[: locale.start()].rstrip("-_.")
                return tag, "/".join(filter(None, parts)) + pure.suffix
    return None, "/".join(part for part in parts if part != "Base.lproj") + pure.suffix


def read_keyed(first: File, second: File, reading: Reading) -> Part:
    name = f"{first.name} + {second.name}"
    one, other = _read(first), _read(second)
    offered = _language(one), _language(other)
    if offered[0] == offered[1] and (one.language or _named_alike(first, second)):
        raise Error(f"{name}: both are in one language. Name each right before its translation.")
    languages, swap = two_sides(name, offered, reading)
    return catalogue_part(name, "catalogues joined by key", languages, _rows(one, other), swap=swap)


def _named_alike(first: File, second: File) -> bool:
    """en/app.json and en/menu.json, as `*/*.json` puts them side by side."""
    (language, rest), (_, other_rest) = language_in(first.name), language_in(second.name)
    return first.name == second.name or (language is not None and rest != other_rest)


def _read(file: File) -> KeyedFile:
    with file.open() as stream:
        data = stream.read(MAX_BYTES + 1)
    return keyed_format(file.plain_name).read(data, file.name, file.encoding)


def _language(file: KeyedFile) -> str | None:
    return (from_tag(file.language.text) if file.language else None) or language_in(file.name)[0]


def _rows(first: KeyedFile, second: KeyedFile) -> Iterator[tuple[Row, str]]:
    """Lines are those of the first file. A key that only one of the two has is untranslated."""
    targets = {keys: value.text for keys, value in second.values()}
    line_ends = [end.start() for end in re.finditer("\n", first.text)]
    for keys, value in first.values():
        target = targets.pop(keys, "")
        line = bisect_left(line_ends, value.start) + 1
        yield (line, value.text, target, KEEP if target else Fate.UNTRANSLATED), dotted(keys)
    for keys, target in targets.items():
        yield (len(line_ends) + 1, "", target, Fate.UNTRANSLATED), dotted(keys)
