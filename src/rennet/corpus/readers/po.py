"""Gettext catalogues."""

import gettext
import re
from collections.abc import Iterator
from typing import Any

import polib

from rennet.corpus.file import File
from rennet.corpus.languages import base, from_name, from_tag, is_common, labels, pick, standard
from rennet.corpus.pairs import Reading
from rennet.corpus.part import KEEP, Fate, Part, Row, swapped
from rennet.corpus.text import decode, is_encoding
from rennet.errors import Error

_CHARSET = re.compile(rb'^"?(?:msgstr ")?Content-Type:[^\n]*charset=([\w.:-]+)', re.MULTILINE)
_STRING = re.compile(
    r'(#~)?\s*(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?|)\s*("(?:[^"\\]++|\\.)*+")'
)
_BYTE_ESCAPES = re.compile(r"\\\\|((?:\\[0-3][0-7]{2}|\\x[\da-fA-F]{2})+)")


def read_po(file: File, reading: Reading) -> Part:
    try:
        catalogue = polib.pofile("\n".join(_checked_lines(file)) + "\n", encoding="utf-8")
    except OSError as error:
        line = re.search(r"line \d+", str(error))
        raise _broken(file, line[0] if line else "line 1") from None
    source = catalogue.metadata.get("X-Source-Language")
    offered = [standard(source) if source else None, _language(file, catalogue.metadata)]
    order = (1, 0) if reading.reverse else (0, 1)
    if offered[0] == offered[1]:
        offered = [None, None]
    else:
        order = pick(file.name, offered, reading)
    rows = _rows(catalogue)
    languages = labels(offered[order[0]], offered[order[1]], reading)
    part = Part(file.name, "gettext PO", languages, swapped(rows) if order[0] else rows)
    of_msgstr = languages[order[1]]
    if not any(offered) and of_msgstr and base(of_msgstr) == "en":
        part.warnings.append(
            f"{file.name} does not name its language, and its msgstr side is taken as English. "
            "If the msgid side is the English one, add or remove --reverse."
        )
    return part


def _checked_lines(file: File) -> Iterator[str]:
    """The file made plain for polib, which lets cut-off strings pass and trips on comments."""
    declared = _CHARSET.search(file.head)
    charset = declared[1].decode() if declared and is_encoding(declared[1].decode()) else None
    unanswered = 0  # the line of a msgid that has no msgstr yet
    for number, line in enumerate(map(str.strip, file.lines(charset)), 1):
        string = _STRING.fullmatch(line)
        if string is None:
            if line and not line.startswith("#"):
                raise _broken(file, f"line {number}")
            yield "#, fuzzy" if line.startswith("#,") and "fuzzy" in line else ""
            continue
        obsolete, keyword, text = string.groups()
        if keyword == "msgid" and unanswered:
            break
        if keyword:
            unanswered = 0 if keyword.startswith("msgstr") else number * (keyword != "msgctxt")
        text = _BYTE_ESCAPES.sub(lambda run: _unescaped(run, file, charset), text)
        yield f"{obsolete or ''} {keyword} {' '.join(text.splitlines())}"
    if unanswered:
        raise _broken(file, f"line {unanswered}")


def _unescaped(run: re.Match[str], file: File, charset: str | None) -> str:
    if not run[1]:
        return run[0]
    data = run[1].encode().decode("unicode_escape").encode("latin-1")
    return str(polib.escape(decode(data, file.name, charset or file.encoding)))


def _broken(file: File, line: str) -> Error:
    return Error(
        f"{file.name}, {line}: this PO entry is broken or cut off. Each needs a msgid and then "
        "a msgstr, with their text in double quotes."
    )


def _language(file: File, header: dict[str, str]) -> str | None:
    """Older catalogues show it only in their team's name or their own."""
    if header.get("Language"):
        return standard(header["Language"].partition("@")[0])
    team = from_name(header.get("Language-Team", "").partition("<")[0])
    own = from_tag(file.plain_name.rpartition(".")[0].rpartition(".")[2])
    return next(filter(is_common, (team, own)), None)


def _rows(catalogue: Any) -> Iterator[Row]:
    singular = _singular_form(catalogue.metadata.get("Plural-Forms", ""))
    for entry in catalogue:
        forms = entry.msgstr_plural or {singular: entry.msgstr}
        for form, target in sorted(forms.items()):
            source = entry.msgid if form == singular else entry.msgid_plural
            if entry.obsolete:
                fate = Fate.OBSOLETE
            elif not target.strip():
                fate = Fate.UNTRANSLATED
            else:
                fate = Fate.FUZZY if "fuzzy" in entry.flags else KEEP
            if source:  # else it is the header of a catalogue that was joined on
                yield max(1, entry.linenum), source, target, fate


def _singular_form(rule: str) -> int:
    """Which msgstr is for one thing. In Arabic the first is for none."""
    expression = re.search(r"plural\s*=\s*([^;]+)", rule)
    try:
        return int(gettext.c2py(expression[1])(1)) if expression else 0
    except (ValueError, ZeroDivisionError):
        return 0
