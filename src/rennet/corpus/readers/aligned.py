"""Two line-aligned files, and `source ||| target` lines."""

from collections.abc import Iterator
from itertools import zip_longest

from rennet.corpus.direction import ROLES, differences, labels, pick, side_languages
from rennet.corpus.pairs import KEEP, Part, Reading, Row
from rennet.corpus.readers.delimited import single_column
from rennet.corpus.readers.table import read_table
from rennet.errors import Error
from rennet.formats.file import File

BARS = "|||"


def read_sides(first: File, second: File, reading: Reading) -> Part:
    if first.name == second.name:
        raise Error(f"{first.name} is given as both sides. Name the file of its translations too.")
    if [ROLES.get(word.lower()) for word in differences(first.name, second.name)] == [1, 0]:
        first, second = second, first  # as the shell sorts some pairs of names
    offered = side_languages(first.name, second.name, reading)
    order = (1, 0) if reading.reverse else (0, 1)
    if any(offered):
        order = pick(f"{first.name} with {second.name}", offered, reading)
    source, target = ((first, second)[i] for i in order)
    return Part(
        f"{source.name} + {target.name}",
        "two line-aligned files",
        labels(offered[order[0]], offered[order[1]], reading),
        _rows(source, target),
        aligned_by_place=True,
    )


def read_bars(file: File, reading: Reading) -> Part:
    rows = ((number, line.split(BARS)) for number, line in enumerate(file.lines(), 1))
    return read_table(file.name, f"source {BARS} target", rows, reading, strict=True)


def _rows(source: File, target: File) -> Iterator[Row]:
    counts, filled = [0, 0], False
    for line, sides in enumerate(zip_longest(single_column(source), single_column(target)), 1):
        if None not in sides:
            counts[0] = counts[1] = line
            yield line, sides[0], sides[1], KEEP
        else:  # blank lines at the end of the longer file shift nothing
            longer = sides[0] is None
            counts[longer] = line
            filled = filled or bool(sides[longer].strip())
    if filled:
        raise Error(
            f"{source.name} has {counts[0]} lines, but {target.name} has {counts[1]}. "
            "Line-aligned files need the same number: find the line that one of them lacks."
        )
