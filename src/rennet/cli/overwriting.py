"""No output takes the place of a file that the command reads.

Only `translate` and `attention` can replace a file. The other commands ask for an empty folder.
"""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from rennet.errors import Error
from rennet.folder import CARD, DROPPED, MANIFEST, METRICS, REPORT, SavedModel

Place = Path | IO[Any]


class Spared:
    """The files that `translate` reads besides its input."""

    def __init__(self, saved: list[SavedModel], glossary: list[Path], memory: list[Path]) -> None:
        self._saved = saved
        self._files = {
            role: [file for path in paths for file in self._behind(path)]
            for role, paths in (("glossary", glossary), ("memory", memory))
        }

    def _behind(self, path: Path) -> list[Path]:
        from rennet.corpus.folders import corpus_files
        from rennet.translate.entries import files_behind

        files = files_behind(path, self._saved[0].manifest.languages)
        return files or (corpus_files(path) if path.is_dir() else [])

    def check(self, source: Place | None, output: Path | None) -> None:
        """Filling a catalogue loses nothing, even if it is the memory too."""
        from rennet.documents.dispatch import is_filled, keeps_its_source

        paths = (source, output) if isinstance(source, Path) and output else None
        if paths and keeps_its_source(paths[0]) and is_same_file(*paths):
            return
        written = output or sys.stdout
        refuse_overwriting(written, [source] if source else [], "would lose its source text")
        if not (paths and is_filled(*paths)):
            for role, files in self._files.items():
                refuse_overwriting(written, files, f"holds the {role}, which would be lost")
        for model in self._saved:
            spare_model(written, model)


def refuse_overwriting(output: Place, inputs: Iterable[Place], loss: str) -> None:
    """`loss` ends the sentence "The output ...", as in "is the glossary"."""
    if any(is_same_file(output, each) for each in inputs):
        if isinstance(output, Path):
            raise Error(f"{output} {loss}. Give -o another name.")
        raise Error(f"the file behind standard output {loss}. Send the output to another file.")


def spare_model(output: Place, saved: SavedModel) -> None:
    stored = [file.name for file in saved.manifest.files.values()]
    names = (MANIFEST, METRICS, REPORT, DROPPED, CARD, *stored)
    refuse_overwriting(output, (saved.path / name for name in names), "is a file of the model")


def is_same_file(one: Place, other: Place) -> bool:
    """By whatever name or link. A terminal, a pipe or a device holds nothing that could be lost."""
    try:
        first, second = (
            each.stat() if isinstance(each, Path) else os.fstat(each.fileno())
            for each in (one, other)
        )
    except OSError:
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)
