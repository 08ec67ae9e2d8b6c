"""Word documents: the body, headers, footers and notes. Other members of the zip are copied.

A paragraph becomes a passage, in which its plainest formatting needs no tag. Each stretch in
another is a span, however many runs Word cut it into.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Hashable, Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from rennet.documents.job import DocumentJob, check_size
from rennet.documents.passages import translate_passages
from rennet.errors import Error
from rennet.formats.inline_tags import Fragment, Kind, Passage, render
from rennet.formats.xml import check_tags
from rennet.formats.xml_tree import Document, Node, escape

MAX_MEMBERS = 10_000

_BODY = re.compile(r"word/document[0-9]*\.xml")
_STORY = re.compile(r"word/(document|header|footer|footnotes|endnotes)[0-9]*\.xml")


_CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo", "sdt")
_RANGE_STARTS = ("bookmarkStart", "commentRangeStart", "permStart")
_RANGE_ENDS = ("bookmarkEnd", "commentRangeEnd", "permEnd")
# Word's notes on the old words, which it makes anew.
_STALE = ("proofErr", "lastRenderedPageBreak", "softHyphen")
_RUN_KINDS = {"tab": Kind.WALL, "ptab": Kind.WALL, "br": Kind.BREAK, "cr": Kind.BREAK}
_WORDS = ("sym", "ruby", "object", "pgNum", "fldSimple", "oMath", "oMathPara")
# Other fields show what Word works out: a page number, a date, a citation.
_TEXT_FIELDS = ("HYPERLINK", "TOC", "FORMTEXT")


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    members = _unpack(data, job.name)
    stories = {member: content for member, content in members if _STORY.fullmatch(member.filename)}
    if not any(_BODY.fullmatch(member.filename) for member in stories):
        raise Error(f"{job.name} has no word/document.xml in it. Save it from Word as .docx.")
    check_tags(sum(content.count(b"<") for content in stories.values()), job.name)
    documents = {
        member: Document(content, f"{job.name}, {member.filename}")
        for member, content in stories.items()
    }
    paragraphs = {
        node: passage
        for document in documents.values()
        for node, passage in Paragraphs(document.root)
    }
    translations = translate_passages(list(paragraphs.values()), job)
    for number, (node, drafted) in enumerate(zip(paragraphs, translations, strict=True), 1):
        drafted.count(job.tally, f"paragraph {number}")
        if drafted.is_changed:
            rewrite(node, drafted.passage)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for member, content in members:
            archive.writestr(copy(member), bytes(documents.get(member, content)))
    return packed.getvalue()


def _unpack(data: bytes, name: str) -> list[tuple[zipfile.ZipInfo, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS:
                raise Error(f"{name} has more than {MAX_MEMBERS:,} parts, which is the limit.")
            check_size(sum(member.file_size for member in members), f"{name}, unpacked,")
            return [(member, _read(archive, member)) for member in members]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise Error(
            f"{name} cannot be opened as a Word document: it is damaged, has a password, or is an "
            "old .doc. Save it from Word as .docx, with no password."
        ) from error


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Unpacks no more than the member declares. Word uses only these two methods."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(member.filename)
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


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

    def _content(self, parent: Node) -> Iterator[Fragment]:
        """Text comes with its format as its key."""
        for node in parent.nodes:
            if _is_properties(node) or node.name in _STALE:
                continue
            if node.name == "r":
                yield from self._run(node)
            elif _is_container(node) and (inner := node.find("sdtContent") or node).end:
                yield Fragment(Kind.OPEN, _opening(node), key=node)
                yield from self._content(inner)
                yield Fragment(
                    Kind.CLOSE, inner.end + ("" if inner is node else node.end), key=node
                )
            elif node.name in _RANGE_STARTS + _RANGE_ENDS:
                kind = Kind.OPEN if node.name in _RANGE_STARTS else Kind.CLOSE
                yield Fragment(kind, node, key=(node.name[:4], _attribute(node, "id")))
            else:
                yield Fragment(Kind.WORD if node.name in _WORDS else Kind.ASIDE, node)

    def _run(self, run: Node) -> Iterator[Fragment]:
        own = _Format.of(run)
        for node in run.nodes:
            if node.name == "t" and self._is_text():
                yield Fragment(Kind.TEXT, text=str(node.element.xpath("string()")), key=own)
            elif node.name == "noBreakHyphen" and self._is_text():
                yield Fragment(Kind.TEXT, text="-", key=own)
            elif node.name == "ruby" and (base := node.find("rubyBase")) and base.end:
                # The reading comes first, and stays as it is. The base holds runs of its own.
                reading = "".join(str(child) for child in node.nodes if child is not base)
                yield Fragment(
                    Kind.OPEN, _opening(run) + node.start + reading + base.start, key=node
                )
                yield from self._content(base)
                yield Fragment(Kind.CLOSE, base.end + node.end + run.end, key=node)
            elif node.name != "rPr" and node.name not in _STALE:
                yield Fragment(self._kind(node), own.around(node), key="field")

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
        return _RUN_KINDS.get(node.name, Kind.ASIDE)


def _attribute(node: Node, name: str) -> str | None:
    return node.get(node.element.tag.removesuffix(node.name) + name)


def _is_container(node: Node) -> bool:
    if node.name == "fldSimple":
        return (_attribute(node, "instr") or "").lstrip().upper().startswith(_TEXT_FIELDS)
    return node.name in _CONTAINERS


def _is_properties(node: Node) -> bool:
    return node.name.endswith("Pr") or node.name == "fldData"


def _opening(container: Node) -> str:
    properties = "".join(str(node) for node in container.nodes if _is_properties(node))
    inner = container.find("sdtContent")
    return container.start + properties + (inner.start if inner else "")


def _with_spans(fragments: Passage) -> Passage:
    """The main format, and then the passage with a span for each stretch in another."""
    letters: Counter[_Format] = Counter()
    for fragment in fragments:
        if isinstance(fragment.key, _Format):
            letters[fragment.key] += len(fragment.text.strip())
    if not letters:
        return fragments
    # Words that come back outside every span take this format, so a long link must not win.
    main = min(letters, key=lambda each: (not letters[each], len(each.look), -letters[each]))
    passage = [Fragment(Kind.WALL, main)]
    for key, stretch in groupby(_formatted(fragments, main), itemgetter(0)):
        inside = [fragment for _, fragment in stretch]
        if key != main:
            inside = [
                Fragment(Kind.OPEN, key, key=key),
                *inside,
                Fragment(Kind.CLOSE, key, key=key),
            ]
        passage += inside
    return passage


def _formatted(fragments: Passage, main: Hashable) -> Iterator[tuple[Hashable, Fragment]]:
    """Each fragment with the format whose span it lies in. A bookmark does not end a span."""
    groups = [
        list(group) for _, group in groupby(fragments, lambda fragment: fragment.kind is Kind.TEXT)
    ]
    for index, group in enumerate(groups):
        around = main
        if 0 < index < len(groups) - 1 and groups[index - 1][-1].key == groups[index + 1][0].key:
            is_point = all(
                fragment.kind is Kind.ASIDE or isinstance(fragment.key, tuple) for fragment in group
            )
            around = groups[index + 1][0].key if is_point else main
        yield from (
            (fragment.key if fragment.kind is Kind.TEXT else around, fragment) for fragment in group
        )


def rewrite(paragraph: Node, passage: Passage) -> None:
    children: list[object] = [paragraph.find("pPr") or ""]
    formats: list[_Format] = []
    for is_text, group in groupby(passage, lambda fragment: fragment.markup is None):
        if is_text:
            if text := render(group, escape):
                prefix = paragraph.prefix
                spelt = f'<{prefix}t xml:space="preserve">{text}</{prefix}t>'
                children.append(formats[-1].around(spelt))
            continue
        for fragment in group:
            if not isinstance(fragment.markup, _Format):
                children.append(fragment.markup)
            elif fragment.kind is Kind.CLOSE:
                formats.pop()
            else:
                formats.append(fragment.markup)
    paragraph.fill(children)
