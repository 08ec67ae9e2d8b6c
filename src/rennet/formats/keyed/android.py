"""Android's strings.xml: <string>, <string-array> and <plurals>.

A text is escaped twice: for XML, and then with Android's own backslashes and quotes.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from rennet.errors import Error
from rennet.formats import xml
from rennet.formats.encoding import Encoding, choose_encoding, encode_like
from rennet.formats.inline_tags import Fragment, Kind, Passage, laid_out, render
from rennet.formats.keyed.tree import Edit, Item, KeyedFile, Value, unescaped
from rennet.formats.placeholders import Grammar, printf_or_common
from rennet.formats.xml_tree import Node, characters, escape, top_level

_LETTERS = {"n": "\n", "t": "\t"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "'": "\\'", "\n": "\\n", "\t": "\\t"})
_TOKEN = re.compile(r'(?:\\.|[^\\" \t\r\n])++|"|[ \t\r\n]++', re.DOTALL)
_REFERENCE = re.compile(r"\s*[@?][\w+*:./]+\s*")  # to another resource
_NAMESPACE = re.compile(r"""\s(xmlns:[\w.-]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


class AndroidFile(KeyedFile):
    title = "Android resources"
    comment = r"<!--(?s:.*?)-->"

    def parse(self) -> Item:
        start, self.resources = next(_placed(top_level(self.text, self.name), 0))
        if self.resources.name != "resources":
            raise Error(
                f"{self.name} is XML, but not Android's strings: it starts with "
                f"<{self.resources.name}>, not <resources>. Export its text as XLIFF."
            )
        return self._group("", start, self.resources)

    @classmethod
    def encoding_of(cls, data: bytes, name: str, given: str | None) -> Encoding:
        return choose_encoding(data, name, given, xml.declared_encoding(data[:200]))

    def encoded_like(self, original: bytes, given: str | None) -> bytes:
        encoding = self.encoding_of(original, self.name, given)
        return encode_like(original, self.text, encoding, "xmlcharrefreplace")

    def grammars(self, text: str) -> list[Grammar]:
        return printf_or_common(text)

    def making_room(self, other: KeyedFile) -> list[Edit]:
        """The other file's items may use a namespace, as <xliff:g> does."""
        assert isinstance(other, AndroidFile)
        end = self.root.start + len(self.resources.start) - 1
        own = _NAMESPACE.findall(self.resources.start)
        theirs = _NAMESPACE.finditer(other.resources.start)
        return [Edit(end, end, each[0]) for each in theirs if each[1] not in own]

    def _group(self, key: str, start: int, node: Node) -> Item:
        placed = _placed(node.children, start + len(node.start))
        children = [self._item(index, at, child) for index, (at, child) in enumerate(placed)]
        end = start + len(str(node))
        return Item(key, start, end, children=children, is_plural=node.name == "plurals")

    def _item(self, index: int, start: int, node: Node) -> Item:
        """A string and an array may share a name, and two strings may be for two products."""
        name = node.get("name")
        kind = node.get("type") if node.name == "item" else node.name
        parts = (kind if kind != "string" else None, name, node.get("product"))
        key = "/".join(filter(None, parts)) if name else node.get("quantity") or str(index)
        item = Item(key, start, start + len(str(node)))
        if node.get("translatable") == "false":
            item.is_for_source = True
        elif kind in ("plurals", "string-array"):
            return self._group(key, start, node)
        elif kind in ("string", None):
            item.value = _value(start + len(node.start), node)
        else:  # a colour or a size
            item.is_for_source = True
        return item


def _placed(parts: list[object], at: int) -> Iterator[tuple[int, Node]]:
    """The elements among some neighbours, each with where it starts."""
    for part in parts:
        if isinstance(part, Node):
            yield at, part
        at += len(str(part))


def _value(start: int, node: Node) -> Value | None:
    spelt = "".join(map(str, node.children))
    if _REFERENCE.fullmatch(spelt):
        return None
    body = spelt.strip()
    start += len(spelt) - len(spelt.lstrip())
    is_cdata = body.startswith("<![CDATA[") and not node.nodes
    is_quoted = bool(re.fullmatch(r'"(?:[^"\\]|\\.)*+"', body, re.DOTALL))
    spell = partial(_spell, is_cdata=is_cdata, is_quoted=is_quoted)
    return Value(start, start + len(body), _content(node), spell)


def _content(node: Node) -> Passage:
    """Outside double quotes, any run of space is one space, and none is at either end."""
    content: Passage = []
    is_quoted = False
    runs = [(kind, [*run]) for kind, run in groupby(_fragments(node), lambda each: each.kind)]
    for index, (kind, run) in enumerate(runs):
        if kind is not Kind.TEXT:
            content += run
            continue
        spelt = "".join(fragment.text for fragment in run)
        spelt = spelt.lstrip(" \t\r\n") if index == 0 else spelt
        spelt = spelt.rstrip(" \t\r\n") if index == len(runs) - 1 else spelt
        words = []
        for token in _TOKEN.findall(spelt):
            if token == '"':
                is_quoted = not is_quoted
            else:
                words.append(" " if token[0] in " \t\r\n" and not is_quoted else token)
        content += laid_out(unescaped("".join(words), _LETTERS))
    return content


def _fragments(parent: Node) -> Iterator[Fragment]:
    for node in parent.children:
        if not isinstance(node, Node):
            yield from characters(str(node))
        elif node.name == "g" or not node.end:  # <xliff:g> marks what must not be translated
            yield Fragment(Kind.WORD, str(node), "".join(map(str, node.element.itertext())))
        else:
            yield Fragment(Kind.OPEN, node.start, key=node)
            yield from _fragments(node)
            yield Fragment(Kind.CLOSE, node.end, key=node)


def _spell(content: Passage, *, is_cdata: bool, is_quoted: bool) -> str:
    def written(text: str) -> str:
        text = text.translate(_ESCAPES)
        return text.replace("]]>", "]]\\u003e") if is_cdata else escape(text)

    spelt = render(content, written)
    if is_quoted:
        return f'"{spelt}"'
    if not any(fragment.markup for fragment in content):
        spelt = re.sub(r"(?<= ) ", r"\\u0020", spelt)
    spelt = re.sub(r"^[@?]", r"\\\g<0>", re.sub(r"^ | \Z", r"\\u0020", spelt))
    return f"<![CDATA[{spelt}]]>" if is_cdata else spelt
