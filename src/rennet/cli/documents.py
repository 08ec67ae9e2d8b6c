"""`rennet translate -i` for a document or a folder: the work, and the account that ends it."""

import sys
from collections.abc import Callable
from pathlib import Path

import typer

from rennet.cli.lines import showing_progress
from rennet.cli.overwriting import Spared
from rennet.documents.dispatch import SUFFIXES, entry_word, is_translatable, translate_document
from rennet.documents.job import DocumentJob
from rennet.documents.paths import files_in, translate_file, translate_folder
from rennet.documents.tally import Tally
from rennet.errors import Error
from rennet.formats.encoding import escape_controls
from rennet.translate.pipeline import Options, Pipeline

_SHOWN = 10  # entries of each kind, at a terminal


def check_folders(source: Path, output: Path | None) -> None:
    if output is None or (output.exists() and not output.is_dir()):
        raise Error(f"{source} is a folder. Give -o a folder for its translation.")
    if not any(map(is_translatable, files_in(source, output))):
        raise Error(f"{source} has no file to translate. The formats are: {' '.join(SUFFIXES)}")


def translate_path(
    pipeline: Pipeline,
    options: Options,
    source: Path,
    output: Path | None,
    spared: Spared,
    encoding: str | None,
    any_language: bool,
) -> None:
    with showing_progress() as progress:
        job = DocumentJob(
            translate=lambda lines: pipeline.drafts(lines, options),
            recall=pipeline.memory.recall,
            name=source.name,
            encoding=encoding,
            target_language=pipeline.saved.manifest.target_language,
            any_language=any_language,
            progress=progress,
        )
        if output and source.is_dir():
            check = _sparing(files_in(source, output), spared)
            files = translate_folder(source, output, job, check=check, complain=_complain)
        else:
            files, tally = None, _translate_one(source, output, job)
    if files is None:
        _tell(tally, entry_word(source), f"{entry_word(source)}s")
        if output:
            print(f"Wrote {output}", file=sys.stderr)
        return
    _tell(files.entries, "entry", "entries")
    counts = f"{files.translated:,} translated, {files.copied:,} copied, {files.failed:,} failed"
    print(f"Files in {output}: {counts}.", file=sys.stderr)
    if files.failed:
        raise typer.Exit(1)


def _translate_one(source: Path, output: Path | None, job: DocumentJob) -> Tally:
    if output:
        return translate_file(source, output, job)
    if source.suffix.lower() == ".docx" and sys.stdout.isatty():
        raise Error("a Word document cannot be shown here. Name a file for it with -o.")
    with source.open("rb") as file:
        sys.stdout.buffer.write(translate_document(file, job))
    sys.stdout.flush()
    return job.tally


def _sparing(sources: list[Path], spared: Spared) -> Callable[[Path, Path], None]:
    """Where one folder lies within the other, one file's output may be another's source."""
    inputs = {source.resolve() for source in sources}

    def check(source: Path, output: Path) -> None:
        spared.check(source, output)
        if output.resolve() in inputs and output.resolve() != source.resolve():
            raise Error(f"{output} is itself to be translated. Give -o another folder.")

    return check


def _complain(message: str) -> None:
    print(f"rennet: {escape_controls(message)}", file=sys.stderr)


def _tell(tally: Tally, noun: str, plural: str) -> None:
    for line in tally.lines(noun, plural, most=_SHOWN if sys.stderr.isatty() else None):
        print(line, file=sys.stderr)
