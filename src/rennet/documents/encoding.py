"""Text back to bytes, the way the file had it."""

import codecs

import webencodings

from rennet.corpus.text import lookup

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def encode_like(original: bytes, text: str, encoding: str | None, errors: str = "strict") -> bytes:
    """`text` with the byte-order mark and encoding of `original`, or UTF-8 if it does not fit."""
    for mark, codec in _MARKS.items():
        if original.startswith(mark):
            return mark + text.encode(codec, errors)
    try:
        return bytes(webencodings.encode(text, lookup(encoding or "utf-8"), errors))
    except UnicodeEncodeError:
        return text.encode()
