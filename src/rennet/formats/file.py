"""A file to read, on the disk or inside gzip or zip, within stated limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import PurePath
from typing import IO, cast

from rennet.errors import Error
from rennet.formats.encoding import (
    Encoding,
    choose_encoding,
    decode_chunks,
    escape_controls,
    exact_codec,
)

MAX_LINE = 1_000_000  # characters
MAX_UNPACKED = 16 * 2**30  # bytes
MAX_PACKING = 200  # real text packs 3 to 30 times
ANY_PACKING = 32 * 2**20  # bytes: up to here, it does not matter how tightly a file is packed
BLOCK = 2**18

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class File:
    name: str  # as the user would write it
    open: Opener
    encoding: str | None = None
    sheet: str | None = None  # of a workbook

    @property
    def plain_name(self) -> str:
        """The last part of the name, without .gz."""
        name = PurePath(self.name).name
        return name[:-3] if name.lower().endswith(".gz") else name

    @property
    def suffix(self) -> str:
        return PurePath(self.plain_name).suffix.lower()

    @cached_property
    def head(self) -> bytes:
        return next(self.blocks(), b"")

    def blocks(self) -> Iterator[bytes]:
        line = 1
        try:
            with self.open() as stream:
                while block := stream.read(BLOCK):
                    line += block.count(b"\n")
                    yield block
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise Error(
                f"{self.name}, at or after line {line}: the packed file is damaged or cut off "
                f"({error}). Copy or download it again."
            ) from None

    def encoding_for(self, declared: str | None) -> Encoding:
        """An encoding that the format declares wins over --encoding, if it is a known one."""
        given = None if declared and exact_codec(declared) else self.encoding
        return choose_encoding(self.head, self.name, given, declared) or self.encoding

    def chunks(self, declared: str | None = None) -> Iterator[str]:
        """The text in pieces."""
        encoding = self.encoding_for(declared) if declared else self.encoding
        return decode_chunks(self.blocks(), self.name, encoding)

    def lines(self, declared: str | None = None) -> Iterator[str]:
        """Lines without their ends. Only LF ends one; or CR, in a file that has no LF."""
        return chain.from_iterable(self._batches_of_lines(declared))

    def _batches_of_lines(self, declared: str | None) -> Iterator[list[str]]:
        rest, count, end = "", 0, "\n"
        for chunk in self.chunks(declared):
            if not count and not rest and "\r" in chunk.rstrip() and "\n" not in chunk:
                end = "\r"
            *lines, rest = (rest + chunk).replace("\r\n", "\n").split(end)
            if len(lines[0] if lines else rest) > MAX_LINE:  # the others lie within one chunk
                raise Error(
                    f"{self.name}, line {count + 1}: longer than the limit of {MAX_LINE:,} "
                    "characters. Put one sentence on each line."
                )
            count += len(lines)
            yield lines
        if rest:
            yield [rest]


def gunzipped(file: File) -> File:
    """The file itself, or what is inside if it is gzip."""
    if not file.head.startswith(b"\x1f\x8b"):
        return file
    return replace(file, open=partial(_open_gzip, file))


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > min(MAX_UNPACKED, max(ANY_PACKING, MAX_PACKING * packed)):
        raise Error(
            f"{name} unpacks past the limit: {MAX_UNPACKED // 2**30} GB, or {MAX_PACKING} times "
            "its packed size. If it really is text, unpack it yourself first."
        )


class _BoundedGzip(gzip.GzipFile):
    """Gzip does not say how much it holds, so that is checked as it comes."""

    def __init__(self, name: str, packed: IO[bytes]) -> None:
        super().__init__(name, "rb", fileobj=packed)
        self._packed = packed

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        check_unpacked(self.name, self._packed.tell(), self.tell())
        return data


@contextmanager
def _open_gzip(file: File) -> Iterator[IO[bytes]]:
    with file.open() as packed, _BoundedGzip(file.name, packed) as stream:
        # Skim the start, to refuse a bomb before its millions of lines are looked at one by one.
        while packed.tell() < 2 * ANY_PACKING // MAX_PACKING and stream.read(BLOCK):
            pass
        stream.rewind()
        yield cast(IO[bytes], stream)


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
        and not (name := escape_controls(entry.filename)).startswith("__MACOSX/")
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
