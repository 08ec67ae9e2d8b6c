"""From DATA to its parts, each read in the same direction."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from rennet.corpus import download, names
from rennet.corpus.archive import is_zip, members
from rennet.corpus.file import File, gunzipped
from rennet.corpus.formats import BILINGUAL_SUFFIXES, Reader, find_readers
from rennet.corpus.languages import Following, labels, pick, wanted
from rennet.corpus.locate import Sides, by_prefix, locate, on_disk
from rennet.corpus.pairs import Data, Reading
from rennet.corpus.part import KEEP, Languages, Part, Row, swapped
from rennet.corpus.readers.aligned import read_sides
from rennet.corpus.readers.delimited import read_delimited
from rennet.errors import Error

MAX_MEMBERS = 500  # of a zip that is searched for its corpus


def parts_of(data: Data, reading: Reading) -> list[Part]:
    """Everything that can be refused from the start of the files is refused here."""
    items: Iterator[Any] = iter([data] if isinstance(data, str | os.PathLike) else data)
    first = next(items, None)
    if first is None:
        raise Error("There is no data: give at least one file, or some pairs.")
    if not isinstance(first, str | os.PathLike):
        rows = _given_rows(chain([first], items))
        rows = swapped(rows) if reading.reverse else rows
        return [Part("the pairs given", "pairs", wanted(reading), rows, can_slip=True)]
    parts = []
    for reader in _readers([Path(item) for item in (first, *items)], reading):
        parts.append(reader(reading))
        reading = following(reading, parts[-1].languages)
    source, target = languages_of(parts)
    if source and target and not any(parts[0].languages):
        parts[0].warnings.append(
            f"{parts[0].name} does not name its languages, and is taken as {source} to {target}, "
            "like the rest. If it is not, give --from and --to."
        )
    return parts


def languages_of(parts: list[Part]) -> Languages:
    source, target = (
        next(filter(None, (part.languages[i] for part in parts)), None) for i in (0, 1)
    )
    return source, target


def following(reading: Reading, languages: Languages) -> Reading:
    """The reading of further data, which must be in the languages of the data so far."""
    if not any(languages):
        return reading
    source, target = labels(*languages, reading)
    return Following(**{**asdict(reading), "source_language": source, "target_language": target})


def as_trained(reading: Reading, languages: Languages) -> Reading:
    """Unless the user says otherwise, data that names its languages is read in a model's."""
    told = reading.source_language or reading.target_language or reading.reverse
    return reading if told else following(reading, languages)


def _given_rows(pairs: Iterable[Any]) -> Iterator[Row]:
    for number, pair in enumerate(pairs, 1):
        ordered = isinstance(pair, Iterable) and not isinstance(pair, str | Mapping | set)
        sides = ["" if side is None or side != side else side for side in pair] if ordered else []
        if len(sides) != 2 or not all(isinstance(side, str) for side in sides):
            raise Error(f"Pair {number} is not two strings, source and target: {pair!r:.80}")
        yield number, str(sides[0]), str(sides[1]), KEEP


def _readers(paths: list[Path], reading: Reading) -> Iterator[Reader]:
    """A reader for each bilingual file, and for each two one-column files in a row."""
    waiting: File | None = None
    found = [_find(path, reading) for path in paths]
    while found:
        item = found.pop(0)
        if isinstance(item, tuple):
            yield partial(read_sides, *item)
        elif not isinstance(item, File):
            yield item
        elif waiting is None and found and _are_named_as_sides(item, found[0], reading):
            waiting = item
        elif waiting and _are_named_as_sides(waiting, item, reading):
            yield partial(read_sides, waiting, item)
            waiting = None
        elif readers := find_readers(item, reading):
            if waiting:
                raise _one_column(waiting)
            yield from readers
        elif waiting:
            _refuse_one_language(waiting, item, paths, reading)
            yield partial(read_sides, waiting, item)
            waiting = None
        else:
            waiting = item
    if waiting:
        raise _one_column(waiting)


