"""XLIFF 1.2, SDLXLIFF and XLIFF 2: empty targets are filled, and marked for review."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rennet.documents.catalogues.xliff_merging import with_units_of
from rennet.documents.job import DocumentJob
from rennet.documents.messages import Message, translate_entries
from rennet.documents.tally import NOTE, note_on, weakest
from rennet.errors import Error
from rennet.formats.inline_tags import Fragment, Kind, Passage, laid_out, plain, render
from rennet.formats.xliff import SegmentState, Standing, state_of, trados_records
from rennet.formats.xml_tree import Document, Node, characters, escape
from rennet.text.annotation import Draft

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_SPANS = ("g", "mrk", "pc")
_STARTS = ("bx", "bpt", "sc", "sm")
_ENDS = ("ex", "ept", "ec", "em")
_ANGULAR = re.compile(r"(START|CLOSE)_(\w+?)(?:_\d+)?")  # the id of an <x/> that is half a pair


@dataclass(frozen=True)
class _Segment:
    unit: Node  # <trans-unit> in version 1, <segment> in version 2
    source: Node
    target: Node | None  # none yet
    record: Node | None = None  # <sdl:seg>, where Trados keeps a segment's state


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    document = _read(data, job.name, job)
    if job.earlier:
        name, data = job.earlier
        document = _read(with_units_of(document.root, _read(data, name, job), job.tally), name, job)
    root = document.root
    language = next(_target_languages(root), job.target_language)
    units = list(root.walk("segment" if _is_version_2(root) else "trans-unit"))
    wanting = [segments for unit in units if (segments := list(_segments(unit)))]
    job.tally.kept = len(units) - len(wanting) - len(job.tally.skipped)
    entries = [[_message(each, root, language) for each in segments] for segments in wanting]
    notes: dict[Node, list[Draft]] = {}
    holders = {each: unit for unit in root.walk("unit") for each in unit.nodes}
    fillings = translate_entries(entries, job)
    for segments, messages, filling in zip(wanting, entries, fillings, strict=True):
        holder = holders.get(segments[0].unit, segments[0].unit)
        filling.count(job.tally, f"unit {holder.get('id')}", messages[0].source)
        if not filling.trouble:
            _fill(segments, filling.translations)
            notes.setdefault(holder, []).append(filling.draft)
    for holder, drafts in notes.items():
        _set_note(holder, note_on(weakest(drafts)))
    if wanting:
        _name_language(root, job.target_language)
    return bytes(document)


def _read(data: bytes, name: str, job: DocumentJob) -> Document:
    document = Document(data, name, job.encoding)
    root = document.root
    if root.name != "xliff":
        raise Error(
            f"{name}, line {root.element.sourceline}: this is not XLIFF: it starts with "
            f"<{root.name}>, not <xliff>. Export it as XLIFF."
        )
    for language in _target_languages(root):
        job.check_language(language, name)
    return document


def _target_languages(root: Node) -> Iterator[str]:
    """A template may repeat its source language as the target, which says nothing."""
    for node in (root, *root.nodes):
        target = node.get("trgLang") or node.get("target-language")
        if target and target != (node.get("srcLang") or node.get("source-language")):
            yield target


def _message(segment: _Segment, root: Node, language: str | None) -> Message:
    """In version 2 no two codes share an id, so a branch with codes cannot be copied."""
    is_fixed = _is_version_2(root) and segment.source.nodes
    return Message(passage_of(segment.source), language=None if is_fixed else language)


def _fill(segments: list[_Segment], translations: list[Passage]) -> None:
    for segment, passage in zip(segments, translations, strict=True):
        target = segment.target or _add_target(segment.unit, segment.source)
        target.fill([render(passage, escape)])
        _mark_for_review(segment)


def _set_note(unit: Node, text: str) -> None:
    """Version 1 has its notes after the target, and version 2 in <notes> before the segments."""
    old = (note for note in unit.walk("note") if (note.element.text or "").startswith(NOTE))
    if note := next(old, None):
        note.fill([text])
        return
    note = unit.new("note", ' category="rennet"' if unit.name == "unit" else ' from="rennet"')
    note.fill([text])
    if unit.name != "unit":
        unit.insert(note, unit.find("target") or unit.nodes[-1])
        return
    if (notes := unit.find("notes")) is None:
        notes = unit.new("notes")
        core = (
            each for each in unit.nodes if each.name in ("originalData", "segment", "ignorable")
        )
        unit.insert(notes, next(core), before=True)
    notes.extend([note])


def _is_version_2(root: Node) -> bool:
    return (root.get("version") or "").startswith("2")


def _segments(unit: Node) -> Iterator[_Segment]:
    """The segments of a unit that still lack a translation."""
    source, target, segmented = unit.find("source"), unit.find("target"), unit.find("seg-source")
    state = state_of(unit.element)
    if source is None or state.is_closed:
        return
    sources = _marked_segments(segmented)
    if segmented and sources and (target is None or _is_blank(target)):
        target = _copy_segments(unit, segmented)
    targets = _marked_segments(target)
    if not sources or not targets:
        if _is_wanting(source, target, state):
            yield _Segment(unit, source, target)
        return
    records, nodes = trados_records(unit.element), {seg.element: seg for seg in unit.walk("seg")}
    for mid, node in sources.items():
        record = records.get(mid)
        if mid in targets and _is_wanting(node, targets[mid], state_of(unit.element, record)):
            yield _Segment(unit, node, targets[mid], None if record is None else nodes[record])


def _is_wanting(source: Node, target: Node | None, state: SegmentState) -> bool:
    if state.is_closed or _is_blank(source):
        return False
    if target is None or _is_blank(target):
        return True
    # Some exporters copy the source into the target, and say so in the state.
    is_copy = _words(source) == _words(target) and bool(_words(source))
    return is_copy and state.standing is Standing.UNTRANSLATED


def _is_blank(node: Node) -> bool:
    return not node.nodes and not _words(node)


def _words(node: Node) -> list[str]:
    return "".join(map(str, node.element.itertext())).split()


def _marked_segments(node: Node | None) -> dict[str | None, Node]:
    marks = node.walk("mrk") if node else ()
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}


def _add_target(unit: Node, after: Node) -> Node:
    """An empty target after the source, indented as that is."""
    after = unit.find("seg-source") or after
    target = after.new("target", _declarations(after))
    unit.insert(target, after)
    return target


def _declarations(node: Node) -> str:
    return "".join(re.findall(r"""\s(?:xml:space|xmlns[\w:.-]*)=(?:"[^"]*"|'[^']*')""", node.start))


