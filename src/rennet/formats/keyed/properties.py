"""Java's .properties, as `java.util.Properties.load` reads them."""

import codecs
import re
from contextlib import suppress

from rennet.formats.encoding import Encoding
from rennet.formats.icu import has_branches
from rennet.formats.inline_tags import Passage, laid_out, render
from rennet.formats.keyed.tree import Item, KeyedFile, Value, as_escapes, unescaped
from rennet.formats.placeholders import COMMON, GRAMMARS, Grammar

_RUNS_ON = r"\\(?:\r\n?|\n)[ \t\f]*+"
_GAP = rf"(?:[ \t\f]|{_RUNS_ON})*+"
_LINE = re.compile(
    rf"[#!][^\r\n]*+|(?=\S)(?P<key>(?:[^\\=: \t\f\r\n]|{_RUNS_ON}|\\.)*+){_GAP}[=:]?{_GAP}"
    rf"(?P<value>(?:[^\\\r\n]++|{_RUNS_ON}|\\.?)*+)",
    re.ASCII,
)
_LETTERS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_ESCAPES = {ord(each): f"\\{letter}" for letter, each in _LETTERS.items()} | {ord("\\"): "\\\\"}
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class PropertiesFile(KeyedFile):
    title = "Java properties"
    comment = r"(?<![^\r\n])[ \t]*+[#!][^\r\n]*+"

    def parse(self) -> Item:
        items = []
        for line in _LINE.finditer(self.text):
            if line["key"] is not None:
                value = Value(*line.span("value"), laid_out(_read(line["value"])), _spell)
                items.append(Item(_read(line["key"]), *line.span(), value))
        return Item("", 0 if items else len(self.text), len(self.text), children=items)

    @classmethod
    def encoding_of(cls, data: bytes, name: str, given: str | None) -> Encoding:
        """Java reads a bundle as UTF-8 if it can, and else as ISO 8859-1."""
        with suppress(UnicodeDecodeError):
            data.decode()
            return given
        return given or codecs.lookup("latin-1")

    def encoded_like(self, original: bytes, given: str | None) -> bytes:
        """A file that is not plainly Unicode gets escapes, which every version of Java reads."""
        encoding = self.encoding_of(original, self.name, given)
        if original.startswith(_BYTE_ORDER_MARKS) or not (encoding or original.isascii()):
            return super().encoded_like(original, given)
        known = set(self.read(original, self.name, given).text)

        def spell(character: re.Match[str]) -> str:
            return character[0] if character[0] in known else as_escapes(character[0])

        escaped = type(self)(re.sub(r"[^\0-\x7f]", spell, self.text), self.name)
        return KeyedFile.encoded_like(escaped, original, given)

    def grammars(self, text: str) -> list[Grammar]:
        """MessageFormat doubles apostrophes. A text with a lone one is not written for it."""
        is_format = re.search(r"\{\d|''", text) and not re.search(r"\w'\w", text)
        return [GRAMMARS["java"]] if is_format and not has_branches(text) else COMMON


def _read(spelt: str) -> str:
    joined = re.sub(rf"{_RUNS_ON}|(\\.)", lambda match: match[1] or "", spelt)
    return unescaped(joined, _LETTERS)


def _spell(content: Passage) -> str:
    """At the start, Java would take these characters for the end of the key."""
    return re.sub(r"^[ =:]", r"\\\g<0>", render(content).translate(_ESCAPES))
