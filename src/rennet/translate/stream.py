"""Lines from a file, a pipe or a terminal, in batches of however many are waiting."""

from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from itertools import chain

from rennet.corpus.text import decode_chunks
from rennet.errors import Error

MAX_LINE = 5_000_000  # characters
_CHUNK = 1 << 16
_PADDING = "   "


class Lines:
    """Only LF ends a line, and each line comes with its ending, if it has one."""

    def __init__(self, file: BufferedIOBase, name: str, encoding: str | None) -> None:
        self._file, self._name, self._encoding = file, name, encoding
        self.bytes_read = 0

    def __iter__(self) -> Iterator[list[str]]:
        unfinished: list[str] = []
        count = length = 0
        for text in self._texts():
            *ended, rest = text.split("\n")
            length += len(ended[0] if ended else rest)
            if length > MAX_LINE:
                raise Error(
                    f"{self._name}, line {count + 1}: a line may have {MAX_LINE:,} characters at "
                    "most. Split it into paragraphs."
                )
            if ended:
                ended[0] = "".join([*unfinished, ended[0]])
                yield [line + "\n" for line in ended]
                unfinished, count, length = [], count + len(ended), len(rest)
            unfinished.append(rest)
        if length:
            yield ["".join(unfinished)]

    def _texts(self) -> Iterator[str]:
        first = self._read()
        rest: Iterable[bytes] = iter(self._read, b"") if first else ()
        # The decoder waits for three bytes, in case they are a byte-order mark. Someone who has
        # typed a shorter first line is waiting too, so the decoder gets spaces that we take off.
        short = len(first) < 3 and first.endswith(b"\n") and not self._is_wide()
        chunks = chain([_PADDING.encode() * short + first], rest)
        binary = first.count(0) > 1 + len(first) // 8
        texts = decode_chunks(chunks, self._name, self._encoding, allow_zero=not binary)
        yield next(texts, "")[len(_PADDING) * short :]
        yield from texts

    def _is_wide(self) -> bool:
        return bool(self._encoding and self._encoding.lower().startswith(("utf-16", "utf16")))

    def _read(self) -> bytes:
        chunk = self._file.read1(_CHUNK)  # waits for one byte, then takes all that is there
        self.bytes_read += len(chunk)
        return chunk
