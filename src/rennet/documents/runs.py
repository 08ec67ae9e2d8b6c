"""A Word paragraph's runs as a passage, and back.

A paragraph's plainest formatting needs no tag. Each stretch in another is a span,
however many runs Word cut it into.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from rennet.documents.pieces import Kind, Passage, Piece, render
from rennet.documents.tree import Node, escape

_CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo", "sdt")
_RANGE_STARTS = ("bookmarkStart", "commentRangeStart", "permStart")
_RANGE_ENDS = ("bookmarkEnd", "commentRangeEnd", "permEnd")
# Word's notes on the old words, which it makes anew.
_STALE = ("proofErr", "lastRenderedPageBreak", "softHyphen")
_KINDS = {"tab": Kind.WALL, "ptab": Kind.WALL, "br": Kind.BREAK, "cr": Kind.BREAK}
_WORDS = ("sym", "ruby", "object", "pgNum", "fldSimple", "oMath", "oMathPara")
# Other fields show what Word works out: a page number, a date, a citation.
_TEXT_FIELDS = ("HYPERLINK", "TOC", "FORMTEXT")


@dataclass(frozen=True)
class _Format:
    """A run's properties. Two that differ only for the spelling checker are the same."""

    look: tuple[str, ...]
    run: Node = field(compare=False)

    @classmethod
    def of(cls, run: Node) -> "_Format":
        properties = run.find("rPr")
        nodes = properties.nodes if properties else []
        return cls(tuple(str(node) for node in nodes if node.name not in ("lang", "noProof")), run)

    def around(self, content: object) -> Node:
        run = self.run
        return Node(run.element, run.start, [run.find("rPr") or "", content], run.end)


class Paragraphs:
    """Each paragraph of a part of the document, with its passage."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._fields: list[str] = []  # the instructions of open fields, which may span paragraphs

    def __iter__(self) -> Iterator[tuple[Node, Passage]]:
        for node in self._root.walk("p"):
            if node.prefix == self._root.prefix:
                yield node, _with_spans(list(self._content(node)))

    def _content(self, parent: Node) -> Iterator[Piece]:
        """Text comes with its format as its key."""
        for node in parent.nodes:
            if node.name.endswith("Pr") or node.name in _STALE:
                continue
            if node.name == "r":
                yield from self._run(node)
            elif node.name in _CONTAINERS and (inner := node.find("sdtContent") or node).end:
                yield Piece(Kind.OPEN, _opening(node), key=node)
                yield from self._content(inner)
                yield Piece(Kind.CLOSE, inner.end + ("" if inner is node else node.end), key=node)
            elif node.name in _RANGE_STARTS + _RANGE_ENDS:
                kind = Kind.OPEN if node.name in _RANGE_STARTS else Kind.CLOSE
                yield Piece(kind, node, key=(node.name[:4], _attribute(node, "id")))
            else:
                yield Piece(Kind.WORD if node.name in _WORDS else Kind.MARK, node)

    def _run(self, run: Node) -> Iterator[Piece]:
        own = _Format.of(run)
        for node in run.nodes:
            if node.name == "t" and self._is_text():
                yield Piece(Kind.TEXT, text=str(node.element.xpath("string()")), key=own)
            elif node.name == "noBreakHyphen" and self._is_text():
                yield Piece(Kind.TEXT, text="-", key=own)
            elif node.name != "rPr" and node.name not in _STALE:
                yield Piece(self._kind(node), own.around(node), key="field")

    def _is_text(self) -> bool:
        return not self._fields or self._fields[-1].upper().startswith(_TEXT_FIELDS)

    def _kind(self, node: Node) -> Kind:
        step = _attribute(node, "fldCharType")
        if step == "begin":
            self._fields.append("")
            return Kind.OPEN
        if step == "end":
            del self._fields[-1:]
            return Kind.CLOSE
        if node.name == "instrText" and self._fields:
            self._fields[-1] = (self._fields[-1] + (node.element.text or "")).lstrip()[:20]
        if node.name == "t" or node.name in _WORDS:
            return Kind.WORD
        return _KINDS.get(node.name, Kind.MARK)


def _attribute(node: Node, name: str) -> str | None:
    return node.get(node.element.tag.removesuffix(node.name) + name)


def _opening(container: Node) -> str:
    properties = "".join(str(node) for node in container.nodes if node.name.endswith("Pr"))
    inner = container.find("sdtContent")
    return container.start + properties + (inner.start if inner else "")


def _with_spans(pieces: Passage) -> Passage:
    """The main format, and then the passage with a span for each stretch in another."""
    letters: Counter[_Format] = Counter()
    for piece in pieces:
        if isinstance(piece.key, _Format):
            letters[piece.key] += len(piece.text.strip())
    if not letters:
        return pieces
    # Words that come back outside every span take this format, so a long link must not win.
    main = min(letters, key=lambda each: (not letters[each], len(each.look), -letters[each]))
    passage = [Piece(Kind.WALL, main)]
    for key, stretch in groupby(_formatted(pieces, main), itemgetter(0)):
        inside = [piece for _, piece in stretch]
        if key != main:
            inside = [Piece(Kind.OPEN, key, key=key), *inside, Piece(Kind.CLOSE, key, key=key)]
        passage += inside
    return passage


def _formatted(pieces: Passage, main: Hashable) -> Iterator[tuple[Hashable, Piece]]:
    """Each piece with the format whose span it lies in. A bookmark does not end a span."""
    groups = [list(group) for _, group in groupby(pieces, lambda piece: piece.kind is Kind.TEXT)]
    for index, group in enumerate(groups):
        around = main
        if 0 < index < len(groups) - 1 and groups[index - 1][-1].key == groups[index + 1][0].key:
            is_point = all(
                piece.kind is Kind.MARK or isinstance(piece.key, tuple) for piece in group
            )
            around = groups[index + 1][0].key if is_point else main
        yield from ((piece.key if piece.kind is Kind.TEXT else around, piece) for piece in group)


def rewrite(paragraph: Node, passage: Passage) -> None:
    children: list[object] = [paragraph.find("pPr") or ""]
    formats: list[_Format] = []
    for is_text, group in groupby(passage, lambda piece: piece.markup is None):
        if is_text:
            if text := render(group, escape):
                prefix = paragraph.prefix
                spelt = f'<{prefix}t xml:space="preserve">{text}</{prefix}t>'
                children.append(formats[-1].around(spelt))
            continue
        for piece in group:
            if not isinstance(piece.markup, _Format):
                children.append(piece.markup)
            elif piece.kind is Kind.CLOSE:
                formats.pop()
            else:
                formats.append(piece.markup)
    paragraph.fill(children)
