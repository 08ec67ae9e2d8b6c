"""Gettext catalogues."""

from collections.abc import Iterator
from itertools import chain

from rennet.corpus.direction import labels, pick
from rennet.corpus.pairs import KEEP, Fate, Part, Reading, Row, swapped
from rennet.formats.file import File
from rennet.formats.languages import base, from_name, from_tag, is_common, standard
from rennet.formats.plurals import read_rule
from rennet.formats.po import Entry, declared_charset, entries, header_field


def read_po(file: File, reading: Reading) -> Part:
    declared = declared_charset(file.head)
    lines = (line + "\n" for line in file.lines(declared))
    catalogue = entries(lines, file.name, file.encoding_for(declared))
    first = next(catalogue)
    header = first if first.is_header else Entry(1)
    source = header_field(header, "X-Source-Language")
    offered = [_of_locale(source) if source else None, _language(file, header)]
    order = (1, 0) if reading.reverse else (0, 1)
    if offered[0] == offered[1]:
        offered = [None, None]
    else:
        order = pick(file.name, offered, reading)
    rows = _rows(chain([first], catalogue), header)
    languages = labels(offered[order[0]], offered[order[1]], reading)
    part = Part(file.name, "gettext PO", languages, swapped(rows) if order[0] else rows)
    of_msgstr = languages[order[1]]
    if not any(offered) and of_msgstr and base(of_msgstr) == "en":
        part.warnings.append(
            f"{file.name} does not name its language, and its msgstr side is taken as English. "
            "If the msgid side is the English one, add or remove --reverse."
        )
    return part


def _of_locale(locale: str) -> str:
    """The language of `de_DE.UTF-8` or `sr@latin`. Programs speak English in the locale C."""
    language = locale.partition("@")[0].partition(".")[0]
    return "en" if language.upper() in ("C", "POSIX") else standard(language)


def _language(file: File, header: Entry) -> str | None:
    """Older catalogues show it only in their team's name or their own."""
    if named := header_field(header, "Language"):
        return _of_locale(named)
    team = from_name(header_field(header, "Language-Team").partition("<")[0])
    own = from_tag(file.plain_name.rpartition(".")[0].rpartition(".")[2])
    return next(filter(is_common, (team, own)), None)


def _rows(catalogue: Iterator[Entry], header: Entry) -> Iterator[Row]:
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
                    yield entry.line, source, target, fate
