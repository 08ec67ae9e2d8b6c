"""Catalogues in one language: JSON, YAML, Android, Java and Apple. `formats/keyed/` reads them."""

from rennet.documents.catalogues.merging import merged, missing_keys
from rennet.documents.catalogues.plural_keys import with_plural_forms
from rennet.documents.job import DocumentJob
from rennet.documents.messages import Message, translate_entries
from rennet.formats.inline_tags import plain
from rennet.formats.keyed.detect import keyed_format
from rennet.formats.keyed.tree import Edit, KeyedFile, Keys, Value, dotted
from rennet.formats.languages import standard


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    reader = keyed_format(job.name)
    source = reader.read(data, job.name, job.encoding)
    earlier = job.earlier and reader.read(job.earlier.data, job.earlier.name, job.encoding)
    language = job.target_language
    if earlier and earlier.language:
        language = earlier.language.text
        job.check_language(language, earlier.name)
    source = with_plural_forms(source, language)
    values = [(keys, value) for keys, value in source.values() if not value.is_blank]
    if earlier:
        missing = missing_keys(source, earlier)
        job.tally.kept = sum(not value.is_blank for _, value in earlier.values())
        values = [(keys, value) for keys, value in values if keys in missing]
    edits = _translations(source, values, language, job) + _renaming(source, language)
    translated = source.edited(edits)
    if earlier and job.earlier:
        return merged(translated, earlier).encoded_like(job.earlier.data, job.encoding)
    return translated.encoded_like(data, job.encoding)


def _translations(
    source: KeyedFile, values: list[tuple[Keys, Value]], language: str | None, job: DocumentJob
) -> list[Edit]:
    """A skipped entry keeps its source text, so the program still has something to show."""
    entries = [
        [
            Message(
                value.content, source.grammars(value.text), context=dotted(keys), language=language
            )
        ]
        for keys, value in values
    ]
    edits = []
    for (keys, value), filling in zip(values, translate_entries(entries, job), strict=True):
        filling.count(job.tally, dotted(keys), value.content)
        edits += [value.replaced_by(each) for each in filling.translations if each != value.content]
    return edits


def _renaming(source: KeyedFile, language: str | None) -> list[Edit]:
    """Rails and Flutter would load the translation as the source language under the old name."""
    named = source.language
    if not named or not language or standard(named.text) == standard(language):
        return []
    is_arb = source.title == "JSON"
    return [named.replaced_by([plain(language.replace("-", "_") if is_arb else language)])]
