"""JSON: i18next's nested keys, Flutter's ARB, and the messages.json of a web extension.

The standard library reads each string. It cannot say where one lies, so the structure is read here.
Comments and a last comma are allowed, as browsers and many tools allow them.
"""

import json
import re
from functools import cached_property
from pathlib import PurePath

from rennet.formats.inline_tags import Passage, laid_out, render
from rennet.formats.keyed.tree import Item, KeyedFile, Value, as_escapes
from rennet.formats.placeholders import COMMON, Grammar

_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_SPACE = re.compile(rf"(?:\s++|{_COMMENT})*+")
_STRING = re.compile(r'"(?:[^"\\\r\n]++|\\.)*+"')
_DATA = re.compile(r"true|false|null|-?[0-9][0-9.eE+-]*+")
_WRAPPED = ("message", "defaultMessage")  # as web extensions and FormatJS name the text
_BESIDE = {*_WRAPPED, "description", "placeholders"}
_NUMBERED = Grammar(r"(?<![\w$])\$[1-9](?![\w$])")


class JsonFile(KeyedFile):
    title = "JSON"
    comment = _COMMENT
    _is_wrapped = False

    def parse(self) -> Item:
        start = self._skip(0)
        if not self.text.startswith(("{", "["), start):
            raise self.broken(start, "a catalogue starts with {")
        root = self._item("", start, start, 1)
        if (end := self._skip(root.end)) < len(self.text):
            raise self.broken(end, "something follows its last bracket")
        self._set_notes_apart(root.children or [])
        return root

    def grammars(self, text: str) -> list[Grammar]:
        return [*COMMON, _NUMBERED] if self._is_wrapped else COMMON

    def _set_notes_apart(self, items: list[Item]) -> None:
        """ARB keeps its notes under keys that start with @, and the others beside each message."""
        for item in items:
            is_note = item.key.startswith("@") and not item.value
            item.is_for_source = is_note or item.key.startswith(("@@", "$schema"))
            if item.key == "@@locale":
                self.language = item.value
        entries = [item for item in items if not item.is_for_source]
        self._is_wrapped = all(map(self._wraps_a_message, entries))
        for entry in entries if self._is_wrapped else ():
            for part in entry.children or ():
                part.is_for_source = part.key not in _WRAPPED

    def _wraps_a_message(self, entry: Item) -> bool:
        keys = {part.key for part in entry.children or ()}
        is_named = PurePath(self.name).name == "messages.json"
        return not keys.isdisjoint(_WRAPPED) and (is_named or keys <= _BESIDE)

    def _item(self, key: str, start: int, at: int, depth: int) -> Item:
        """`at` is where its content starts."""
        if self.text.startswith(("{", "["), at):
            self.check_depth(depth, at)
            children, end = self._children(at, depth)
            return Item(key, start, end, children=children, separator=",")
        if data := _DATA.match(self.text, at):
            return Item(key, start, data.end(), children=[] if data[0] == "null" else None)
        text, end = self._string(at, "a value")
        return Item(key, start, end, Value(at, end, laid_out(text), self._spell))

    def _children(self, at: int, depth: int) -> tuple[list[Item], int]:
        closer = "}" if self.text[at] == "{" else "]"
        children: list[Item] = []
        at = self._skip(at + 1)
        while not self.text.startswith(closer, at):
            key, start = str(len(children)), at
            if closer == "}":
                key, at = self._string(at, "a key in double quotes")
                at = self._past(":", self._skip(at))
            children.append(self._item(key, start, at, depth + 1))
            at = self._skip(children[-1].end)
            if not self.text.startswith(closer, at):
                at = self._past(",", at)
        return children, at + 1

    def _string(self, at: int, what: str) -> tuple[str, int]:
        if not (spelt := _STRING.match(self.text, at)):
            raise self.broken(at, f"{what} should stand here")
        try:
            return json.loads(spelt[0], strict=False), spelt.end()
        except ValueError:
            raise self.broken(at, "a backslash starts no known escape") from None

    def _past(self, mark: str, at: int) -> int:
        if not self.text.startswith(mark, at):
            raise self.broken(at, f"'{mark}' should stand here")
        return self._skip(at + 1)

    def _skip(self, at: int) -> int:
        space = _SPACE.match(self.text, at)
        return space.end() if space else at

    @cached_property
    def _escapes_all(self) -> bool:
        return self.text.isascii() and "\\u" in self.text

    def _spell(self, content: Passage) -> str:
        spelt = json.dumps(render(content), ensure_ascii=self._escapes_all)
        return re.sub("[\u2028\u2029\ud800-\udfff]", lambda each: as_escapes(each[0]), spelt)
