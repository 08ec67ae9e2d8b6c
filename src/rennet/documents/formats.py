"""Translating a file: its suffix says which format it has."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from rennet.documents.job import MAX_BYTES, Job, Progress, Translate, check_size
from rennet.files import atomic_write

# The module of this package that does each. It is imported when needed, with its libraries.
_FORMATS = {
    ".txt": "text",
    ".po": "po",
    ".pot": "po",
    ".xlf": "xliff",
    ".xliff": "xliff",
    ".sdlxliff": "xliff",
    ".mqxliff": "xliff",
    ".srt": "subtitles",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".docx": "docx",
}
SUFFIXES = tuple(_FORMATS)


def translate_file(
    source: Path,
    output: Path,
    translate: Translate,
    *,
    encoding: str | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Write `source` to `output` with its text translated. An unknown suffix means plain text.

    `translate` takes and gives single lines, and carries tags such as `<g1>` and `<x2/>` through.
    `progress` is told how many lines are done, and of how many. A format that records its target
    language gets `target_language` where it names none; the file's source language always stands.
    """
    with source.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    check_size(len(data), source.name)
    job = Job(
        translate=translate,
        name=source.name,
        encoding=encoding,
        target_language=target_language,
        progress=progress,
    )
    module = import_module(f"rennet.documents.{_FORMATS.get(source.suffix.lower(), 'text')}")
    translate_document: Callable[[bytes, Job], bytes] = module.translate_document
    with atomic_write(
        output
    ) as written:  # opened first: an unwritable place should not cost a wait
        written.write(translate_document(data, job))
