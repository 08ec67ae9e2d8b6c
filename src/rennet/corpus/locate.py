"""From what the user typed to a reader for each file: a path, a prefix, a zip, a corpus's name."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from rennet.corpus import download
from rennet.corpus.direction import ROLES, direction_in, labels, pick, side_language, wanted
from rennet.corpus.folders import Folder, corpus_files, folder_readers, is_one_language, joined
from rennet.corpus.pairs import Part, Reading
from rennet.corpus.readers.aligned import read_sides
from rennet.corpus.readers.delimited import read_delimited
from rennet.corpus.readers.detect import BILINGUAL_SUFFIXES, Reader, find_readers
from rennet.errors import Error, OptionNeeded
from rennet.formats.file import File, gunzipped, is_zip, members
from rennet.formats.languages import base, is_common

Sides = tuple[File, File]  # two line-aligned files
_Found = File | Sides | Reader

MAX_MEMBERS = 500  # of a zip that is searched for its corpus


def readers_of(paths: list[Path], reading: Reading) -> Iterator[Reader]:
    """A reader for each bilingual file, and for each two one-column files in a row."""
    waiting: File | None = None
    found = list(_opened([_find(path, reading) for path in paths], reading))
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


def _find(path: Path, reading: Reading) -> _Found | Folder:
    if str(path) in download.CORPORA and not path.is_file():
        return partial(_read_published, str(path))
    if path.is_dir() and (files := corpus_files(path)) and not _is_prefix(path, reading):
        return Folder(str(path), [on_disk(file, reading) for file in files])
    found = locate(path, reading)
    return _unzipped(found, reading) if isinstance(found, File) and is_zip(found) else found


def _opened(found: list[_Found | Folder], reading: Reading) -> Iterator[_Found]:
    """With readers for each folder, and for each two catalogues, or folders of them, in a row."""
    waiting: File | Folder | None = None
    for item in found:
        if waiting and is_one_language(item):
            yield from joined(waiting, item)
            waiting = None
            continue
        yield from [_alone(waiting)] if waiting else ()
        waiting = None
        if is_one_language(item):
            waiting = item
        elif isinstance(item, Folder):
            yield from folder_readers(item, reading)
        else:
            yield item
    yield from [_alone(waiting)] if waiting else ()


def _alone(catalogue: File | Folder) -> File:
    """One line of JSON may be one pair."""
    if isinstance(catalogue, File) and re.fullmatch(rb"[^\n]*\}\s*", catalogue.head):
        return catalogue
    raise Error(
        f"{catalogue.name} holds messages in one language. Name its translation right after it, "
        "as in en.json de.json, or with a second --memory or --glossary. If its keys are the "
        "sources, put each pair on a line of a table."
    )


def _is_prefix(folder: Path, reading: Reading) -> bool:
    """Whether two files beside it start with its name, as train.fr and train.en do."""
    files = {file.name: File(str(file), partial(_open, file)) for file in _siblings(folder)}
    return by_prefix(str(folder), folder.name, files, reading) is not None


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
    return all(end in ROLES or side_language(end, reading) for end in endings)


def _refuse_one_language(first: File, second: File, paths: list[Path], reading: Reading) -> None:
    """`*.fr *.en` puts French beside French. Alone, noisy.fr and clean.fr are two sides."""
    if first.suffix != second.suffix or not side_language(first.suffix[1:], reading):
        return
    endings = {Path(path.name.lower().removesuffix(".gz")).suffix for path in paths}
    if any(side_language(end[1:], reading) for end in endings - {first.suffix}):
        raise Error(
            f"{first.name} and {second.name} are in one language, and would be read as two sides. "
            "Name each file right before the file of its translations, or give their prefixes."
        )


def _one_column(file: File) -> Error:
    return OptionNeeded(
        f"{file.name} has only one column.",
        "--separator",
        "Put a tab between each source and its target, or name the file of its translations right "
        "after it. If it does have columns, say what stands between them with --separator.",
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
    if member.suffix in (".ids", ".md", ".xml") or side_language(member.suffix[1:], reading):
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


def in_pairs(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Each path alone, but for two catalogues in a row that are each in one language."""
    waiting: list[Path] = []
    for path in paths:
        waiting.append(path)
        is_plain = path.is_file() or path.is_dir()  # a pipe can be read only once
        is_half = is_plain and is_one_language(_glance(path))
        if len(waiting) == 2 or not is_half:
            yield waiting
            waiting = []
    yield from [waiting] if waiting else ()


