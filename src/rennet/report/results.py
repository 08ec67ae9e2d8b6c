"""What `evaluate` and `compare` give: a table of plain text, or a drawing in a notebook."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from rich.cells import cell_len

from rennet.heatmap.grid import printable
from rennet.report.page import render
from rennet.scoring.results import Result, verdict


class Results(list[dict[str, Any]]):
    """A dict for each system, as in `rennet evaluate --json`. It prints and draws as a table."""

    def __init__(
        self,
        results: Sequence[Result],
        rows: Sequence[dict[str, Any]] | None = None,
        html: str | None = None,
    ) -> None:
        super().__init__(rows or (result.as_json() for result in results))
        self._text = as_text(results)
        self._html = html or "".join(
            render("scores.html", in_notebook=True, results=group) for group in _groups(results)
        )

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


def as_text(results: Sequence[Result]) -> str:
    return "\n\n".join("\n".join(map(printable, _lines(group))) for group in _groups(results))


def _groups(results: Sequence[Result]) -> list[list[Result]]:
    """Those of each set of pairs. With a memory, there is one for each band of similarity."""
    return [list(group) for _, group in groupby(results, lambda each: each.scores.references)]


def _lines(results: Sequence[Result]) -> Iterator[str]:
    first, others = results[0], results[1:]
    yield f"Pairs: {len(first.scores.references):,}. In brackets: 95% intervals."
    yield ""
    yield from _fitted(
        [["", *(metric.label for metric in first.estimates)]]
        + [
            [result.name]
            + [f"{e.value:.2f} ({e.low:.1f} to {e.high:.1f})" for e in result.estimates.values()]
            for result in results
        ]
    )
    for result in others:
        yield from ("", f"{result.name} against {first.name}, by paired bootstrap:")
        yield from _table(
            [
                [
                    f"  {metric.label}",
                    f"{gain.value:+.2f} ({gain.low:+.1f} to {gain.high:+.1f})",
                    f"p = {gain.p:.3f}",
                    verdict(metric, gain),
                ]
                for metric, gain in result.differences.items()
            ]
        )
    if first.signatures:
        yield ""
        yield from _table([list(pair) for pair in first.signatures.items()])


def _fitted(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A table that is wider than the terminal is cut in two, each half with the first column."""
    lines, columns = list(_table(rows)), len(rows[0])
    too_wide = max(map(cell_len, lines)) > shutil.get_terminal_size().columns
    if not (too_wide and columns > 3 and sys.stdout and sys.stdout.isatty()):
        yield from lines
        return
    cut = 1 + columns // 2
    yield from _table([row[:cut] for row in rows])
    yield ""
    yield from _table([[row[0], *row[cut:]] for row in rows])


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)
        )
        yield "   ".join(cells).rstrip()
