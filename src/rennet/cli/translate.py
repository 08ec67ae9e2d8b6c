"""`rennet translate`."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, TextIO, cast

import typer

from rennet.cli.options import Beam, JoinedModels, Plugin, Threads
from rennet.errors import Error
from rennet.files import atomic_write
from rennet.plugins import with_plugins

if TYPE_CHECKING:
    from rennet.folder import SavedModel
    from rennet.translate.pipeline import Options, Pipeline
    from rennet.translate.translator import Translator


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"
    moses = "moses"


def _more(*flags: str, **settings: Any) -> Any:
    return typer.Option(*flags, rich_help_panel="More options", **settings)


def _file(*flags: str, about: str) -> Any:
    return typer.Option(*flags, metavar="FILE", help=about)


@with_plugins
def command(
    text: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TEXT", help="Each is one line. Without any, standard input is read."
        ),
    ] = None,
    models: JoinedModels = None,
    source: Annotated[
        Path | None, _file("--input", "-i", about="Plain text, PO, XLIFF, SRT, HTML or DOCX.")
    ] = None,
    output: Annotated[
        Path | None, _file("--output", "-o", about="Written whole, or not at all.")
    ] = None,
    glossary: Annotated[
        list[Path] | None,
        _file(about="Terms, and how they must be translated: any bilingual file. May be repeated."),
    ] = None,
    memory: Annotated[
        list[Path] | None,
        _file(about="Earlier translations, which win over the model. May be repeated."),
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format",
            metavar="text|jsonl|moses",
            help="jsonl adds scores and matches.",
            show_default="text",
        ),
    ] = None,
    n_best: Annotated[
        int, typer.Option(min=1, max=64, metavar="N", help="Translations for each line, up to 64.")
    ] = 1,
    beam: Beam = None,
    attention: Annotated[
        bool, _more("--attention", help="Add tokens and attention to each jsonl row.")
    ] = False,
    raw: Annotated[
        bool, _more("--raw", help="The model's own output: no splitting, no protection.")
    ] = False,
    exact: Annotated[
        bool, _more("--exact", help="Float32 and an unpruned search: the slower reference.")
    ] = False,
    encoding: Annotated[
        str | None, _more(metavar="NAME", help="Of the files, if not UTF-8: windows-1252, say.")
    ] = None,
    batch_size: Annotated[
        int | None, _more(min=1, metavar="N", help="Sentences searched together.")
    ] = None,
    threads: Threads = None,
    plugin: Plugin = None,
    engine: Annotated[str, _more(metavar="onnx|torch", help="What runs the model.")] = "onnx",
    device: Annotated[str, _more(metavar="auto|cpu|cuda|mps", help="Where PyTorch runs.")] = "auto",
) -> None:
    """Translate text, a file, or the lines of standard input."""
    from rennet.documents.dispatch import check_names, describe_filled
    from rennet.folder import open_ensemble
    from rennet.translate.memory import merged
    from rennet.translate.pipeline import Options, Pipeline
    from rennet.translate.raw import RawTranslator
    from rennet.translate.translator import Translator

    source, output = (None if str(path) == "-" else path for path in (source, output))
    form = form or (Format.jsonl if attention else Format.text)
    if raw and (glossary or memory):
        raise Error("--raw is the model's own output, so it takes no --glossary or --memory.")
    if attention and form != Format.jsonl:
        raise Error("--attention adds to jsonl rows. Leave out --format, or make it jsonl.")
    _check_text(text, source)
    if source:
        check_names(source, output)
    saved = open_ensemble(models)
    references = {"glossary": glossary or [], "memory": memory or []}
    _spare_inputs(output, source or (None if text else sys.stdin), references, saved)
    if attention and saved[0].manifest.settings.model.attention == "none":
        raise Error("this model has no attention to show. Leave out --attention.")
    opened = RawTranslator.open(*saved, engine=engine, threads=threads, device=device, exact=exact)
    pipeline = Pipeline(
        saved[0], opened, glossary=merged(glossary), memory=merged(memory), encoding=encoding
    )
    options = Options(beam=beam, n_best=n_best, attention=attention, raw=raw, batch_size=batch_size)
    if source and _is_document(source):
        if raw or n_best > 1 or form != Format.text:
            raise Error(
                f"{source.name} is translated as a document, which has no place for --raw, "
                "--n-best, --attention or another --format. Those go with plain text."
            )
        filled = _document(pipeline, source, output, options, encoding)
    else:
        filled = _lines(Translator(pipeline), text, source, output, options, form, encoding)
    if source:
        print(describe_filled(source.name, filled), file=sys.stderr)
    if output:
        print(f"Wrote {output}", file=sys.stderr)


def _check_text(text: list[str] | None, source: Path | None) -> None:
    if text and source:
        raise Error("give TEXT or -i FILE, not both.")
    if text and any("\ud800" <= character <= "\udfff" for line in text for character in line):
        raise Error("TEXT is not UTF-8. Put it in a file, and give -i FILE and --encoding.")
    if text and len(text) == 1 and Path(text[0]).suffix and os.path.isfile(text[0]):  # noqa: PTH113
        print("That is also the name of a file. To translate the file, use -i.", file=sys.stderr)


def _spare_inputs(
    output: Path | None,
    source: Path | TextIO | None,
    references: dict[str, list[Path]],
    saved: "list[SavedModel]",
) -> None:
    from rennet.cli.overwriting import is_same_file, refuse_overwriting, spare_model
    from rennet.documents.dispatch import keeps_its_source
    from rennet.translate.memory import files_behind

    if (
        output
        and isinstance(source, Path)
        and keeps_its_source(source)
        and is_same_file(output, source)
    ):
        return  # filling it in loses nothing, even if it is the memory too
    written = output or sys.stdout
    refuse_overwriting(written, [source] if source else [], "would lose its source text")
    for role, paths in references.items():
        files = (file for path in paths for file in files_behind(path, saved[0].manifest.languages))
        refuse_overwriting(written, files, f"holds the {role}, which would be lost")
    for model in saved:
        spare_model(written, model)


def _is_document(path: Path) -> bool:
    from rennet.documents.dispatch import SUFFIXES

    return path.suffix.lower() in SUFFIXES and path.suffix.lower() != ".txt"


def _lines(
    translator: "Translator",
    text: list[str] | None,
    source: Path | None,
    output: Path | None,
    options: "Options",
    form: Format,
    encoding: str | None,
) -> int:
    from rennet.cli.lines import Lines, showing_progress, translate_lines

    with (
        source.open("rb") if source else nullcontext(None if text else sys.stdin.buffer) as file,
        _opened(output) as written,
        showing_progress() as progress,
    ):
        if not (text or source) and sys.stdin.isatty():
            print("Type a line and press Enter. Ctrl-D ends.", file=sys.stderr)
        lines = Lines(cast(BufferedIOBase, file), str(source or "standard input"), encoding)
        size = source.stat().st_size if source and output else 0
        return translate_lines(
            translator,
            [[line for each in text for line in each.split("\n")]] if text else lines,
            written,
            options,
            form=form,
            keep_endings=bool(output) and form == Format.text,
            done=lambda: progress(lines.bytes_read, size),
        )


def _document(
    pipeline: "Pipeline",
    source: Path,
    output: Path | None,
    options: "Options",
    encoding: str | None,
) -> int:
    from rennet.cli.lines import showing_progress
    from rennet.documents.dispatch import translate_document
    from rennet.documents.job import DocumentJob

    if not output and source.suffix.lower() == ".docx" and sys.stdout.isatty():
        raise Error("a Word document cannot be shown here. Name a file for it with -o.")
    with source.open("rb") as file, _opened(output) as written, showing_progress() as progress:
        job = DocumentJob(
            translate=lambda lines: pipeline.translate(lines, options),
            name=source.name,
            encoding=encoding,
            target_language=pipeline.saved.manifest.target_language,
            progress=progress,
        )
        written.write(translate_document(file, job))
    return job.filled


def _opened(output: Path | None) -> AbstractContextManager[BinaryIO]:
    """Before any work, so that a place that cannot be written costs no wait."""
    return atomic_write(output) if output else nullcontext(sys.stdout.buffer)
