"""A folder as DATA: its bilingual files, and its catalogues that can be joined by key.

A project keeps many languages side by side, so only the files of the two wanted ones are read.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import TypeGuard

from rennet.corpus.direction import listed, pick, wanted
from rennet.corpus.pairs import Part, Reading, Row
from rennet.corpus.readers.detect import BILINGUAL_SUFFIXES, Reader, find_readers
from rennet.corpus.readers.keyed import is_keyed, language_in, read_keyed
from rennet.errors import Error, OptionNeeded
from rennet.formats.encoding import glimpse
from rennet.formats.file import File
from rennet.formats.keyed.detect import FORMATS, root_element
from rennet.formats.languages import base, matches


def corpus_files(folder: Path) -> list[Path]:
    """All below it that may hold pairs, but for what is hidden and a .mo beside its .po."""
    suffixes = {*BILINGUAL_SUFFIXES, *FORMATS, ".ts"}
    found = set()
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found |= {Path(parent, name) for name in names if not name.startswith((".", "~$"))}
    return sorted(
        path
        for path in found
        if PurePath(path.name.lower().removesuffix(".gz")).suffix in suffixes
        and not (path.suffix == ".mo" and path.with_suffix(".po") in found)
        and path.is_file()
    )


@dataclass
class Folder:
    name: str
    files: list[File]

    @cached_property
    def bilingual(self) -> list[File]:
        return [
            file
            for file in self.files
            if file.suffix in BILINGUAL_SUFFIXES
            or (file.suffix == ".ts" and root_element(glimpse(file.head, None)) == "TS")
        ]

    @cached_property
    def catalogues(self) -> dict[str, dict[str | None, File]]:
        """The keyed ones, by their inner path without its language, and then by that language."""
        groups: dict[str, dict[str | None, File]] = {}
        for file in filter(is_keyed, self.files):
            language, rest = language_in(os.path.relpath(file.name, self.name))
            groups.setdefault(rest, {})[language] = file
        return groups


def is_one_language(item: object) -> TypeGuard[File | Folder]:
    if not isinstance(item, Folder):
        return isinstance(item, File) and is_keyed(item)
    return not item.bilingual and {len(each) for each in item.catalogues.values()} == {1}


def joined(first: File | Folder, second: File | Folder) -> list[Reader]:
    """Two catalogues, or each two that have one place in two folders."""
    if isinstance(first, File) and isinstance(second, File):
        return [partial(read_keyed, first, second)]
    if isinstance(first, Folder) and isinstance(second, Folder):
        readers: list[Reader] = [
            partial(read_keyed, source, target)
            for rest, own in first.catalogues.items()
            for source in own.values()
            for target in second.catalogues.get(rest, {}).values()
        ]
        if readers:
            return readers
    raise Error(
        f"{first.name} and {second.name} are not two catalogues, nor two folders with catalogues "
        "of the same names. Name each catalogue right before its translation."
    )


def folder_readers(folder: Folder, reading: Reading) -> list[Reader]:
    readers = [reader for file in folder.bilingual for reader in find_readers(file, reading)]
    chosen = _in_wanted_languages(folder.name, readers, reading)
    keyed = list(_keyed_readers(folder, reading))
    if not chosen and not keyed:
        languages = " and ".join(filter(None, wanted(reading)))
        raise Error(
            f"{folder.name} is a folder with no bilingual files{languages and ' for '}{languages}. "
            "Name the files to read."
        )
    note = (
        f"{len(readers) - len(chosen)} of the bilingual files in {folder.name} are in other "
        "languages, and are left out."
    )
    notes = [note] if len(chosen) < len(readers) else []
    return [partial(_closed, each, [] if at else notes) for at, each in enumerate(chosen + keyed)]


def _keyed_readers(folder: Folder, reading: Reading) -> Iterator[Reader]:
    """A file that names no language, as values/strings.xml, is the source of the others."""
    asked = [language for language in wanted(reading) if language]
    for group in folder.catalogues.values():
        offered = sorted(group, key=lambda language: language or "")
        missing = [language for language in asked if not matches(language, offered)]
        may_be_unnamed = None in offered and missing in (["en"], [wanted(reading)[0]])
        if len(offered) < 2 or (missing and not may_be_unnamed):
            continue
        sides = pick(folder.name, offered, reading, ordered=None in offered)
        first, second = (group[offered[side]] for side in sorted(sides))
        yield partial(read_keyed, first, second)


def _in_wanted_languages(name: str, readers: list[Reader], reading: Reading) -> list[Reader]:
    named = [_named_languages(reader, reading) for reader in readers]
    asked = [language for language in wanted(reading) if language]
    offered = sorted({language for languages in named for language in languages})
    allowed = {offered[at] for language in asked for at in matches(language, offered)}
    fitting = [
        (reader, languages)
        for reader, languages in zip(readers, named, strict=True)
        if not (asked and languages) or (languages <= allowed if asked[1:] else languages & allowed)
    ]
    # A file that names one language is a translation into it, from the program's own.
    into = {base(*languages) for _, languages in fitting if len(languages) == 1}
    if len(into) == 2 and "en" in into and asked:
        fitting = [each for each in fitting if {*map(base, each[1])} != {"en"}]
    elif len(into) > 1 or len({base(each) for _, own in fitting for each in own}) > 2:
        cause = f"{name} has translations into {listed(offered)}."
        cure = "Name the language of their source and one of these, with --from and --to."
        raise OptionNeeded(cause, "--from", cure)
    return [reader for reader, _ in fitting]


def _named_languages(reader: Reader, reading: Reading) -> set[str]:
    """Those that a file names by itself. One that needs to be told which to read names none."""
    untold = Reading(
        encoding=reading.encoding, columns=reading.columns, separator=reading.separator
    )
    try:
        return set(filter(None, reader(untold).languages))
    except OptionNeeded:
        return set()


def _closed(reader: Reader, notes: list[str], reading: Reading) -> Part:
    """A part that holds no file open until its rows are read: a folder may have thousands."""
    part = reader(reading)

    def rows() -> Iterator[Row]:
        again = reader(reading)
        yield from again.rows
        part.contexts = again.contexts
        part.warnings += [each for each in again.warnings if each not in part.warnings]

    part.rows = rows()
    part.warnings += notes
    return part
