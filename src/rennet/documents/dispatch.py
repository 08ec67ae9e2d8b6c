"""Translating a file: its suffix says which format it has."""

import re
from codecs import BOM_UTF8
from importlib import import_module
from pathlib import Path
from typing import IO, NamedTuple

from rennet.documents.job import MAX_BYTES, DocumentJob, check_size
from rennet.errors import Error
from rennet.formats.encoding import glimpse
from rennet.formats.keyed.detect import FORMATS, root_element


class _Format(NamedTuple):
    module: str  # of this package. It is imported when needed, with its libraries.
    entry: str  # its word for one thing that is translated
    syntax: str = ""  # tells apart the formats of one module


_PLAIN = _Format("plain_text", "line")
_PO = _Format("catalogues.po", "message")
_XLIFF = _Format("catalogues.xliff", "unit")
_QT = _Format("catalogues.qt", "message")
_FORMATS = {
    ".txt": _PLAIN,
    **dict.fromkeys((".po", ".pot"), _PO),
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff"), _XLIFF),
    ".ts": _QT,
    **{end: _Format("catalogues.keyed", "message", name) for end, (name, _) in FORMATS.items()},
    ".srt": _Format("subtitles.srt", "cue"),
    ".vtt": _Format("subtitles.vtt", "cue"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _Format("html", "paragraph")),
    **dict.fromkeys((".md", ".markdown"), _Format("markdown.blocks", "paragraph")),
    ".docx": _Format("docx", "paragraph"),
}
SUFFIXES = tuple(_FORMATS)
_BILINGUAL = (_PO, _XLIFF, _QT)  # these keep their source text
# Other files have these suffixes too. Ours start with this element.
_ROOTS = {".ts": ("TS", "source code"), ".xml": ("resources", "not Android's strings, but XML")}
# What plain text gives may be saved under these: `--format jsonl` is JSON of a kind.
_ALSO_PLAIN = (*FORMATS, ".ts", ".md", ".markdown", ".vtt")

# Read as plain text, these would be refused for a wrong reason.
_BINARY = """
    doc docm dot dotx odt ott odg pages pdf epub mobi ppt pptx odp key xls xlsx xlsm ods numbers
    idml indd mo gmo qm zip gz bz2 xz zst 7z tar sdlppx sdltm parquet
"""
# These would have their keys and syntax translated.
_STRUCTURED = {
    "a file of strings or settings": """
        jsonc json5 toml ini cfg conf env stringsdict xcstrings plist ftl resx resw resjson rc dtd
        lang xib storyboard xaml ui desktop
    """,
    "a file of records": "csv tsv tab psv jsonl ndjson tmx tbx ttx txlf mxliff conllu ics vcf bib",
    "a kind of subtitles": "ass ssa sub sbv smi sami ttml dfxp stl scc lrc",
    "marked-up text": """
        mdx rmd qmd rst adoc asciidoc org textile wiki pod tex latex ltx texi typ rtf
        sgml dita ditamap dbk fb2 svg rss atom fodt mif ipynb eml mht mhtml shtml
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
    if f".{ending}" in _ROOTS and source.is_file() and not source.stat().st_size:
        raise Error(f"{source.name} is empty. Export it again.")
    if dot and (kind := _structure(source, ending)):
        raise Error(
            f"{source.name} is not a kind of file that can be translated: .{ending} is {kind}, "
            "whose syntax would be spoilt. To translate every line as plain text all the same, "
            f"leave out -i and pipe the file to standard input. Or save it as {cure}"
        )
    if output is None:
        return
    is_loose = _format(source) == _PLAIN and output.suffix.lower() in _ALSO_PLAIN
    if _format(output) not in (_PLAIN, _format(source)) and not is_loose:
        raise Error(
            f"a translation has the format of its input, so {output.name} cannot be made from "
            f"{source.name}. Give -o a name that ends in {source.suffix or '.txt'}"
        )


def _structure(path: Path, ending: str) -> str | None:
    if f".{ending}" in _ROOTS and path.is_file():
        root, other = _ROOTS[f".{ending}"]
        return None if root_element(glimpse(_head(path), None)) == root else other
    if ending in _CODE and path.is_file():
        is_code = re.search(
            rb"(?m)^(?:%b)" % _CODE[ending], _head(path)[:4096].removeprefix(BOM_UTF8)
        )
        return "source code" if is_code else None
    return next((kind for kind, endings in _STRUCTURED.items() if ending in endings.split()), None)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(65536)


def is_translatable(path: Path) -> bool:
    """Whether it is known to be in one of the formats."""
    suffix = path.suffix.lower()
    return suffix in _FORMATS and not _structure(path, suffix[1:])


def is_document(path: Path) -> bool:
    return _format(path) != _PLAIN


def keeps_its_source(path: Path) -> bool:
    return _format(path) in _BILINGUAL


def is_filled(source: Path, output: Path) -> bool:
    """Whether an output that exists is a catalogue whose entries are kept."""
    return _format(source) == _format(output) and _format(source).module.startswith("catalogues.")


def entry_word(path: Path) -> str:
    return _format(path).entry


def _format(path: Path) -> _Format:
    return _FORMATS.get(path.suffix.lower(), _PLAIN)


def translate_document(file: IO[bytes], job: DocumentJob) -> bytes:
    """The file with its text translated. `job.tally` then says what became of its entries.

    An unknown suffix in the job's name means plain text.
    """
    data = read_whole(file, job.name)
    module = import_module(f"rennet.documents.{_format(Path(job.name)).module}")
    return bytes(module.translate_document(data, job))


def read_whole(file: IO[bytes], name: str) -> bytes:
    data = file.read(MAX_BYTES + 1)
    check_size(len(data), name)
    return data
