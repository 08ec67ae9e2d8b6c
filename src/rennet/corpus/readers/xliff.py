"""XLIFF 1.2 and 2, and Trados's SDLXLIFF."""

from collections.abc import Iterator
from functools import partial

from rennet.corpus.pairs import KEEP, Fate, Part, Reading
from rennet.corpus.readers.memory import Unit, read_memory, words_of
from rennet.formats import xml
from rennet.formats.file import File
from rennet.formats.languages import standard
from rennet.formats.xliff import SegmentState, Standing, state_of, trados_records
from rennet.formats.xml import Element

Segment = tuple[Element | None, Element | None, SegmentState]  # source, target, state

_FATES = {
    Standing.UNTRANSLATED: Fate.UNTRANSLATED,
    Standing.UNCONFIRMED: Fate.FUZZY,
    Standing.FINISHED: KEEP,
}


def read_xliff(file: File, reading: Reading) -> Part:
    return read_memory(file.name, "XLIFF", partial(_units, file), reading, None)


def _units(file: File) -> Iterator[Unit]:
    chunks = file.chunks(xml.declared_encoding(file.head))
    for unit in xml.stream(chunks, file.name, ("trans-unit", "unit")):
        settings = {  # as the unit inherits them
            str(name): str(value)
            for element in reversed([unit, *unit.iterancestors()])
            for name, value in element.items()
        }
        segments = _segments_2(unit) if xml.local_name(unit) == "unit" else _segments_1(unit)
        languages = _languages(unit, settings)
        for source, target, state in segments:
            texts = words_of(source), words_of(target)
            if texts[0].strip() or texts[1].strip():  # else it holds only the document's structure
                line = xml.line_of(unit if source is None else source)
                yield line, list(zip(languages, texts, strict=True)), _FATES[state.standing]


def _languages(unit: Element, settings: dict[str, str]) -> tuple[str, str | None]:
    source = settings.get("source-language") or settings.get("srcLang") or _own(unit, "source")
    target = settings.get("target-language") or settings.get("trgLang") or _own(unit, "target")
    source, target = standard(source or "und"), target and standard(target)
    return source, None if not target or target == source else target


def _own(unit: Element, side: str) -> str | None:
    element = unit.find(f"{{*}}{side}")
    return None if element is None else element.get(xml.LANG)


def _segments_1(unit: Element) -> Iterator[Segment]:
    """The unit whole, or sentence by sentence where both sides mark their sentences."""
    target = unit.find("{*}target")
    sources, targets = _sentences(unit.find("{*}seg-source")), _sentences(target)
    if not (sources and targets):
        yield unit.find("{*}source"), target, state_of(unit)
        return
    records = trados_records(unit)
    for key, source in sources.items():
        yield source, targets.get(key), state_of(unit, records.get(key))


def _sentences(side: Element | None) -> dict[str, Element]:
    marks = [] if side is None else side.iterfind(".//{*}mrk[@mtype='seg']")
    return {mark.get("mid", str(place)): mark for place, mark in enumerate(marks)}


def _segments_2(unit: Element) -> Iterator[Segment]:
    for segment in unit.iterchildren("{*}segment"):
        yield segment.find("{*}source"), segment.find("{*}target"), state_of(segment)
