"""Which format a file is in: by what it holds first, and by its name where that leaves doubt."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from rennet.corpus.file import File
from rennet.corpus.pairs import Reading
from rennet.corpus.part import Part
from rennet.corpus.readers.aligned import BARS, read_bars
from rennet.corpus.readers.delimited import find_separator, named_separator, read_delimited
from rennet.errors import Error

Reader = Callable[[Reading], Part]


def find_reader(file: File, reading: Reading) -> Reader | None:
    """What reads this file's pairs; None if it has one column."""
    lines = list(islice(file.lines(), 1000))
    filled = [line for line in lines if line.strip()]
    if not filled:
        raise Error(f"{file.name} is empty.")
    if 2 * sum(BARS in line for line in filled) > len(filled):
        return partial(read_bars, file)
    if separator := named_separator(reading) or find_separator(file, lines, reading):
        return lambda reading: read_delimited(file, separator, reading)
    return None
