"""What every stage shares: the options, the data, and the figures stored so far."""

import gzip
import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sacrebleu

THREADS = 2
SEARCHES = {1: "greedy", 5: "beam 5"}
WARM_UP_LINES = 20

Figures = dict[str, Any]


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    dev_only: bool
    minutes: list[float]
    opennmt_minutes: float
    joeynmt_minutes: float
    runs: int
    steps: int
    lines: int | None

    @property
    def corpus(self) -> Path:
        return self.data / "multi30k"

    def read(self, name: str) -> list[str]:
        """The lines of one file, such as `test.de`."""
        with gzip.open(self.corpus / f"{name}.gz", "rt", encoding="utf-8") as file:
            lines = [line.strip() for line in file]
        return lines if name.startswith("train") else lines[: self.lines]

    def warm_up(self) -> list[str]:
        return self.read("train.de")[:WARM_UP_LINES]

    def bleu(self, outputs: list[str], split: str) -> float:
        return sacrebleu.corpus_bleu(outputs, [self.read(f"{split}.en")]).score

    def results(self) -> dict[str, Figures]:
        path = self.work / "results.json"
        return json.loads(path.read_text("utf-8")) if path.exists() else {}

    def require(self, stage: str) -> Figures:
        return self.results().get(stage) or sys.exit(f"Run the stage {stage} first.")

    def store(self, stage: str, figures: Figures) -> None:
        self._save(self.results() | {stage: figures})

    def forget(self, stage: str) -> None:
        """For a stage that is about to replace the models which its figures name."""
        self._save({name: figures for name, figures in self.results().items() if name != stage})

    def _save(self, results: dict[str, Figures]) -> None:
        partial = self.work / "results.partial"
        partial.write_text(json.dumps(results, indent=1), encoding="utf-8")
        partial.replace(self.work / "results.json")


def empty_folder(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    return path


def write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
