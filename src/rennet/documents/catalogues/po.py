"""gettext catalogues and templates: empty entries are filled, and marked fuzzy."""

import codecs
from collections.abc import Iterator
from itertools import accumulate

from rennet.documents.job import DocumentJob
from rennet.documents.messages import Filling, Message, edges, translate_entries
from rennet.documents.tally import NOTE, Tally, note_on
from rennet.formats.encoding import choose_encoding, decode, exact_codec, split_lines
from rennet.formats.inline_tags import laid_out, render
from rennet.formats.placeholders import COMMON, GRAMMARS, grammars_for
from rennet.formats.plurals import Plurals, read_rule, rule_for
from rennet.formats.po import Entry, declared_charset, entries, header_field, set_header_field

# Translators put their own names in these.
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    catalogue = _read(data, job.name, job)
    if job.earlier:
        data = job.earlier.data
        catalogue = _with_entries_of(catalogue, _read(data, job.earlier.name, job))
    header = _header(catalogue)
    messages = [entry for entry in catalogue if entry["msgid"] and entry["msgid"] not in _CREDITS]
    plurals = _complete(header, messages, job.target_language)
    fillings = _fill(messages, plurals, header_field(header, "Language") or None, job)
    encoded = _encode(catalogue, header, exact_codec(declared_charset(data) or ""))
    _count(catalogue, messages, fillings, job.tally)
    return encoded


def _read(data: bytes, name: str, job: DocumentJob) -> list[Entry]:
    encoding = choose_encoding(data, name, job.encoding, declared_charset(data))
    catalogue = list(entries(split_lines(decode(data, name, encoding)), name, encoding))
    if header := next((entry for entry in catalogue if entry.is_header), None):
        job.check_language(header_field(header, "Language"), name)
    return catalogue


def _with_entries_of(source: list[Entry], earlier: list[Entry]) -> list[Entry]:
    """The earlier translation, and after it the source's entries that it lacks."""

    def identity(entry: Entry) -> tuple[bool, str, str]:
        return "msgctxt" in entry.fields, entry["msgctxt"], entry["msgid"]

    *own, end = earlier
    known = set(map(identity, own))
    new = [each for each in source if each["msgid"] and identity(each) not in known]
    newline = "\r\n" if "\r\n" in str(earlier[0]) else "\n"
    for entry in new:
        entry.stand_alone(newline)
    if own and new and not str(own[-1]).endswith("\n"):
        new[0].comments.insert(0, newline)
    # gettext refuses an obsolete entry beside a current one with its msgid.
    revived = set(map(identity, new))
    for entry in earlier if new else ():
        entry.disarm_obsolete(lambda old: identity(old) in revived)
    return [*own, *new, end]


def _fill(
    messages: list[Entry], plurals: Plurals, language: str | None, job: DocumentJob
) -> dict[Entry, Filling]:
    gaps = {entry: found for entry in messages if (found := dict(_gaps(entry, plurals)))}
    asked = [
        [_message(entry, source, language) for source in forms.values()]
        for entry, forms in gaps.items()
    ]
    fillings = dict(zip(gaps, translate_entries(asked, job), strict=True))
    for entry, filling in fillings.items():
        if not filling.trouble:
            for form, translation in zip(gaps[entry], filling.translations, strict=True):
                entry.write(form, render(translation))
            entry.mark_fuzzy()
            entry.set_note(NOTE, note_on(filling.draft))
    return fillings


def _count(
    catalogue: list[Entry], messages: list[Entry], fillings: dict[Entry, Filling], tally: Tally
) -> None:
    """An entry's place is its line in the output."""
    starts = accumulate((str(entry).count("\n") for entry in catalogue), initial=1)
    lines = dict(zip(catalogue, starts, strict=False))
    for entry in messages:
        place = f"line {lines[entry] + len(entry.comments)}"
        if entry in fillings:
            fillings[entry].count(tally, place, laid_out(entry["msgid"]))
        elif any(entry[form] for form in entry.forms):
            tally.kept += 1
        else:
            tally.skip(place, entry["msgid"], "only one form has a line break at its edge")


def _message(entry: Entry, source: str, language: str | None) -> Message:
    grammars = grammars_for(entry.flags) or COMMON
    return Message(laid_out(source), grammars, context=entry["msgctxt"], language=language)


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
    one, many = entry["msgid"], entry["msgid_plural"]
    if edges(one) != edges(many):  # msgfmt lets such an entry pass only while it is empty
        return
    forms = [f"msgstr[{index}]" for index in range(plurals.count)]
    for extra in set(entry.forms) - set(forms):  # a template has two, whatever the language
        if not entry[extra]:
            del entry.fields[extra]
    # "One file" will not do for 21, nor where the language wants every argument to be used.
    grammars = grammars_for(entry.flags) or ([GRAMMARS["c"]] if plurals.is_shared else [])
    if not all(each.serves_plural(one, many, exactly=plurals.is_shared) for each in grammars):
        one = many
    for index, form in enumerate(forms):
        if not entry[form]:
            yield form, one if index == plurals.singular else many


def _encode(catalogue: list[Entry], header: Entry, charset: codecs.CodecInfo | None) -> bytes:
    """In the declared charset if that holds it all. gettext cannot read a byte-order mark."""
    if not charset or not all(_holds(charset, _spelt(entry, charset)) for entry in catalogue):
        set_header_field(header, "Content-Type", "text/plain; charset=UTF-8")
        charset = codecs.lookup("utf-8")
    return charset.encode("".join(_spelt(entry, charset) for entry in catalogue))[0]


def _spelt(entry: Entry, charset: codecs.CodecInfo) -> str:
    if entry.charset != charset:
        entry.spell_out_bytes()
    return str(entry)


def _holds(charset: codecs.CodecInfo, text: str) -> bool:
    """That it can be encoded is not enough: Shift JIS writes a yen sign as a backslash."""
    data = charset.encode(text, "replace")[0]
    return charset.encode("a")[0] == b"a" and charset.decode(data, "replace")[0] == text