def _find(path: Path, reading: Reading) -> File | Sides | Reader:
    if str(path) in download.CORPORA and not path.is_file():
        return partial(_read_published, str(path))
    found = locate(path, reading)
    return _unzipped(found, reading) if isinstance(found, File) and is_zip(found) else found


def _are_named_as_sides(first: File, second: object, reading: Reading) -> bool:
    """train.fr and train.en are two sides, whatever tabs or commas their lines have."""
    if not isinstance(second, File) or {first.suffix, second.suffix} & {
        *BILINGUAL_SUFFIXES,
        ".txt",
        "",
    }:
        return False
    endings = [file.suffix[1:] for file in (first, second)]
    if endings[0] == endings[1]:
        return False
    return all(end in names.ROLES or names.side_language(end, reading) for end in endings)


def _refuse_one_language(first: File, second: File, paths: list[Path], reading: Reading) -> None:
    """`*.fr *.en` puts French beside French. Alone, noisy.fr and clean.fr are two sides."""
    if first.suffix != second.suffix or not names.side_language(first.suffix[1:], reading):
        return
    endings = {Path(path.name.lower().removesuffix(".gz")).suffix for path in paths}
    if any(names.side_language(end[1:], reading) for end in endings - {first.suffix}):
        raise Error(
            f"{first.name} and {second.name} are in one language, and would be read as two sides. "
            "Name each file right before the file of its translations, or give their prefixes."
        )


def _one_column(file: File) -> Error:
    return Error(
        f"{file.name} has only one column. Put a tab between each source and its target, or name "
        "the file of its translations right after it. If it does have columns, say what stands "
        "between them with --separator."
    )


def _unzipped(archive: File, reading: Reading) -> File | Sides:
    """The only bilingual member, or else the only two line-aligned ones."""
    files = members(archive)
    if "[Content_Types].xml" in files or "mimetype" in files:
        return archive  # an office document
    if len(files) == 1:
        return gunzipped(*files.values())
    if len(files) > MAX_MEMBERS:
        raise Error(
            f"{archive.name} has more than {MAX_MEMBERS} members. Name the one to read, as in "
            f"{next(iter(files.values())).name}."
        )
    bilingual = [file for file in files.values() if _is_bilingual(file, reading)]
    if len(bilingual) == 1:
        return gunzipped(bilingual[0])
    stems = [name.removesuffix(".gz").removesuffix(".txt").rpartition(".")[0] for name in files]
    prefixes = {stem for stem in stems if stem and stems.count(stem) > 1}
    if not bilingual and len(prefixes) == 1:
        prefix = prefixes.pop()
        if sides := by_prefix(f"{archive.name}/{prefix}", prefix, files, reading):
            return gunzipped(sides[0]), gunzipped(sides[1])
    choices = bilingual or list(files.values())
    if not choices:
        raise Error(f"{archive.name} is empty.")
    listing = ", ".join(file.name[len(archive.name) + 1 :] for file in choices[:30])
    raise Error(
        f"{archive.name} holds {len(bilingual) or 'no'} bilingual files. Name what to read, as in "
        f"{choices[0].name}. Its members: {listing}{', and more' * (len(choices) > 30)}."
    )


def _is_bilingual(member: File, reading: Reading) -> bool:
    if member.suffix in BILINGUAL_SUFFIXES:
        return True
    if member.suffix in (".ids", ".md", ".xml") or names.side_language(member.suffix[1:], reading):
        return False
    try:
        return bool(find_readers(gunzipped(member), replace(reading, separator=None)))
    except Error:  # not text, or text in another encoding
        return member.suffix == ".txt" and b"\t" in member.head


def _read_published(name: str, reading: Reading) -> Part:
    corpus = download.CORPORA[name]
    offered = corpus.languages[::-1]
    source, target = (offered[i] for i in pick(name, offered, reading))
    member = members(on_disk(download.fetch(name), Reading()))[corpus.member]
    columns = "1,2" if source == corpus.languages[0] else "2,1"
    part = read_delimited(replace(member, name=name), "\t", Reading(columns=columns))
    part.languages = labels(source, target, reading)
    return part