def _glance(path: Path) -> File | Folder:
    if path.is_dir():
        return Folder(str(path), [on_disk(file, Reading()) for file in corpus_files(path)])
    return on_disk(path, Reading())


def locate(path: Path, reading: Reading) -> File | Sides:
    if path.is_dir() and not _siblings(path):
        inside = ", ".join(sorted(child.name for child in path.iterdir())[:12]) or "nothing"
        raise Error(
            f"{path} is a folder with no bilingual files. Name those to read; it holds {inside}."
        )
    if path.exists() and not path.is_dir():
        return on_disk(path, reading)
    for parent in path.parents:
        if parent.is_file():
            return _inside(on_disk(parent, reading), path.relative_to(parent).as_posix(), reading)
    files = {file.name: File(str(file), partial(_open, file)) for file in _siblings(path)}
    if sides := by_prefix(str(path), path.name, files, reading):
        return on_disk(Path(sides[0].name), reading), on_disk(Path(sides[1].name), reading)
    hint = f" Did you mean {next(iter(files.values())).name}?" if files else ""
    raise Error(f"{path}: no such file, and no two files have it as their prefix.{hint}")


def on_disk(path: Path, reading: Reading) -> File:
    opener = partial(_open, path) if path.is_file() else _Copy(path).open
    return gunzipped(File(str(path), opener, reading.encoding))


def by_prefix(name: str, prefix: str, files: dict[str, File], reading: Reading) -> Sides | None:
    """PREFIX.SOURCE and PREFIX.TARGET among some files, in the order that --reverse applies to."""
    by_ending: dict[str, File] = {}
    for path in sorted(files, key=len):  # train.fr wins over train.fr.gz
        if path.startswith(f"{prefix}."):
            ending = path[len(prefix) + 1 :].removesuffix(".gz").removesuffix(".txt")
            by_ending.setdefault(ending, files[path])
    roles = {ROLES[end]: file for end, file in by_ending.items() if end in ROLES}
    if len(roles) == 2:
        return roles[0], roles[1]
    tags = {tag: file for end, file in by_ending.items() if (tag := side_language(end, reading))}
    offered = sorted(tags)
    if len(offered) < 2 or not any(is_common(tag) or tag in wanted(reading) for tag in offered):
        return None
    shown = None
    if len(offered) == 2:
        nearest_first = "/".join(reversed(Path(name).parts[-2:]))
        shown = direction_in(nearest_first, among=(offered[0], offered[1]))
    if shown:
        offered.sort(key=lambda tag: base(tag) != shown[0])
    source, target = pick(name, offered, reading, ordered=shown is not None)
    sides = tags[offered[source]], tags[offered[target]]
    return (sides[1], sides[0]) if reading.reverse else sides


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _siblings(prefix: Path) -> list[Path]:
    if not prefix.parent.is_dir():
        return []
    found = sorted(
        path for path in prefix.parent.iterdir() if path.name.startswith(f"{prefix.name}.")
    )
    return [path for path in found if prefix.name and path.is_file()]


def _inside(file: File, inner: str, reading: Reading) -> File | Sides:
    """data.zip/member, data.zip/prefix or book.xlsx/sheet."""
    if not is_zip(file):
        raise Error(f"{file.name}/{inner}: no such file.")
    files = members(file)
    if "xl/workbook.xml" in files:
        return replace(file, sheet=inner)
    if inner in files:
        return gunzipped(files[inner])
    if sides := by_prefix(f"{file.name}/{inner}", inner, files, reading):
        return gunzipped(sides[0]), gunzipped(sides[1])
    raise Error(f"{file.name} has no {inner}. It holds {', '.join(list(files)[:20])}.")


class _Copy:
    """A pipe can be read only once, so it is copied to a file that lasts as long as this object."""

    def __init__(self, pipe: Path) -> None:
        descriptor, name = tempfile.mkstemp(prefix="rennet-")
        self._path = Path(name)
        weakref.finalize(self, self._path.unlink, missing_ok=True)
        with os.fdopen(descriptor, "wb") as copy, pipe.open("rb") as stream:
            shutil.copyfileobj(stream, copy)

    def open(self) -> IO[bytes]:
        return _open(self._path)
