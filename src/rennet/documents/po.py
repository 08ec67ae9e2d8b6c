"""gettext catalogues and templates: empty entries are filled, and marked fuzzy."""

import re
from collections.abc import Iterator
from contextlib import suppress

from rennet.corpus.text import decode, is_encoding
from rennet.documents.catalogue import Entry, entries
from rennet.documents.inline import translate_passages
from rennet.documents.job import Job
from rennet.documents.messages import directives, fit_directives, put_access_key, take_access_key
from rennet.documents.pieces import laid_out, render
from rennet.documents.plurals import Plurals, read_rule, rule_for

_CHARSET = re.compile(rb'"Content-Type:[^"]*?charset=([\w.:-]+)', re.IGNORECASE)
# Translators put their own names in these.
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")


def translate_document(data: bytes, job: Job) -> bytes:
    declared = _declared_encoding(data)
    catalogue = list(entries(decode(data, job.name, job.encoding or declared), job.name))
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


def _declared_encoding(data: bytes) -> str | None:
    match = _CHARSET.search(data)
    label = match[1].decode() if match else ""
    return label if is_encoding(label) and not label.lower().startswith("utf-16") else None


def _header(catalogue: list[Entry]) -> Entry:
    """The entry with no msgid. One is put in where there is none, since msgfmt wants it."""
    for entry in catalogue:
        if entry.fields and not entry["msgid"] and "msgctxt" not in entry.fields:
            return entry
    newline = "\r\n" if "\r\n" in str(catalogue[0]) else "\n"
    header = Entry(1, fields={"msgid": [f'msgid ""{newline}']})
    catalogue[0].comments.insert(0, newline)
    catalogue.insert(0, header)
    return header


def _get(header: Entry, name: str) -> str:
    match = re.search(rf"^{name}:(.*)", header["msgstr"], re.MULTILINE | re.IGNORECASE)
    return match[1].strip() if match else ""


def _set(header: Entry, name: str, value: str) -> None:
    line, text = f"{name}: {value}", header["msgstr"]
    text, found = re.subn(rf"(?im)^{name}:.*", lambda _: line, text)
    header.write("msgstr", text if found else f"{text.rstrip()}\n{line}\n".lstrip())


def _complete(header: Entry, messages: list[Entry], language: str | None) -> Plurals:
    """Fill in what a template's header leaves open."""
    is_template = not any(entry[form] for entry in messages for form in entry.forms)
    if language and is_template and _get(header, "Language") in ("", "LANGUAGE"):
        _set(header, "Language", language.replace("-", "_"))
    if plurals := read_rule(_get(header, "Plural-Forms")):
        return plurals
    rule = rule_for((_get(header, "Language") or language or "").replace("-", "_"))
    if _get(header, "Plural-Forms") or any("msgid_plural" in entry.fields for entry in messages):
        _set(header, "Plural-Forms", rule)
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
    _set(header, "Content-Type", "text/plain; charset=UTF-8")
    return "".join(map(str, catalogue)).encode()
