"""Bytes to text: a byte-order mark wins, else the encoding given, else UTF-8."""

import re
from collections.abc import Iterable, Iterator

import webencodings

from rennet.errors import Error

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def is_encoding(label: str) -> bool:
    return lookup(label) is not None


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a whole file. `name` is for messages."""
    return "".join(decode_chunks([data], name, encoding))


def decode_chunks(
    chunks: Iterable[bytes], name: str, encoding: str | None = None, *, allow_zero: bool = False
) -> Iterator[str]:
    """The text of a file that comes in pieces."""
    known = lookup(encoding or "utf-8")
    if known is None:
        raise Error(
            f"{encoding!r} is not an encoding that I know. Give --encoding a name such as "
            "windows-1252, windows-1251, macintosh, shift_jis, gbk or utf-16le."
        )
    line = 1
    try:
        for text in webencodings.iter_decode(chunks, known, errors="strict")[0]:
            if "\0" in text and not allow_zero:
                line += text.count("\n", 0, text.index("\0"))
                raise Error(
                    f"{name}, line {line}: this is not text: it holds a zero byte. If it is "
                    "UTF-16 without a byte-order mark, say so with --encoding utf-16le."
                )
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        if error.reason in ("unexpected end of data", "truncated data"):
            raise Error(
                f"{name}, line {line}: the file ends within a character. It is cut off, or it "
                "needs its encoding named, as in --encoding windows-1252."
            ) from None
        raise Error(
            f"{name}, line {line}: this is not {error.encoding.upper()} text. Save it as UTF-8, "
            "or name its encoding, as in --encoding windows-1252."
        ) from None


def glimpse(head: bytes, encoding: str | None) -> str:
    """Enough of a file's start to tell its format, before that has declared an encoding."""
    return str(webencodings.decode(head, lookup(encoding or "") or "utf-8")[0])


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def lookup(label: str) -> object:
    return webencodings.lookup(label) or webencodings.lookup(label.replace("-", ""))  # latin-1
