"""gettext catalogues and templates: empty entries are filled, and marked fuzzy."""

import re
from collections.abc import Iterator
from contextlib import suppress

from rennet.documents.job import DocumentJob
from rennet.documents.passages import translate_passages
from rennet.formats.encoding import decode, split_lines
from rennet.formats.inline_tags import laid_out, render
from rennet.formats.placeholders import directives, fit_directives
from rennet.formats.plurals import Plurals, read_rule, rule_for
from rennet.formats.po import Entry, declared_charset, entries, header_field, set_header_field

# `_Open` and `Save &As`, or within a capitalised word, `E_xit`; not `file_name`, `R&D` or `&amp;`.
_KEY = re.compile(r"(?<![\w&])(?:[A-ZÀ-Þ][a-zß-ÿ]*+(?=[_&][a-zß-ÿ]))?([_&])([^\W\d_])(?!\w*+;)")
# Translators put their own names in these.
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    declared = declared_charset(data)
    catalogue = list(
        entries(split_lines(decode(data, job.name, job.encoding or declared)), job.name)
    )
    header = _header(catalogue)
    messages = [entry for entry in catalogue if entry["msgid"] and entry["msgid"] not in _CREDITS]
    plurals = _complete(header, messages, job.target_language)
    gaps = [(entry, *gap) for entry in messages for gap in _gaps(entry, plurals)]
    sources = [take_access_key(source) for _, _, source in gaps]
    translations = translate_passages([laid_out(text) for text, _ in sources], job)
    for (entry, form, source), (_, key), passage in zip(gaps, sources, translations, strict=True):
        text = fit_directives(source, put_access_key(render(passage), key), entry.flags)
        entry.write(form, text or source)  # the source, rather than a string that would crash
        entry.mark_fuzzy()
    return _encode(catalogue, header, declared)


def _header(catalogue: list[Entry]) -> Entry:
    """The entry with no msgid. One is put in where there is none, since msgfmt wants it."""
    for entry in catalogue:
        if entry.is_header:
            return entry
    newline = "\r\n" if "\r\n" in str(catalogue[0]) else "\n"
    header = Entry(1, fields={"msgid": [f'msgid ""{newline}']})
    catalogue[0].comments.insert(0, newline)
    catalogue.insert(0, header)
    return header


def _complete(header: Entry, messages: list[Entry], language: str | None) -> Plurals:
    """Fill in what a template's header leaves open."""
    is_template = not any(entry[form] for entry in messages for form in entry.forms)
    if language and is_template and header_field(header, "Language") in ("", "LANGUAGE"):
        set_header_field(header, "Language", language.replace("-", "_"))
    if plurals := read_rule(header_field(header, "Plural-Forms")):
        return plurals
    rule = rule_for((header_field(header, "Language") or language or "").replace("-", "_"))
    if header_field(header, "Plural-Forms") or any(
        "msgid_plural" in entry.fields for entry in messages
    ):
        set_header_field(header, "Plural-Forms", rule)
    plurals = read_rule(rule)
    assert plurals
    return plurals


def _gaps(entry: Entry, plurals: Plurals) -> Iterator[tuple[str, str]]:
    """Each string that the entry lacks, with the source that it is to be translated from."""
    if "msgid_plural" not in entry.fields:
        if not entry["msgstr"]:
            yield "msgstr", entry["msgid"]
        return
    forms = [f"msgstr[{index}]" for index in range(plurals.count)]
    for extra in set(entry.forms) - set(forms):  # a template has two, whatever the language
        if not entry[extra]:
            del entry.fields[extra]
    one, many = entry["msgid"], entry["msgid_plural"]
    if plurals.is_shared and directives(one) != directives(many):
        one = many  # "One file" will not do for 21
    for index, form in enumerate(forms):
        if not entry[form]:
            yield form, one if index == plurals.singular else many


def _encode(catalogue: list[Entry], header: Entry, declared: str | None) -> bytes:
    """In the declared charset if that holds it all. gettext cannot read a byte-order mark."""
    if declared:
        with suppress(LookupError, UnicodeError):
            return "".join(map(str, catalogue)).encode(declared)
    set_header_field(header, "Content-Type", "text/plain; charset=UTF-8")
    return "".join(map(str, catalogue)).encode()


def take_access_key(message: str) -> tuple[str, str]:
    """The message with its word made whole, and the key as it was marked: `_O`, or nothing."""
    match = _KEY.search(message)
    is_label = not re.search(r"\n|[^.]\.(?: |$)", message)
    if not match or not is_label or message.count(match[1]) > 1:
        return message, ""
    return message.replace(match[1], ""), match[1] + match[2]


def put_access_key(translation: str, key: str) -> str:
    """Mark the same letter if the translation has it, and otherwise the first."""
    if not key:
        return translation
    words = re.finditer(r"(?<!\S)[^\W\d_]+(?:['’-][^\W\d_]+)*+(?=[.,:!?…]*+(?!\S))", translation)
    places = [place for word in words for place in range(*word.span())]
    same = [place for place in places if translation[place].lower() == key[1].lower()]
    if same or (places and translation[places[0]] < "\u2e80"):
        at = (same or places)[0]
        return translation[:at] + key[0] + translation[at:]
    return f"{translation}({key.upper()})"  # the custom where no letter is on a key
