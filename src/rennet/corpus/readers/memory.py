"""What TMX and XLIFF share: units in any number of languages, whose text has inline codes."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rennet.corpus.direction import listed, wanted
from rennet.corpus.pairs import Fate, Part, Reading, Row
from rennet.corpus.readers.sides import Sides, offered_languages
from rennet.errors import Error
from rennet.formats.languages import matches
from rennet.formats.xml import Element, local_name
from rennet.tokens.reserved import FORMATTING_CODE, STANDALONE_CODE

Unit = tuple[int, list[tuple[str | None, str]], Fate]  # line, (language, text)s, KEEP or a reason
SAMPLE = 1000  # units that show the languages, unless one that is needed is not among them


_FORMATTING = {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec", "sm", "em"}  # may be within a word
_STANDALONE = {"ph", "x", "cp"}  # a line break, a picture, a variable, a control character
_CODES = re.compile(r"[\x01\x02][ \x01\x02]*")
_FIRST_UNSPACED = "\u2e80"  # Chinese and Japanese start here, and Korean follows them


def read_memory(
    name: str,
    about: str,
    units: Callable[[], Iterator[Unit]],
    reading: Reading,
    original: str | None,
) -> Part:
    """`original` is the language that the memory says it was translated from."""
    asked = [language for language in wanted(reading) if language]
    offered = offered_languages(_tags(islice(units(), SAMPLE)), asked, original)
    if len(offered) < 2 or not all(matches(language, offered) for language in asked):
        offered = offered_languages(_tags(units()), asked, original)
    if len(offered) < 2:
        held = f"only one language, {listed(offered)}" if offered else "no segments"
        raise Error(f"{name} holds {held}. Export the memory with its translations.")
    sides = Sides(name, offered, reading, original)
    return Part(name, about, sides.languages, _rows(units(), sides))


def _tags(units: Iterable[Unit]) -> Iterator[tuple[str | None, ...]]:
    return (tuple(tag for tag, _ in sides) for _, sides, _ in units)


def _rows(units: Iterator[Unit], sides: Sides) -> Iterator[Row]:
    for line, segments, fate in units:
        texts: tuple[list[str], list[str]] = [], []
        for tag, text in segments:
            if (side := sides[tag]) is not None and text.strip():
                texts[side].append(text)
        sources, targets = texts
        if not (sources and targets):
            yield line, " ".join(sources), " ".join(targets), Fate.UNTRANSLATED
            continue
        for target in targets:  # a unit may hold alternatives
            yield line, sources[0], target, fate
        for source in sources[1:]:
            yield line, source, targets[0], fate


def words_of(segment: Element | None) -> str:
    if segment is None:
        return ""
    return without_codes(_coded(segment)) if len(segment) else segment.text or ""


def without_codes(coded: str) -> str:
    """Take out what stands for the codes, and neither join two words nor leave two spaces."""

    def gap(codes: re.Match[str]) -> str:
        before, after = (
            coded[codes.start() - 1 : codes.start()],
            coded[codes.end() : codes.end() + 1],
        )
        if not before.strip() or not after:
            return ""
        apart = " " in codes[0] or (STANDALONE_CODE in codes[0] and _are_two_words(before, after))
        return " " if apart else ""

    return _CODES.sub(gap, coded)


def _are_two_words(before: str, after: str) -> bool:
    """Whether a space belongs between these characters, where a code stood alone between them."""
    if after >= _FIRST_UNSPACED and not "가" <= after <= "힣":
        return False
    if after.isalnum():
        return before not in "([{'’\"“-/"
    return before in ".:;!?" and after not in ".,:;!?)]}”»"


def _coded(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        name = local_name(child) if isinstance(child.tag, str) else "x"  # an undefined entity
        if name in _STANDALONE:
            pieces.append(STANDALONE_CODE)
        elif name in _FORMATTING or child.get("mtype") == "x-sdl-deleted":
            pieces.append(FORMATTING_CODE)
        else:  # hi, g, pc and mrk hold words of the segment
            pieces.append(_coded(child))
        pieces.append(child.tail or "")
    return "".join(pieces)