def _copy_segments(unit: Node, segmented: Node) -> Node:
    """Give the target the source's division into segments."""

    def copy(child: object) -> object:
        if not isinstance(child, Node):
            return child
        if child.get("mtype") == "seg":
            empty = child.element.makeelement("mrk", mtype="seg", mid=child.get("mid") or "")
            return Node(empty, child.start, [], child.end)
        return Node(child.element, child.start, list(map(copy, child.children)), child.end)

    target = unit.find("target") or _add_target(unit, segmented)
    target.fill(list(map(copy, segmented.children)))
    return target


def _mark_for_review(segment: _Segment) -> None:
    unit = segment.unit
    if unit.name == "segment":
        unit.set("state", "initial")  # what version 2 has for "fuzzy"
        unit.set("subState", "rennet:machine-translated")
    elif target := unit.find("target"):
        target.set("state", "needs-review-translation")
        target.set("state-qualifier", "mt-suggestion")
    if segment.record:
        segment.record.set("conf", "Draft")
        segment.record.set("origin", "mt")
        segment.record.set("origin-system", "rennet")


def _name_language(root: Node, language: str | None) -> None:
    if _is_version_2(root):
        if not root.get("trgLang"):  # required once there are targets; "und" is "undetermined"
            root.set("trgLang", (language or "und").replace("_", "-"))
    elif language:
        for file in root.nodes:
            if file.name == "file" and not file.get("target-language"):
                file.set("target-language", language.replace("_", "-"))


def passage_of(source: Node) -> Passage:
    """A line break is meant, unless it is followed by the indent of a file that was tidied."""
    preserved = source.inherited(_SPACE) == "preserve"
    passage: Passage = []
    protected = set()  # the ids of <sm translate="no"/> whose <em/> is still to come
    for fragment in _fragments(source):
        if fragment.kind is not Kind.TEXT:
            passage.append(fragment)
            if isinstance(fragment.markup, Node) and fragment.markup.get("translate") == "no":
                protected |= {fragment.key} - {None}
            elif fragment.kind is Kind.CLOSE:
                protected.discard(fragment.key)
        elif protected:
            passage.append(replace(fragment, kind=Kind.WORD))
        elif not preserved and re.search(r"\n[ \t]", fragment.text):
            passage.append(plain(fragment.text))
        else:
            passage += laid_out(fragment.text)
    return passage


def _fragments(parent: Node) -> Iterator[Fragment]:
    for node in parent.children:
        if not isinstance(node, Node):
            yield from characters(str(node))
        elif node.name in _SPANS and node.end and not _is_protected(node):
            key = node if _may_move(node) else None
            yield Fragment(Kind.OPEN, node.start, key=key)
            yield from _fragments(node)
            yield Fragment(Kind.CLOSE, node.end, key=key)
        else:
            yield _code(node)


def _code(node: Node) -> Fragment:
    if node.get("ctype") == "lb" or node.get("subType") == "xlf:lb":
        return Fragment(Kind.BREAK, node)
    if node.name == "it" or not _may_move(node):
        return Fragment(Kind.OPEN, node)  # with no partner, it holds the order
    if node.name in _STARTS + _ENDS:
        key = node.get("startRef") or node.get("rid") or node.get("id")
        return Fragment(Kind.OPEN if node.name in _STARTS else Kind.CLOSE, node, key=key)
    if node.name == "x" and (half := _ANGULAR.fullmatch(node.get("id") or "")):
        return Fragment(Kind.OPEN if half[1] == "START" else Kind.CLOSE, node, key=half[2])
    return Fragment(Kind.WORD, node)


def _is_protected(node: Node) -> bool:
    return node.get("translate") == "no" or node.get("mtype") == "protected"


def _may_move(node: Node) -> bool:
    return node.get("canReorder") in (None, "yes")
