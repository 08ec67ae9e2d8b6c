"""The members of a zip."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from rennet.corpus.file import File, check_unpacked
from rennet.corpus.text import printable
from rennet.errors import Error


def is_zip(file: File) -> bool:
    return file.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def members(file: File) -> dict[str, File]:
    """The files in a zip by their paths within it, without those that macOS adds."""
    with _open_zip(file) as archive:
        entries = archive.infolist()
    packed = sum(entry.compress_size for entry in entries)
    check_unpacked(file.name, packed, sum(entry.file_size for entry in entries))
    return {
        name: File(f"{file.name}/{name}", partial(_open_member, file, entry), file.encoding)
        for entry in entries
        if not entry.is_dir()
        and not (name := printable(entry.filename)).startswith("__MACOSX/")
        and not name.rpartition("/")[2].startswith(".")
    }


@contextmanager
def seekable(file: File) -> Iterator[IO[bytes]]:
    """A stream that is cheap to jump about in, as one that is being unpacked is not."""
    with file.open() as stream:
        direct = isinstance(stream, io.BufferedReader)
        yield stream if direct else io.BytesIO(b"".join(file.blocks()))


@contextmanager
def _open_zip(file: File) -> Iterator[zipfile.ZipFile]:
    with seekable(file) as stream:
        try:
            archive = zipfile.ZipFile(stream)
        except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
            raise Error(f"{file.name} is damaged or cut off. Copy or download it again.") from None
        with archive:
            yield archive


@contextmanager
def _open_member(file: File, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with _open_zip(file) as archive:
        try:
            stream = archive.open(entry)
        except RuntimeError:
            raise Error(
                f"{file.name} has a password, or is packed in a rare way. Unpack it first."
            ) from None
        with stream:
            yield stream
