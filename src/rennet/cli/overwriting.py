"""No output takes the place of a file that the command reads.

Only `translate` and `attention` can replace a file. The other commands ask for an empty folder.
"""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from rennet.errors import Error
from rennet.folder import CARD, DROPPED, MANIFEST, METRICS, REPORT, SavedModel

Place = Path | IO[Any]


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
