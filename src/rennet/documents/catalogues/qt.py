"""Qt Linguist's .ts: empty translations are filled, and stay unfinished."""

from collections.abc import Iterator
from dataclasses import replace

from rennet.documents.job import DocumentJob
from rennet.documents.messages import Filling, Message, translate_entries
from rennet.documents.tally import NOTE, note_on
from rennet.errors import Error
from rennet.formats.inline_tags import Fragment, Kind, Passage, laid_out, render
from rennet.formats.placeholders import GRAMMARS
from rennet.formats.plurals import read_rule, rule_for
from rennet.formats.qt import context_of, is_obsolete
from rennet.formats.xml_tree import Document, Node, characters, escape

_GRAMMARS = [GRAMMARS["qt"], GRAMMARS["qt-plural"]]


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    document = _read(data, job.name, job)
    if job.earlier:
        name, data = job.earlier
        document = _read(_with_messages_of(document.root, _read(data, name, job)), name, job)
    root = document.root
    current = [each for each in root.walk("message") if not is_obsolete(each.element)]
    wanting = [each for each in current if _is_wanting(each)]
    job.tally.kept = len(current) - len(wanting)
    sources = [_source(each) for each in wanting]
    entries = [
        [Message(source, _GRAMMARS, context=_context(message))]
        for message, source in zip(wanting, sources, strict=True)
    ]
    plurals = read_rule(rule_for(root.get("language") or job.target_language or ""))
    assert plurals
    fillings = translate_entries(entries, job)
    for message, source, filling in zip(wanting, sources, fillings, strict=True):
        filling.count(job.tally, _context(message).rstrip("|") or "no context", source)
        if not filling.trouble:
            _fill(message, filling, plurals.count, keeps_forms=bool(root.get("language")))
    if wanting and job.target_language and not root.get("language"):
        root.set("language", job.target_language.replace("-", "_"))
    return bytes(document)


def _read(data: bytes, name: str, job: DocumentJob) -> Document:
    document = Document(data, name, job.encoding)
    if document.root.name != "TS":
        raise Error(
            f"{name} is not Qt Linguist's: it starts with <{document.root.name}>, not <TS>. "
            "Make it again with lupdate."
        )
    job.check_language(document.root.get("language"), name)
    return document


def _with_messages_of(source: Node, earlier: Document) -> bytes:
    """The earlier translation, with the source's messages that it lacks."""

    def identity(message: Node) -> tuple[str, str | None, str | None]:
        element = message.element
        return _context(message), element.findtext("source"), element.get("id")

    known = set(map(identity, earlier.root.walk("message")))
    contexts = {each.element.findtext("name"): each for each in earlier.root.walk("context")}
    new_contexts = []
    for context in source.walk("context"):
        if own := contexts.get(context.element.findtext("name")):
            own.extend([each for each in context.walk("message") if identity(each) not in known])
        else:
            new_contexts.append(context)
    earlier.root.extend(new_contexts)
    return bytes(earlier)


def _context(message: Node) -> str:
    parent = message.element.getparent()
    name = None if parent is None else next(parent.iterchildren("name"), None)
    return context_of("" if name is None else name.text or "", message.element)


def _is_wanting(message: Node) -> bool:
    translation = message.find("translation")
    has_gap = translation is None or any(map(_is_blank, _forms(translation)))
    return has_gap and bool((message.element.findtext("source") or "").strip())


def _forms(translation: Node) -> list[Node]:
    return list(translation.walk("numerusform")) or [translation]


def _is_blank(node: Node) -> bool:
    return not "".join(map(str, node.element.itertext())).strip()


def _source(message: Node) -> Passage:
    def fragments(child: object) -> Iterator[Fragment]:
        if isinstance(child, Node):  # <byte>, a character that XML cannot hold
            yield Fragment(Kind.WORD, child)
            return
        for each in characters(str(child)):
            text = each.text.replace("\r\n", "\n")
            yield from laid_out(text) if each.kind is Kind.TEXT else [replace(each, text=text)]

    source = message.find("source")
    return [each for child in (source.children if source else ()) for each in fragments(child)]


def _fill(message: Node, filling: Filling, forms: int, *, keeps_forms: bool) -> None:
    """One source serves all plural forms. lupdate has made as many as a named language needs."""
    if (translation := message.find("translation")) is None:
        translation = message.new("translation")
        message.extend([translation])
    translation.set("type", "unfinished")
    text = render(filling.translations[0], escape)
    places = _forms(translation)
    is_template = not keeps_forms and _is_blank(translation) and len(places) != forms
    if message.get("numerus") == "yes" and (places == [translation] or is_template):
        places = [message.new("numerusform") for _ in range(forms)]
        translation.fill([*places])
    for place in filter(_is_blank, places):
        place.fill([text])
    if (comment := message.find("translatorcomment")) is None:
        comment = message.new("translatorcomment")
        message.insert(comment, translation, before=True)
    lines = (comment.element.text or "").splitlines()
    own = [line for line in lines if not line.startswith(NOTE)]
    comment.fill([escape("\n".join([*own, note_on(filling.draft)]))])
