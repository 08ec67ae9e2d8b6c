"""Apple's .strings: `"key" = "text";`, with C's comments."""

import re

from rennet.formats.inline_tags import Passage, laid_out, render
from rennet.formats.keyed.tree import Item, KeyedFile, Value, unescaped
from rennet.formats.placeholders import Grammar, printf_or_common

_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_SPACE = rf"(?:\s++|{_COMMENT})*+"
_STRING = r'"(?:[^"\\]++|\\(?s:.))*+"|[\w$/:.-]++'
_GAP = re.compile(_SPACE)
_ENTRY = re.compile(rf"(?P<key>{_STRING}){_SPACE}(?:={_SPACE}(?P<value>{_STRING}){_SPACE})?;")
_LETTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPES = {ord(each): f"\\{letter}" for letter, each in _LETTERS.items()}
_ESCAPES |= {ord("\\"): "\\\\", ord('"'): '\\"'}


class AppleFile(KeyedFile):
    title = "Apple strings"
    comment = _COMMENT

    def parse(self) -> Item:
        items, at = [], 0
        while (gap := _GAP.match(self.text, at)) and gap.end() < len(self.text):
            if not (entry := _ENTRY.match(self.text, gap.end())):
                raise self.broken(gap.end(), 'an entry looks like "key" = "text";')
            at = entry.end()
            items.append(Item(_read(entry["key"]), *entry.span(), _value(entry)))
        return Item("", 0 if items else len(self.text), len(self.text), children=items)

    def grammars(self, text: str) -> list[Grammar]:
        return printf_or_common(text)


def _value(entry: re.Match[str]) -> Value:
    if entry["value"]:
        return Value(*entry.span("value"), laid_out(_read(entry["value"])), _spell)
    end = entry.end("key")  # a key that stands alone is its own text
    return Value(end, end, laid_out(_read(entry["key"])), lambda content: f" = {_spell(content)}")


def _read(spelt: str) -> str:
    return unescaped(spelt[1:-1], _LETTERS) if spelt.startswith('"') else spelt


def _spell(content: Passage) -> str:
    return f'"{render(content).translate(_ESCAPES)}"'
