"""TMX, versions 1.1 to 1.4."""

import re
from collections.abc import Iterator
from functools import partial

from rennet.corpus.pairs import KEEP, Part, Reading
from rennet.corpus.readers.memory import Unit, read_memory, without_codes, words_of
from rennet.errors import Error
from rennet.formats import xml
from rennet.formats.file import File
from rennet.formats.languages import standard
from rennet.tokens.reserved import FORMATTING_CODE, STANDALONE_CODE

# OmegaT's own memories write codes as text: <b0>bold</b0>, <x1/>.
_OMEGAT_CODE = re.compile(r"</?[a-zA-Z]+\d+(/?)>")


def read_tmx(file: File, reading: Reading) -> Part:
    first = next(_elements(file, "header", "tu"), None)
    original, tool = "*all*", ""
    if first is not None:
        original, tool = first.get("srclang") or original, first.get("creationtool", "")
    return read_memory(
        file.name,
        "TMX",
        partial(_units, file, tool.startswith("OmegaT")),
        reading,
        None if original.lower() == "*all*" else standard(original),
    )


def _elements(file: File, *tags: str) -> Iterator[xml.Element]:
    return xml.stream(file.chunks(xml.declared_encoding(file.head)), file.name, tags)


def _units(file: File, omegat: bool) -> Iterator[Unit]:
    for unit in _elements(file, "tu"):
        sides: list[tuple[str | None, str]] = []
        for variant in unit.iterchildren("{*}tuv"):
            language = variant.get(xml.LANG) or variant.get("lang")
            if not language:
                raise Error(f"{file.name}, line {variant.sourceline}: a <tuv> needs an xml:lang.")
            text = words_of(next(variant.iterchildren("{*}seg"), None))
            sides.append((standard(language), _without_omegat_codes(text) if omegat else text))
        yield xml.line_of(unit), sides, KEEP


def _without_omegat_codes(text: str) -> str:
    return without_codes(
        _OMEGAT_CODE.sub(lambda code: STANDALONE_CODE if code[1] else FORMATTING_CODE, text)
    )
