"""Translating a file: its suffix says which format it has."""

import re
from codecs import BOM_UTF8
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
_ENTRIES = {
    "plain_text": "line",
    "po": "message",
    "xliff": "unit",
    "subtitles": "cue",
    "html": "paragraph",
    "docx": "paragraph",
}

# Read as plain text, these would be refused for a wrong reason.
_BINARY = """
    doc docm dot dotx odt ott odg pages pdf epub mobi ppt pptx odp key xls xlsx xlsm ods numbers
    idml indd mo gmo qm zip gz bz2 xz zst 7z tar sdlppx sdltm parquet
"""
# These would have their keys and syntax translated.
_STRUCTURED = {
    "a file of strings or settings": """
        json jsonc json5 yml yaml toml ini cfg conf env properties strings stringsdict xcstrings
        plist ftl resx resw resjson arb ts rc dtd lang xib storyboard xaml ui desktop
    """,
    "a file of records": "csv tsv tab psv jsonl ndjson tmx tbx ttx txlf mxliff conllu ics vcf bib",
    "a kind of subtitles": "vtt ass ssa sub sbv smi sami ttml dfxp stl scc lrc",
    "marked-up text": """
        md markdown mdx rmd qmd rst adoc asciidoc org textile wiki pod tex latex ltx texi typ rtf
        xml sgml dita ditamap dbk fb2 svg rss atom fodt mif ipynb eml mht mhtml shtml
    """,
    "source code": """
        py pyi js mjs cjs jsx tsx vue svelte astro css scss sass less php java kt kts scala groovy
        gradle c h cc cpp cxx hpp m mm go rs rb swift dart lua r jl hs ex exs erl clj vb fs pm sql
        sh bash zsh ps1 bat cmd rpy diff patch jinja jinja2 j2 njk twig erb ejs hbs mustache liquid
        pug haml jsp asp aspx cshtml razor
    """,
}
# These two suffixes are far more often Czech and Polish than C# and Perl, so the text decides.
_CODE = {
    "cs": rb"\s*(using [\w.]+;|namespace [\w.]+\s*[;{]|(public|internal) (\w+ )*class \w)",
    "pl": rb"#!/|use [\w:.]+;|\s*my [$@%]\w",
}


def check_names(source: Path, output: Path | None) -> None:
    """Refuse a format that would be spoilt, and a change of format."""
    _, dot, ending = source.name.lower().rpartition(".")
    cure = f"one of these: {' '.join(SUFFIXES)}"
    if dot and ending in _BINARY.split():
        raise Error(
            f"{source.name} is not a kind of file that can be translated. Save it as {cure}"
        )
    if dot and (kind := _structure(source, ending)):
        raise Error(
            f"{source.name} is not a kind of file that can be translated: .{ending} is {kind}, "
            "whose syntax would be spoilt. To translate every line as plain text all the same, "
            f"leave out -i and pipe the file to standard input. Or save it as {cure}"
        )
    if output is None:
        return
    if _format(output) not in ("plain_text", _format(source)):
        raise Error(
            f"a translation has the format of its input, so {output.name} cannot be made from "
            f"{source.name}. Give -o a name that ends in {source.suffix or '.txt'}"
        )


def _structure(path: Path, ending: str) -> str | None:
    if ending in _CODE and path.is_file():
        with path.open("rb") as file:
            head = file.read(4096).removeprefix(BOM_UTF8)
        return "source code" if re.search(rb"(?m)^(?:%b)" % _CODE[ending], head) else None
    return next((kind for kind, endings in _STRUCTURED.items() if ending in endings.split()), None)


def keeps_its_source(path: Path) -> bool:
    return _format(path) in _BILINGUAL


def describe_filled(name: str, filled: int) -> str:
    """A sentence about `DocumentJob.filled`, with the format's own word for an entry."""
    entry = _ENTRIES[_format(Path(name))]
    if not filled:
        return f"Translated 0 {entry}s: none needed a translation."
    return f"Translated {filled:,} {entry}{'s' * (filled != 1)}."


def _format(path: Path) -> str:
    return _FORMATS.get(path.suffix.lower(), "plain_text")


def translate_document(file: IO[bytes], job: DocumentJob) -> bytes:
    """The file with its text translated. `job.filled` then says how many entries were.

    An unknown suffix in the job's name means plain text.
    """
    data = file.read(MAX_BYTES + 1)
    check_size(len(data), job.name)
    module = import_module(f"rennet.documents.{_format(Path(job.name))}")
    return bytes(module.translate_document(data, job))
