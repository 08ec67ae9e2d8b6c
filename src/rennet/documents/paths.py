"""Translating a file on the disk into another, and a folder into one like it."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from rennet.documents.dispatch import is_filled, is_translatable, read_whole, translate_document
from rennet.documents.job import DocumentJob, EarlierOutput
from rennet.documents.tally import Tally
from rennet.errors import Error
from rennet.files import atomic_write


def translate_file(source: Path, output: Path, job: DocumentJob) -> Tally:
    """An output that is a catalogue keeps its entries."""
    # The output is opened before any work, so that a place that cannot be written costs no wait.
    with source.open("rb") as file, atomic_write(output) as written:
        job = replace(job, earlier=_earlier(source, output))
        written.write(translate_document(file, job))
    return job.tally


def _earlier(source: Path, output: Path) -> EarlierOutput | None:
    if not (is_filled(source, output) and output.is_file()) or output.samefile(source):
        return None
    with output.open("rb") as file:
        data = read_whole(file, str(output))
    return (
        EarlierOutput(str(output), data) if data.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe") else None
    )


@dataclass
class FolderTally:
    entries: Tally = field(default_factory=Tally)
    translated: int = 0  # files, as the others are
    copied: int = 0
    failed: int = 0


def files_in(folder: Path, output: Path) -> list[Path]:
    """In order, without what is hidden, and without the output if that lies within."""

    def walk() -> Iterator[Path]:
        for parent, folders, names in os.walk(folder, onerror=_raise):
            paths = [Path(parent, name) for name in folders if not name.startswith(".")]
            folders[:] = [path.name for path in paths if path.resolve() != output.resolve()]
            yield from (Path(parent, name) for name in names if not name.startswith("."))

    return sorted(path for path in walk() if path.is_file())


def _raise(error: OSError) -> None:
    raise error


def translate_folder(
    folder: Path,
    output: Path,
    job: DocumentJob,
    *,
    check: Callable[[Path, Path], None],
    complain: Callable[[str], None],
) -> FolderTally:
    """Each file of a known format is translated, and any other is copied if the output lacks it.

    `check` may refuse a file and its output. `complain` is told of each file that fails.
    """
    files, tally = files_in(folder, output), FolderTally()
    for done, source in enumerate(files):
        name = source.relative_to(folder)
        try:
            (output / name).parent.mkdir(parents=True, exist_ok=True)
            if is_translatable(source):
                check(source, output / name)
                own = replace(job, name=str(source), progress=_share(job, done, len(files)))
                tally.entries.add(translate_file(source, output / name, own), str(name))
                tally.translated += 1
            elif not (output / name).exists():
                with source.open("rb") as file, atomic_write(output / name) as written:
                    shutil.copyfileobj(file, written)
                tally.copied += 1
        except (Error, OSError) as error:
            tally.failed += 1
            is_own = isinstance(error, Error)
            complain(str(error) if is_own else f"{source}: {error}")
    return tally


def _share(job: DocumentJob, before: int, files: int) -> Callable[[int, int], None]:
    """Progress within one file, told as progress within all."""

    def report(done: int, total: int) -> None:
        if job.progress and total:
            job.progress(before * total + done, files * total)

    return report
