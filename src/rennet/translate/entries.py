"""Reading the entries of a memory or a glossary."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from rennet.corpus.pairs import Corpus, Data, Languages, Reading
from rennet.errors import Error, OptionNeeded
from rennet.files import atomic_write

_CACHED_BYTES, _CACHED_SECONDS = 10_000_000, 1.0  # a file that is this large, and this slow to read
_CACHE_VERSION = 1


@dataclass(frozen=True)
class MergedFiles:
    """Each is read alone. In a plain list of paths, two files may be the two sides of one."""

    paths: Sequence[Path]


Entries = Data | Mapping[str, str] | MergedFiles


def merged(paths: Sequence[Path] | None) -> MergedFiles | None:
    return MergedFiles(paths) if paths else None


def files_behind(path: Path, languages: Languages) -> list[Path]:
    """What `read_entries` opens for a path: the file, the zip that holds it, or a prefix's two."""
    from rennet.corpus.locate import locate

    if holders := [each for each in (path, *path.parents) if each.exists() and not each.is_dir()]:
        return holders
    with suppress(Error):  # reading will report it
        sides = locate(path, Reading(source_language=languages[0], target_language=languages[1]))
        if isinstance(sides, tuple):
            return [Path(side.name) for side in sides]
    return []


def read_entries(data: Entries, languages: Languages, encoding: str | None = None) -> Corpus:
    """In the direction of a model's languages, and each with its context or ""."""
    from rennet.corpus.locate import in_pairs

    reading = Reading(source_language=languages[0], target_language=languages[1], encoding=encoding)
    if isinstance(data, MergedFiles):
        whole = Corpus([], [])
        for paths in in_pairs(data.paths):
            part = _cached(paths[0], reading) if len(paths) == 1 else _read(paths, reading)
            whole.sources += part.sources
            whole.targets += part.targets
            whole.contexts += part.contexts
        return whole
    if isinstance(data, str | PathLike):
        return _cached(Path(data), reading)
    return _read(list(data.items()) if isinstance(data, Mapping) else data, reading)


def _read(data: Data, reading: Reading) -> Corpus:
    from rennet.corpus.read import read

    try:
        return read(data, reading)
    except OptionNeeded as error:
        if error.option == "--encoding":
            raise
        raise Error(  # only the commands that read a corpus have the other options
            f"{error.cause} Save it as text with two columns: each source, a tab, and its target."
        ) from None


def _cached(path: Path, reading: Reading) -> Corpus:
    """A large file's pairs are kept in the user's cache, until the file changes."""
    if not path.is_file() or (status := path.stat()).st_size < _CACHED_BYTES:
        return _read(path, reading)
    from platformdirs import user_cache_path

    name = hashlib.sha256(repr((path.resolve(), reading)).encode()).hexdigest()[:16]
    cache = user_cache_path("rennet") / "memories" / f"{name}.txt"
    stamp = json.dumps([_CACHE_VERSION, status.st_size, status.st_mtime_ns, status.st_ctime_ns])
    with suppress(OSError, ValueError):
        its_stamp, sources, targets, contexts = cache.read_bytes().decode().split("\n")
        if its_stamp == stamp:
            return Corpus(sources.split("\t"), targets.split("\t"), contexts=json.loads(contexts))
    started, corpus = time.monotonic(), _read(path, reading)
    if time.monotonic() - started > _CACHED_SECONDS:
        parts = "\t".join(corpus.sources), "\t".join(corpus.targets), json.dumps(corpus.contexts)
        with suppress(OSError, Error):
            cache.parent.mkdir(0o700, parents=True, exist_ok=True)
            with atomic_write(cache) as file:
                file.write("\n".join([stamp, *parts]).encode())
    return corpus
