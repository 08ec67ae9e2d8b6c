"""What goes into reading, and what comes out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

PathLike = str | os.PathLike[str]
Data = PathLike | Iterable[PathLike] | Iterable[Sequence[str]]
"""A path, several paths, or any iterable of (source, target) pairs."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the user says about the data, where the data does not say it or leaves a choice."""

    source_language: str | None = None
    target_language: str | None = None
    reverse: bool = False
    encoding: str | None = None
    columns: str | None = None  # "2,3", or two headings
    separator: str | None = None  # "tab", "comma", "semicolon", or the character itself


@dataclass
class Corpus:
    """Pairs in order. No text holds a line break or a tab, or starts or ends with a space."""

    sources: list[str]
    targets: list[str]
    source_language: str | None = None
    target_language: str | None = None

    def __len__(self) -> int:
        return len(self.sources)
