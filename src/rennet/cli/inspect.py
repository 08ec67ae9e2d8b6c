"""`rennet inspect`."""

import sys
from typing import Annotated

import typer

from rennet.cli.options import Data, reads_data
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
        _print_inspection(data, reading)


def _print_pairs(data: Data, reading: Reading) -> None:
    from rennet.corpus.read import nothing_in, pairs_of, parts_of
    from rennet.formats.encoding import escape_controls

    parts, count, terminal = parts_of(data, reading), 0, sys.stdout.isatty()
    for source, target in pairs_of(parts):
        line = (
            f"{escape_controls(source)}\t{escape_controls(target)}"
            if terminal
            else f"{source}\t{target}"
        )
        sys.stdout.buffer.write(f"{line}\n".encode())
        count += 1
    notes = [warning for part in parts for warning in part.warnings]
    for note in notes if count else [nothing_in(parts)]:
        print(escape_controls(note), file=sys.stderr)


def _print_inspection(data: Data, reading: Reading) -> None:
    from rennet.corpus.inspection import inspect
    from rennet.training.progress import Progress
    from rennet.workflows.inspect import overview

    with Progress() as progress:
        found = inspect(
            data, reading, seed=1, progress=lambda n: progress.status(f"Reading: {n:,} pairs")
        )
    for line in overview(found):
        print(line)
