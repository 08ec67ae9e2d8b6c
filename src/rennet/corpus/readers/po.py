"""Gettext catalogues, as text and compiled."""

import struct
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePath

from rennet.corpus.direction import two_sides
from rennet.corpus.pairs import KEEP, Fate, Part, Reading, Row, catalogue_part
from rennet.errors import Error
from rennet.formats.encoding import codec_of
from rennet.formats.file import File
from rennet.formats.languages import base, from_name, from_tag, is_common, of_locale
from rennet.formats.plurals import read_rule
from rennet.formats.po import Entry, charset_in, declared_charset, entries, entry_of, header_field


def read_po(file: File, reading: Reading) -> Part:
    declared = declared_charset(file.head)
    lines = (line + "\n" for line in file.lines(declared))
    catalogue = entries(lines, file.name, file.encoding_for(declared))
    return _read(file, "gettext PO", catalogue, reading)


def read_mo(file: File, reading: Reading) -> Part:
    return _read(file, "gettext MO", _compiled_entries(file), reading)


def _read(file: File, about: str, catalogue: Iterator[Entry], reading: Reading) -> Part:
    first = next(catalogue, Entry(1))
    header = first if first.is_header else Entry(1)
    source = header_field(header, "X-Source-Language")
    offered = of_locale(source) if source else None, _language(file, header)
    languages, swap = two_sides(file.name, offered, reading)
    rows = _rows(chain([first], catalogue), header)
    part = catalogue_part(file.name, about, languages, rows, swap=swap)
    of_msgstr = languages[not swap]
    if offered[0] == offered[1] and of_msgstr and base(of_msgstr) == "en":
        part.warnings.append(
            f"{file.name} does not name its language, and its msgstr side is taken as English. "
            "If the msgid side is the English one, add or remove --reverse."
        )
    return part


def _compiled_entries(file: File) -> Iterator[Entry]:
    """An entry's number stands for its line. Python's own reader forgets each msgid_plural."""
    codec = codec_of(file.encoding)
    try:
        for number, (original, translation) in enumerate(_strings(b"".join(file.blocks())), 1):
            if not original:
                codec = codec_of(file.encoding_for(charset_in(translation)))
            context, _, sources = codec.decode(original)[0].rpartition("\x04")
            strings = {"msgctxt": context} if context else {}
            strings |= zip(("msgid", "msgid_plural"), sources.split("\0"), strict=False)
            for index, form in enumerate(codec.decode(translation)[0].split("\0")):
                strings[f"msgstr[{index}]" if "msgid_plural" in strings else "msgstr"] = form
            yield entry_of(number, strings)
    except (struct.error, UnicodeDecodeError):
        raise Error(
            f"{file.name} is damaged, or is not in the charset that it names. Give its .po file."
        ) from None


def _strings(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Two tables give the length and the place of each original, and of its translation."""
    order = "<" if data.startswith(b"\xde") else ">"
    count, *tables = struct.unpack_from(f"{order}3I", data, 8)
    left = len(data)  # in a sound file no two strings overlap
    for index in range(count):
        spans = [struct.unpack_from(f"{order}2I", data, table + 8 * index) for table in tables]
        left -= sum(length for length, _ in spans)
        if left < 0 or max(map(sum, spans)) > len(data):
            raise struct.error
        original, translation = (data[start : start + length] for length, start in spans)
        yield original, translation


def _language(file: File, header: Entry) -> str | None:
    """Older catalogues show it only in their team's name, their own or their folder's."""
    if named := header_field(header, "Language"):
        return of_locale(named)
    team = from_name(header_field(header, "Language-Team").partition("<")[0])
    own = from_tag(file.plain_name.rpartition(".")[0].rpartition(".")[2])
    above = PurePath(file.name).parent
    folder = from_tag(of_locale(above.parent.name)) if above.name == "LC_MESSAGES" else None
    return folder or next(filter(is_common, (team, own)), None)


def _rows(catalogue: Iterator[Entry], header: Entry) -> Iterator[tuple[Row, str]]:
    plurals = read_rule(header_field(header, "Plural-Forms"))
    singular = ("msgstr", f"msgstr[{plurals.singular or 0 if plurals else 0}]")
    for current in catalogue:
        for entry in (*current.obsolete_above(), current):
            for form in entry.forms:
                source, target = entry["msgid" if form in singular else "msgid_plural"], entry[form]
                if entry is not current:
                    fate = Fate.OBSOLETE
                elif not target.strip():
                    fate = Fate.UNTRANSLATED
                else:
                    fate = Fate.FUZZY if "fuzzy" in entry.flags else KEEP
                if source:  # else it is a header, perhaps of a catalogue that was joined on
                    yield (entry.line, source, target, fate), entry["msgctxt"]
