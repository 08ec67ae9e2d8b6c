"""What became of every pair that was read."""

import csv
import io
from collections.abc import Mapping
from typing import BinaryIO, NamedTuple

import numpy as np

from rennet.corpus.ledger import Ledger
from rennet.corpus.part import Fate
from rennet.corpus.slip import slip_warnings


class Dropped(NamedTuple):
    file: str
    line: int
    reason: str
    source: str
    target: str


class Account:
    def __init__(self, ledger: Ledger, texts: Mapping[int, tuple[str, str]]) -> None:
        """`texts` has the dropped pairs by their rows. The ledger itself is not kept."""
        self._counts = counts(ledger)
        self.warnings = warnings(ledger)
        fates, labels = ledger.fates, [fate.label for fate in Fate]
        self.dropped = [
            Dropped(*ledger.place(row), labels[fates[row]], *pair) for row, pair in texts.items()
        ]

    def counts(self) -> dict[str, int]:
        return dict(self._counts)

    def write_dropped(self, file: BinaryIO) -> None:
        """A table that a spreadsheet opens as UTF-8, and in which it finds no formula."""
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
        writer = csv.writer(text, "excel-tab", lineterminator="\n")
        writer.writerow(("file", "line", "reason", "source", "target"))
        writer.writerows(
            (_inert(pair.file), pair.line, pair.reason, _inert(pair.source), _inert(pair.target))
            for pair in self.dropped
        )
        text.detach()


def counts(ledger: Ledger) -> dict[str, int]:
    """How many were "read", and its parts: "training", "dev", and each reason for dropping."""
    tally = np.bincount(ledger.fates, minlength=len(Fate))
    shown = [fate for fate in Fate if fate <= Fate.DEV or tally[fate]]
    return {"read": len(ledger)} | {fate.label: int(tally[fate]) for fate in shown}


def warnings(ledger: Ledger) -> list[str]:
    return [warning for part in ledger.parts for warning in part.warnings] + slip_warnings(ledger)


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
