"""gettext catalogues and templates: empty entries are filled, and marked fuzzy."""

import codecs
import re
from collections.abc import Iterator
from itertools import groupby

from rennet.documents.job import DocumentJob
from rennet.documents.passages import translate_passages
from rennet.formats.encoding import choose_encoding, decode, exact_codec, split_lines
from rennet.formats.inline_tags import Fragment, Kind, Passage, laid_out, render
from rennet.formats.placeholders import GRAMMARS, Grammar, fit_directives, grammars_for
from rennet.formats.plurals import Plurals, read_rule, rule_for
from rennet.formats.po import Entry, declared_charset, entries, header_field, set_header_field
from rennet.text.access_keys import put_access_key, take_access_key
from rennet.text.spans import CODE

# Translators put their own names in these.
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    declared = declared_charset(data)
    encoding = choose_encoding(data, job.name, job.encoding, declared)
    catalogue = list(entries(split_lines(decode(data, job.name, encoding)), job.name, encoding))
    header = _header(catalogue)
    messages = [entry for entry in catalogue if entry["msgid"] and entry["msgid"] not in _CREDITS]
    plurals = _complete(header, messages, job.target_language)
    gaps = [
        (entry, form, _Message(source, grammars_for(entry.flags)))
        for entry in messages
        for form, source in _gaps(entry, plurals)
    ]
    translations = translate_passages([message.passage() for _, _, message in gaps], job)
    for (entry, form, message), passage in zip(gaps, translations, strict=True):
        entry.write(form, message.restore(passage))
        entry.mark_fuzzy()
    job.filled = len({id(entry) for entry, _, _ in gaps})
    return _encode(catalogue, header, exact_codec(declared or ""))


class _Message:
    """What the translator is given of a source string, and the way back to a valid msgstr."""

    def __init__(self, source: str, grammars: list[Grammar]) -> None:
        self.source, self.grammars = source, grammars
        self.text, self.key = take_access_key(source)
        if any(each.directives(self.text) != each.directives(source) for each in grammars):
            self.text, self.key = source, ""  # it is part of a directive, as in Lisp's `~&`

    def passage(self) -> Passage:
        """Directives are markup, unless the translator protects them itself.

        Those, such as `%s` and `{0}`, stay text, so that a memory finds the message.
        """
        is_markup = [False] * len(self.text)
        tokens = [token for grammar in self.grammars for token in grammar.tokens(self.text)]
        code = CODE.finditer(self.text) if tokens else ()
        ends = {place: span.end() for span in code for place in range(*span.span())}
        for token in tokens:
            if ends.get(token.start(), 0) < token.end():
                is_markup[token.start() : token.end()] = [True] * len(token[0])
        passage: Passage = []
        for markup, run in groupby(zip(is_markup, self.text, strict=True), lambda pair: pair[0]):
            text = "".join(character for _, character in run)
            if markup:
                passage.append(Fragment(Kind.WORD, text))
            else:
                for grammar in self.grammars:
                    text = grammar.unescape(text)
                passage += laid_out(text)
        return passage

    def restore(self, passage: Passage) -> str:
        """The source itself, rather than a string that msgfmt would refuse."""
        wanted = [set(grammar.directives(self.source)) for grammar in self.grammars]

        def escape(text: str) -> str:
            for grammar, directives in zip(self.grammars, wanted, strict=True):
                text = grammar.escape(text, directives)
            return text

        text = put_access_key(render(passage, escape), self.key)
        # A line break from within a sentence may have come back at its edge.
        start, _, end = self.source.partition(self.source.strip("\n") or self.source)
        fitted = fit_directives(self.source, start + text.strip("\n") + end, self.grammars)
        if not fitted or _edges(fitted) != _edges(self.source) or re.search("[\0\x04]", fitted):
            return self.source
        return fitted


def _edges(message: str) -> tuple[bool, bool]:
    """msgfmt wants all the strings of an entry to agree in these."""
    return message.startswith("\n"), message.endswith("\n")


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
    if _edges(one) != _edges(many):  # msgfmt lets such an entry pass only while it is empty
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
