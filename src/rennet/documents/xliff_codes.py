"""The content of an XLIFF source, in either version, as a passage."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rennet.documents.pieces import Kind, Passage, Piece, laid_out, plain
from rennet.documents.tree import Node, characters

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_SPANS = ("g", "mrk", "pc")
_STARTS = ("bx", "bpt", "sc", "sm")
_ENDS = ("ex", "ept", "ec", "em")
_ANGULAR = re.compile(r"(START|CLOSE)_(\w+?)(?:_\d+)?")  # the id of an <x/> that is half a pair


def passage_of(source: Node) -> Passage:
    """A line break is meant, unless it is followed by the indent of a file that was tidied."""
    preserved = source.inherited(_SPACE) == "preserve"
    passage: Passage = []
    protected = set()  # the ids of <sm translate="no"/> whose <em/> is still to come
    for piece in _pieces(source):
        if piece.kind is not Kind.TEXT:
            passage.append(piece)
            if isinstance(piece.markup, Node) and piece.markup.get("translate") == "no":
                protected |= {piece.key} - {None}
            elif piece.kind is Kind.CLOSE:
                protected.discard(piece.key)
        elif protected:
            passage.append(replace(piece, kind=Kind.WORD))
        elif not preserved and re.search(r"\n[ \t]", piece.text):
            passage.append(plain(piece.text))
        else:
            passage += laid_out(piece.text)
    return passage


def _pieces(parent: Node) -> Iterator[Piece]:
    for node in parent.children:
        if not isinstance(node, Node):
            yield from characters(str(node))
        elif node.name in _SPANS and node.end and not _is_protected(node):
            key = node if _may_move(node) else None
            yield Piece(Kind.OPEN, node.start, key=key)
            yield from _pieces(node)
            yield Piece(Kind.CLOSE, node.end, key=key)
        else:
            yield _code(node)


def _code(node: Node) -> Piece:
    if node.get("ctype") == "lb" or node.get("subType") == "xlf:lb":
        return Piece(Kind.BREAK, node)
    if node.name == "it" or not _may_move(node):
        return Piece(Kind.OPEN, node)  # with no partner, it holds the order
    if node.name in _STARTS + _ENDS:
        key = node.get("startRef") or node.get("rid") or node.get("id")
        return Piece(Kind.OPEN if node.name in _STARTS else Kind.CLOSE, node, key=key)
    if node.name == "x" and (half := _ANGULAR.fullmatch(node.get("id") or "")):
        return Piece(Kind.OPEN if half[1] == "START" else Kind.CLOSE, node, key=half[2])
    return Piece(Kind.WORD, node)


def _is_protected(node: Node) -> bool:
    return node.get("translate") == "no" or node.get("mtype") == "protected"


def _may_move(node: Node) -> bool:
    return node.get("canReorder") in (None, "yes")
