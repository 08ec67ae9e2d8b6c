"""XML that remembers its spelling, so that what is not changed is written back byte for byte.

lxml checks the document and answers for names, namespaces and attributes. Its own output would
respell quotes, character references, empty tags and line endings.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from xml.sax import saxutils

from lxml import etree

from rennet.errors import Error
from rennet.formats import xml
from rennet.formats.encoding import choose_encoding, decode, encode_like
from rennet.formats.inline_tags import Fragment, Kind
from rennet.formats.xml import check_tags

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_TOKEN = re.compile(
    rf"""<!--.*?--> | <\?.*?\?> | <!\[CDATA\[.*?\]\]>
    | <!DOCTYPE (?:[^"'\[>]|{_QUOTED})*+
        (?:\[ (?:<!--.*?-->|<\?.*?\?>|{_QUOTED}|[^\]])*+ \]\s*)? >
    | <(?:[^"'>]++|{_QUOTED})*+> | [^<]+""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(rf"\s([^\s=]+)\s*=\s*{_QUOTED}")
_PREDEFINED = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&apos;": "'"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(eq=False, slots=True)
class Node:
    element: xml.Element
    start: str
    children: list[object] = field(default_factory=list)  # nodes, and all else as it is spelt
    end: str = ""

    def __str__(self) -> str:
        spelt: list[str] = []
        waiting: list[object] = [self]
        while waiting:
            node = waiting.pop()
            if isinstance(node, Node):
                waiting += [node.end, *reversed(node.children), node.start]
            else:
                spelt.append(str(node))
        return "".join(spelt)

    @property
    def name(self) -> str:
        return xml.local_name(self.element)

    @property
    def prefix(self) -> str:
        """What comes before the name in this node's tags."""
        return f"{self.element.prefix}:" if self.element.prefix else ""

    @property
    def nodes(self) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node)]

    def get(self, attribute: str) -> str | None:
        return self.element.get(attribute)

    def inherited(self, attribute: str) -> str | None:
        return xml.inherited(self.element, attribute)

    def find(self, name: str) -> "Node | None":
        return next((node for node in self.nodes if node.name == name), None)

    def walk(self, name: str) -> Iterator["Node"]:
        """The nodes of this name, from this one down, in the document's order."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            waiting += reversed(node.nodes)
            if node.name == name:
                yield node

    def set(self, attribute: str, value: str) -> None:
        spelt = f" {attribute}={saxutils.quoteattr(value)}"
        for old in _ATTRIBUTE.finditer(self.start):
            if old[1] == attribute:
                self.start = self.start[: old.start()] + spelt + self.start[old.end() :]
                return
        body = self.start[:-1].removesuffix("/").rstrip()
        self.start = body + spelt + self.start[len(body) :]

    def insert(self, child: object, beside: "Node", *, before: bool = False) -> None:
        """Put a new child next to another, indented as that is."""
        at, indent = self._place_of(beside)
        at += not before
        self.children[at:at] = [child, indent] if before else [indent, child]

    def extend(self, children: Sequence[object]) -> None:
        """Put new children after the last, indented as that is."""
        if nodes := self.nodes:
            at, indent = self._place_of(nodes[-1])
            self.children[at + 1 : at + 1] = [each for new in children for each in (indent, new)]
        elif children:
            self.fill([*self.children, *children])

    def _place_of(self, child: "Node") -> tuple[int, str]:
        at = self.children.index(child)
        before = self.children[at - 1] if at else ""
        return at, before if isinstance(before, str) and before.isspace() else ""

    def new(self, name: str, attributes: str = "") -> "Node":
        """An empty element in this one's namespace. `attributes` are spelt, each after a space."""
        tag = self.prefix + name
        return Node(self.element.makeelement(name), f"<{tag}{attributes}>", [], f"</{tag}>")

    def fill(self, children: list[object]) -> None:
        if not self.end:
            self.start, self.end = self.start[:-2].rstrip() + ">", f"</{self.prefix}{self.name}>"
        self.children = children


class Document:
    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        check_tags(data.count(b"<"), name)
        self._head = data[:200]
        self._encoding = choose_encoding(data, name, encoding, xml.declared_encoding(self._head))
        self._parts = top_level(decode(data, name, self._encoding), name)
        self.root = next(part for part in self._parts if isinstance(part, Node))

    def __bytes__(self) -> bytes:
        text = "".join(map(str, self._parts))
        return encode_like(self._head, text, self._encoding, "xmlcharrefreplace")


def escape(text: str) -> str:
    return saxutils.escape(_NOT_XML.sub("", text))


def top_level(text: str, name: str) -> list[object]:
    """The root, and what stands before and after it."""
    elements = xml.parse(text, name).iter(etree.Element)
    top: list[object] = []
    opened: list[Node] = []
    for token in _TOKEN.findall(text):
        siblings = opened[-1].children if opened else top
        if token.startswith("</"):
            opened.pop().end = token
        elif token[0] != "<" or token[1] in "!?":
            siblings.append(token)
        else:
            node = Node(next(elements), token)
            siblings.append(node)
            if not token.endswith("/>"):
                opened.append(node)
    if next(elements, None) is not None:
        raise Error(f"{name}: an entity here holds elements. Write them out in its place.")
    return top


def characters(spelt: str) -> list[Fragment]:
    """What lies between tags. A comment, or an entity of the document's own, is markup."""
    if spelt.startswith("<![CDATA["):
        return [Fragment(Kind.TEXT, spelt, spelt[9:-3])]
    if spelt.startswith("<"):
        return [Fragment(Kind.ASIDE, spelt)]
    return [_character(part) for part in re.split(r"(&[^;]+;)", spelt) if part]


def _character(spelt: str) -> Fragment:
    if spelt.startswith("&#"):
        character = chr(int(spelt[3:-1], 16) if spelt[2] == "x" else int(spelt[2:-1].lstrip("0")))
        # Written plainly, a carriage return would be read back as a line feed.
        return (
            Fragment(Kind.WALL, spelt)
            if character == "\r"
            else Fragment(Kind.TEXT, spelt, character)
        )
    if not spelt.startswith("&") or spelt in _PREDEFINED:
        return Fragment(Kind.TEXT, spelt, _PREDEFINED.get(spelt, spelt))
    return Fragment(Kind.WORD, spelt)
