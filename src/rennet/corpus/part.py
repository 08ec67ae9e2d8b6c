"""What a reader gives: one file's rows, or those of two line-aligned files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum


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
    can_slip: bool = False  # only their place ties the two sides together


def swapped(rows: Iterator[Row]) -> Iterator[Row]:
    return ((line, target, source, fate) for line, source, target, fate in rows)
