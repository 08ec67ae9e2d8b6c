"""Translating a file: its suffix says which format it has."""

from importlib import import_module
from pathlib import Path
from typing import IO

from rennet.documents.job import MAX_BYTES, DocumentJob, check_size
from rennet.errors import Error

# The module of this package that does each. It is imported when needed, with its libraries.
_FORMATS = {
    ".txt": "plain_text",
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
_BILINGUAL = ("po", "xliff")  # these keep their source text
# Read as plain text, these would be refused for a wrong reason, or have their syntax translated.
_OTHERS = ".doc .odt .rtf .pdf .epub .ppt .pptx .odp .xls .xlsx .ods .json .xml .tmx .mo"


def check_names(source: Path, output: Path | None) -> None:
    """Refuse a format that would be spoilt, a change of format, and the loss of the source text."""
    if source.suffix.lower() in _OTHERS.split():
        raise Error(
            f"{source.name} is not a kind of file that can be translated. "
            f"Save it as one of these: {' '.join(SUFFIXES)}"
        )
    if output is None:
        return
    if _format(output) not in ("plain_text", _format(source)):
        raise Error(
            f"a translation has the format of its input, so {output.name} cannot be made from "
            f"{source.name}. Give -o a name that ends in {source.suffix or '.txt'}"
        )
    if _format(source) not in _BILINGUAL and output.is_file() and output.samefile(source):
        raise Error(f"{source.name} would lose its source text. Give -o another name.")


def _format(path: Path) -> str:
    return _FORMATS.get(path.suffix.lower(), "plain_text")


def translate_document(file: IO[bytes], job: DocumentJob) -> bytes:
    """The file with its text translated. An unknown suffix in the job's name means plain text."""
    data = file.read(MAX_BYTES + 1)
    check_size(len(data), job.name)
    module = import_module(f"rennet.documents.{_format(Path(job.name))}")
    return bytes(module.translate_document(data, job))
