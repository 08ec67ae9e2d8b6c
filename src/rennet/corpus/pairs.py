"""What goes into reading, the rows that a reader gives, and the corpus that comes out."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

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
    # From `read`, one for each pair: its msgctxt, its Qt context and comment, its key, or "".
    contexts: list[str] = field(default_factory=list, compare=False)

    def __len__(self) -> int:
        return len(self.sources)


class Fate(IntEnum):
    """What becomes of a pair. Readers know some reasons to drop one, and cleaning the rest."""

    TRAINING = 0
    DEV = 1
    UNTRANSLATED = 2
    FUZZY = 3
    OBSOLETE = 4
    OUTSIDE_THE_PRESET = 5
    EMPTY_SIDE = 6
    TOO_LONG = 7
    REPEAT = 8
    LENGTH_RATIO = 9
    OVERLAPS_DEV = 10
    LANGUAGE_PAIR = 11

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


KEEP = Fate.TRAINING
Row = tuple[int, str, str, Fate]  # line, source, target, and KEEP or a reason to leave it out
Languages = tuple[str | None, str | None]


@dataclass
class Part:
    name: str
    format: str  # in words, with what was detected
    languages: Languages
    rows: Iterator[Row]
    warnings: list[str] = field(default_factory=list)  # complete once the rows are read
    aligned_by_place: bool = False  # only their place ties the two sides together
    # Of the rows that have one, by their number from 0. It is complete once the rows are read.
    contexts: dict[int, str] = field(default_factory=dict)


def catalogue_part(
    name: str, about: str, languages: Languages, rows: Iterable[tuple[Row, str]], *, swap: bool
) -> Part:
    """A part whose rows each come with a context."""
    contexts: dict[int, str] = {}

    def noting() -> Iterator[Row]:
        for number, (row, context) in enumerate(rows):
            if context:
                contexts[number] = context
            yield row

    return Part(name, about, languages, swapped(noting()) if swap else noting(), contexts=contexts)


def swapped(rows: Iterator[Row]) -> Iterator[Row]:
    return ((line, target, source, fate) for line, source, target, fate in rows)
