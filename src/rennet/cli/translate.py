"""`rennet translate`."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, cast

import typer

from rennet.cli.options import Beam, JoinedModels, OtherDirection, Plugin, Threads
from rennet.errors import Error
from rennet.files import atomic_write
from rennet.plugins import with_plugins

if TYPE_CHECKING:
    from rennet.translate.pipeline import Options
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
    reverse: OtherDirection = False,
    source: Annotated[
        Path | None,
        _file("--input", "-i", about="Text, a catalogue, subtitles, a document, or a folder."),
    ] = None,
    output: Annotated[
        Path | None,
        _file("--output", "-o", about="Written whole or not at all. A catalogue is only filled."),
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
    any_language: Annotated[
        bool, _more("--any-language", help="Fill a catalogue that is for another language.")
    ] = False,
    batch_size: Annotated[
        int | None, _more(min=1, metavar="N", help="Sentences searched together.")
    ] = None,
    threads: Threads = None,
    plugin: Plugin = None,
    engine: Annotated[str, _more(metavar="onnx|torch", help="What runs the model.")] = "onnx",
    device: Annotated[str, _more(metavar="auto|cpu|cuda|mps", help="Where PyTorch runs.")] = "auto",
) -> None:
    """Translate text, a file, or the lines of standard input."""
    from rennet.cli.overwriting import Spared
    from rennet.folder import open_ensemble
    from rennet.translate.entries import merged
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
    is_folder = source is not None and source.is_dir()
    if source:  # a line of text should not wait for these modules to load
        from rennet.cli.documents import check_folders, translate_path
        from rennet.documents.dispatch import check_names, is_document

        (check_folders if is_folder else check_names)(source, output)
    saved = open_ensemble(models, reverse=reverse)
    spared = Spared(saved, glossary or [], memory or [])
    if not is_folder:
        spared.check(source or (None if text else sys.stdin), output)
    if attention and saved[0].manifest.settings.model.attention == "none":
        raise Error("this model has no attention to show. Leave out --attention.")
    opened = RawTranslator.open(*saved, engine=engine, threads=threads, device=device, exact=exact)
    pipeline = Pipeline(
        saved[0], opened, glossary=merged(glossary), memory=merged(memory), encoding=encoding
    )
    options = Options(beam=beam, n_best=n_best, attention=attention, raw=raw, batch_size=batch_size)
    if source and (is_folder or is_document(source)):
        if raw or n_best > 1 or form != Format.text:
            raise Error(
                f"{source.name} is translated as a document, which has no place for --raw, "
                "--n-best, --attention or another --format. Those go with plain text."
            )
        translate_path(pipeline, options, source, output, spared, encoding, any_language)
        return
    _lines(Translator(pipeline), text, source, output, options, form, encoding)
    if output:
        print(f"Wrote {output}", file=sys.stderr)


def _check_text(text: list[str] | None, source: Path | None) -> None:
    if text and source:
        raise Error("give TEXT or -i FILE, not both.")
    if text and any("\ud800" <= character <= "\udfff" for line in text for character in line):
        raise Error("TEXT is not UTF-8. Put it in a file, and give -i FILE and --encoding.")
    if text and len(text) == 1 and Path(text[0]).suffix and os.path.isfile(text[0]):  # noqa: PTH113
        print("That is also the name of a file. To translate the file, use -i.", file=sys.stderr)


def _lines(
    translator: "Translator",
    text: list[str] | None,
    source: Path | None,
    output: Path | None,
    options: "Options",
    form: Format,
    encoding: str | None,
) -> None:
    from rennet.cli.lines import Lines, Review, showing_progress, translate_lines

    review = Review()
    with (
        source.open("rb") if source else nullcontext(None if text else sys.stdin.buffer) as file,
        _opened(output) as written,
        showing_progress() as progress,
    ):
        if not (text or source) and sys.stdin.isatty():
            print("Type a line and press Enter. Ctrl-D ends.", file=sys.stderr)
        lines = Lines(cast(BufferedIOBase, file), str(source or "standard input"), encoding)
        size = source.stat().st_size if source and output else 0
        filled = translate_lines(
            translator,
            [[line for each in text for line in each.split("\n")]] if text else lines,
            written,
            options,
            form=form,
            keep_endings=bool(output) and form == Format.text,
            done=lambda: progress(lines.bytes_read, size),
            review=review,
        )
    if source:
        print(f"Translated {filled:,} line{'s' * (filled != 1)}.{review}", file=sys.stderr)


def _opened(output: Path | None) -> AbstractContextManager[BinaryIO]:
    """Before any work, so that a place that cannot be written costs no wait."""
    return atomic_write(output) if output else nullcontext(sys.stdout.buffer)
