"""`rennet inspect`."""

import sys
from typing import Annotated

import typer

from rennet.cli.reading import Data, reads_data
from rennet.corpus.pairs import Reading


@reads_data
def command(
    data: Data,
    reading: Reading,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Print only the pairs as read: source, tab, target.")
    ] = False,
) -> None:
    """Show how parallel text is read, what would be dropped, and what training would choose."""
    if pairs:
        _print_pairs(data, reading)
    else:
        _print_survey(data, reading)


def _print_pairs(data: Data, reading: Reading) -> None:
    from rennet.corpus.parts import parts_of
    from rennet.corpus.read import nothing_in, pairs_of
    from rennet.corpus.text import printable

    parts, count, terminal = parts_of(data, reading), 0, sys.stdout.isatty()
    for source, target in pairs_of(parts):
        line = f"{printable(source)}\t{printable(target)}" if terminal else f"{source}\t{target}"
        sys.stdout.buffer.write(f"{line}\n".encode())
        count += 1
    notes = [warning for part in parts for warning in part.warnings]
    for note in notes if count else [nothing_in(parts)]:
        print(printable(note), file=sys.stderr)


def _print_survey(data: Data, reading: Reading) -> None:
    from rich.console import Console

    from rennet.corpus.overview import overview
    from rennet.corpus.survey import survey

    with Console(stderr=True).status("Reading") as status:
        found = survey(data, reading, seed=1, progress=lambda n: status.update(f"Read {n:,} pairs"))
    for line in overview(found):
        print(line.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
