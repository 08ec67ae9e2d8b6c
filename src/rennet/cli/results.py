"""Scores as a table of plain text, for `evaluate` and `compare`."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from rennet.heatmap.grid import printable
from rennet.scoring.results import Result, verdict


def show(results: Sequence[Result]) -> None:
    print("\n".join(map(printable, _lines(results))))


def _lines(results: Sequence[Result]) -> Iterator[str]:
    first, others = results[0], results[1:]
    yield f"Pairs: {len(first.scores.references):,}. In brackets: 95% intervals."
    yield ""
    yield from _table(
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


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)
        )
        yield "   ".join(cells).rstrip()
