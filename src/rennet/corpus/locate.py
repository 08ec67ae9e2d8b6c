"""From what the user typed to files: a path, a prefix, a member of a zip, or a corpus's name."""

import os
import shutil
import tempfile
import weakref
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from rennet.corpus import names
from rennet.corpus.archive import is_zip, members
from rennet.corpus.file import File, gunzipped
from rennet.corpus.languages import base, is_common, pick, wanted
from rennet.corpus.pairs import Reading
from rennet.errors import Error

Sides = tuple[File, File]  # two line-aligned files


def locate(path: Path, reading: Reading) -> File | Sides:
    if path.is_dir() and not _siblings(path):
        inside = ", ".join(sorted(child.name for child in path.iterdir())[:12]) or "nothing"
        raise Error(f"{path} is a folder. Name the files to read; it holds {inside}.")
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
    roles = {names.ROLES[end]: file for end, file in by_ending.items() if end in names.ROLES}
    if len(roles) == 2:
        return roles[0], roles[1]
    tags = {
        tag: file for end, file in by_ending.items() if (tag := names.side_language(end, reading))
    }
    offered = sorted(tags)
    if len(offered) < 2 or not any(is_common(tag) or tag in wanted(reading) for tag in offered):
        return None
    shown = None
    if len(offered) == 2:
        nearest_first = "/".join(reversed(Path(name).parts[-2:]))
        shown = names.direction(nearest_first, among=(offered[0], offered[1]))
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
