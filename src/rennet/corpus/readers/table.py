"""Pairs from rows of cells, whichever format they came in."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from rennet.corpus.pairs import KEEP, Part, Reading, Row
from rennet.corpus.readers.columns import Cells, ChosenColumns, choose_columns
from rennet.corpus.readers.header import count_filled, find_header, read_heading
from rennet.corpus.readers.phrasebook import Phrasebook, find_phrasebook
from rennet.errors import Error, OptionNeeded

SAMPLE = 1000  # filled rows that decide on the columns
BOM = "\ufeff"  # joined files leave byte-order marks inside


def read_table(
    name: str,
    about: str,
    rows: Iterator[Cells],
    reading: Reading,
    *,
    strict: bool = False,
    header: Sequence[str] = (),
    keep_blank: bool = False,
) -> Part:
    """`strict` is for separators that also occur in text, where a stray cell means a split one.

    `keep_blank` is for formats in which a row without text is a record, not just white space.
    """
    sample = list(islice(rows, SAMPLE)) if keep_blank else _sample(rows)
    warnings, is_whole = [], len(sample) < SAMPLE
    if not header and (place := find_header(sample, reading)) is not None:
        line, header = sample[place]
        if sum(count_filled(cells) >= count_filled(header) for _, cells in sample[:place]) > 1:
            warnings.append(
                f"{name}: line {line} is taken as the header, and the rows above it as a title. "
                "If they are pairs, move the header to the top."
            )
        sample = sample[place + 1 :]
        about += f", header on line {line}"
    filled = [cells for _, cells in sample if count_filled(cells)]
    if not filled:
        raise Error(f"{name} holds no pairs" + (", only a header." if header else "."))
    pairs = [cells for cells in filled if count_filled(cells) > 1] or filled
    if header and _has_row_names(header, pairs):
        header = ["", *header]
    phrasebook = find_phrasebook(name, header, pairs, reading, is_whole=is_whole)
    choice = phrasebook.columns if phrasebook else choose_columns(name, header, pairs, reading)
    shown = (
        repr(header[i].strip()) if i < len(header) and header[i].strip() else str(i + 1)
        for i in (choice.source, choice.target)
    )
    about += f", columns {' and '.join(shown)}"
    if phrasebook:
        about += f", in the languages of {' and '.join(str(i + 1) for i in phrasebook.named)}"
    part = Part(name, about, choice.languages, iter(()), warnings, aligned_by_place=True)
    width = len(header) or _usual_width(pairs)
    for place in (choice.source, choice.target):
        if len(pairs) > 2 and not reading.columns and _counts_rows(pairs, place):
            part.warnings.append(f"{name}: column {place + 1} seems only to number the rows.")
    rows = chain(sample, rows)
    if not reading.columns:
        rows = _within(part, rows, width, _usual_width(pairs), strict)
    part.rows = _pairs(name, rows, choice, header, keep_blank, phrasebook)
    return part


def _sample(rows: Iterator[Cells]) -> list[Cells]:
    """The first rows, with each run of empty ones cut down to one."""
    sample: list[Cells] = []
    for row in rows:
        if count_filled(row[1]) or (sample and count_filled(sample[-1][1])):
            sample.append(row)
        if len(sample) >= SAMPLE:
            break
    return sample


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The fewest cells that a fair share of the rows have."""
    widths = sorted(map(len, rows))
    return max(2, widths[len(widths) // 10])


def _has_row_names(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """R numbers the rows in a first column that has no cell in the header."""
    return (
        bool(header[0].strip())
        and read_heading(header[0], Reading()).role != "bookkeeping"
        and all(len(row) == len(header) + 1 and row[0].isdigit() for row in rows)
    )


def _counts_rows(rows: Sequence[Sequence[str]], place: int) -> bool:
    cells = ["".join(row[place : place + 1]).strip() for row in rows]
    return any(cells == [str(first + i) for i in range(len(rows))] for first in (0, 1))


def _within(
    part: Part, rows: Iterable[Cells], width: int, usual: int, strict: bool
) -> Iterator[Cells]:
    """Rows, watched for cells beyond the table's edge, or pushed along into its last columns."""
    count = first = 0
    for line, cells in rows:
        if len(cells) > width and (
            count_filled(cells[width:])
            or (len(cells) > usual and count_filled(cells) > 2 and strict)
        ):
            if strict:
                raise OptionNeeded(
                    f"{part.name}, line {line}: {len(cells)} cells, where the table has {width}. "
                    "Put text that holds the separator in double quotes.",
                    "--columns",
                    "If the further cells are only notes, name the two columns with --columns, "
                    "as in 1,2.",
                )
            count, first = count + 1, first or line
        yield line, cells
    if count:
        part.warnings.append(
            f"{part.name}: cells beyond column {width} were ignored in {count:,} of the rows, "
            f"first on line {first}. Check that no tab has split a sentence there."
        )


def _pairs(
    name: str,
    rows: Iterable[Cells],
    choice: ChosenColumns,
    header: Sequence[str],
    keep_blank: bool,
    phrasebook: Phrasebook | None,
) -> Iterator[Row]:
    """Without empty rows, and without the header where joined files repeat it."""
    first, second = choice.source, choice.target
    headings = [header[i].lstrip(BOM) if i < len(header) else "" for i in (first, second)]
    for line, cells in rows:
        source = cells[first] if first < len(cells) else ""
        target = cells[second] if second < len(cells) else ""
        if source.lstrip(BOM) in headings and all(headings) and not keep_blank:
            sides = [source.lstrip(BOM), target.lstrip(BOM)]
            if sides == headings:
                continue
            if sides == headings[::-1]:
                raise Error(
                    f"{name}, line {line}: the header comes again, with its columns swapped. "
                    "Put the rows from there on in a file or a sheet of their own."
                )
        if keep_blank or source.strip() or count_filled(cells):
            yield (
                phrasebook.turned(line, source, target, cells)
                if phrasebook
                else (line, source, target, KEEP)
            )
