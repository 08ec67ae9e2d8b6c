"""Bytes to text and back. A byte-order mark wins, else the encoding given, else UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

import webencodings

from rennet.errors import OptionNeeded

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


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
        raise OptionNeeded(
            f"{encoding!r} is not an encoding that I know.",
            "--encoding",
            "Give --encoding a name such as windows-1252, windows-1251, macintosh, shift_jis, gbk "
            "or utf-16le.",
        )
    line = 1
    try:
        for text in webencodings.iter_decode(chunks, known, errors="strict")[0]:
            if "\0" in text and not allow_zero:
                line += text.count("\n", 0, text.index("\0"))
                raise OptionNeeded(
                    f"{name}, line {line}: this is not text: it holds a zero byte.",
                    "--encoding",
                    "If it is UTF-16 without a byte-order mark, say so with --encoding utf-16le.",
                )
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        if error.reason in ("unexpected end of data", "truncated data"):
            raise OptionNeeded(
                f"{name}, line {line}: the file ends within a character.",
                "--encoding",
                "It is cut off, or it needs its encoding named, as in --encoding windows-1252.",
            ) from None
        raise OptionNeeded(
            f"{name}, line {line}: this is not {error.encoding.upper()} text.",
            "--encoding",
            "Save it as UTF-8, or name its encoding, as in --encoding windows-1252.",
        ) from None


def glimpse(head: bytes, encoding: str | None) -> str:
    """Enough of a file's start to tell its format, before that has declared an encoding."""
    return str(webencodings.decode(head, lookup(encoding or "") or "utf-8")[0])


def escape_controls(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def lookup(label: str) -> object:
    return webencodings.lookup(label) or webencodings.lookup(label.replace("-", ""))  # latin-1


def encode_like(original: bytes, text: str, encoding: str | None, errors: str = "strict") -> bytes:
    """`text` with the byte-order mark and encoding of `original`, or UTF-8 if it does not fit."""
    for mark, codec in _BYTE_ORDER_MARKS.items():
        if original.startswith(mark):
            return mark + text.encode(codec, errors)
    try:
        return bytes(webencodings.encode(text, lookup(encoding or "utf-8"), errors))
    except UnicodeEncodeError:
        return text.encode()


def split_lines(text: str) -> list[str]:
    """The lines of a file, each with its ending, as an editor numbers them."""
    return re.findall(r"[^\r\n]*+(?:\r?\r?\n|\r)|[^\r\n]+", text)
