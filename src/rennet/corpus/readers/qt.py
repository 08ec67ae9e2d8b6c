"""Qt Linguist's .ts files."""

from collections.abc import Iterator

from rennet.corpus.direction import two_sides
from rennet.corpus.pairs import KEEP, Fate, Languages, Part, Reading, Row, catalogue_part
from rennet.formats import xml
from rennet.formats.file import File
from rennet.formats.languages import of_locale
from rennet.formats.qt import context_of, is_obsolete


def read_qt(file: File, reading: Reading) -> Part:
    languages, swap = two_sides(file.name, _languages(file), reading)
    return catalogue_part(file.name, "Qt Linguist", languages, _rows(file), swap=swap)


def _elements(file: File, *tags: str) -> Iterator[xml.Element]:
    return xml.stream(file.chunks(xml.declared_encoding(file.head)), file.name, tags)


def _languages(file: File) -> Languages:
    first = next(_elements(file, "name", "message", "TS"))
    source, target = (xml.inherited(first, name) for name in ("sourcelanguage", "language"))
    return source and of_locale(source), target and of_locale(target)


def _rows(file: File) -> Iterator[tuple[Row, str]]:
    name = ""
    for element in _elements(file, "name", "message"):
        if element.tag == "name":
            name = element.text or ""
            continue
        translation = element.find("translation")
        forms = [_text(form) for form in element.findall("translation/numerusform")]
        for target in dict.fromkeys(forms or [_text(translation)]):
            if is_obsolete(element):
                fate = Fate.OBSOLETE
            elif translation is None or not target.strip():
                fate = Fate.UNTRANSLATED
            else:
                fate = Fate.FUZZY if translation.get("type") == "unfinished" else KEEP
            row = xml.line_of(element), _text(element.find("source")), target, fate
            yield row, context_of(name, element)


def _text(element: xml.Element | None) -> str:
    """Of a translation in several lengths, the first, which is the longest."""
    if element is None:
        return ""
    return element.findtext("lengthvariant") or "".join(map(str, element.itertext()))
