"""Bytes to text and back. A byte-order mark wins, else the encoding given, else UTF-8.

What an XML or PO file declares means exactly that character set. HTML and --encoding name one as
a browser does, where `latin-1` and `shift_jis` take in what Windows adds to them.
"""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator

import webencodings

from rennet.errors import OptionNeeded

Encoding = str | codecs.CodecInfo | None  # a name as the user gave it, or the codec itself

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Python counts these as text encodings, but no file that we can read is in one.
_UNUSABLE = re.compile(r"charmap|idna|punycode|undefined|.*escape|utf-7|utf-32.*")
_WITHOUT_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le"}


def exact_codec(label: str) -> codecs.CodecInfo | None:
    """Python's codec of this name. It lacks a few names, such as `windows-874`."""
    try:
        "a".encode(label)  # refuses what is not for text, such as base64
    except (LookupError, ValueError):
        return _web_codec(label)
    name = codecs.lookup(label).name
    return None if _UNUSABLE.fullmatch(name) else codecs.lookup(_WITHOUT_MARK.get(name, name))


def browser_codec(label: str) -> codecs.CodecInfo | None:
    return _web_codec(label) or exact_codec(label)


def _web_codec(label: str) -> codecs.CodecInfo | None:
    label = escape_controls(label.strip())
    known = webencodings.lookup(label) or webencodings.lookup(label.replace("-", ""))  # latin-1
    return known.codec_info if known and known.name != "replacement" else None


def choose_encoding(
    head: bytes,
    name: str,
    given: str | None,
    declared: str | None,
    lookup: Callable[[str], codecs.CodecInfo | None] = exact_codec,
) -> Encoding:
    """What a file that starts with `head` is in, by its mark, --encoding and its declaration."""
    for mark, marked in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return codecs.lookup(marked)
    codec = lookup(declared) if declared else None
    if declared and not codec and not given:
        raise OptionNeeded(
            f"{name} declares the encoding {declared!r}, which I do not know.",
            "--encoding",
            "Save it as UTF-8, or name its encoding, as in --encoding windows-1252.",
        )
    # A declaration that can be read a byte at a time is not in UTF-16, whatever it says.
    if not codec or codec.encode("a")[0] != b"a" or (given and lookup(given) != codec):
        return given
    return codec


def codec_of(encoding: Encoding) -> codecs.CodecInfo:
    if isinstance(encoding, codecs.CodecInfo):
        return encoding
    if codec := browser_codec(encoding or "utf-8"):
        return codec
    raise OptionNeeded(
        f"{encoding!r} is not an encoding that I know.",
        "--encoding",
        "Give --encoding a name such as windows-1252, windows-1251, macintosh, shift_jis, gbk "
        "or utf-16le.",
    )


def decode(data: bytes, name: str, encoding: Encoding = None) -> str:
    """The text of a whole file. `name` is for messages."""
    return "".join(decode_chunks([data], name, encoding))


def decode_chunks(
    chunks: Iterable[bytes], name: str, encoding: Encoding = None, *, allow_zero: bool = False
) -> Iterator[str]:
    """The text of a file that comes in pieces."""
    known = webencodings.Encoding("", codec_of(encoding))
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
    codec = browser_codec(encoding or "") or codec_of(None)
    return str(webencodings.decode(head, webencodings.Encoding("", codec))[0])


def escape_controls(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def encode_like(original: bytes, text: str, encoding: Encoding, errors: str = "strict") -> bytes:
    """`text` with the byte-order mark and encoding of `original`, or UTF-8 if it does not fit."""
    for mark, codec in _BYTE_ORDER_MARKS.items():
        if original.startswith(mark):
            return mark + text.encode(codec, errors)
    try:
        return codec_of(encoding).encode(text, errors)[0]
    except UnicodeEncodeError:
        return text.encode()


def split_lines(text: str) -> list[str]:
    """The lines of a file, each with its ending, as an editor numbers them."""
    return re.findall(r"[^\r\n]*+(?:\r?\r?\n|\r)|[^\r\n]+", text)
