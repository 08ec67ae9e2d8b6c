"""A peer's dev BLEU against its training time, and the test scores of its best checkpoint."""

import json
from pathlib import Path
from typing import Protocol

from machine import REFERENCE_GFLOPS

from comparison.bench import SEARCHES, Bench, Figures, empty_folder, say

BATCH = 64  # sentences


class Peer(Protocol):
    name: str
    folder: Path
    penalties: list[Figures]  # the settings of its length penalty that are worth a try

    def train_for(self, seconds: float, folder: Path) -> Figures:
        """Gives `parameters`, `pairs`, `seconds`, and `checkpoints` as (seconds, file name)."""

    def translate(self, sources: list[str], searches: list[Figures]) -> list[Figures]:
        """Gives `seconds` and `outputs` for each search: a `model`, a `beam` and a `batch`."""


def measure(bench: Bench, peer: Peer, minutes: float, rate: float) -> Figures:
    # Until the scores are in, a note spares the training from being redone after a failure.
    folder = peer.folder / "model"
    note = folder / f"unscored-{minutes:g}.json"
    if not note.exists():
        bench.forget(peer.folder.name)
        seconds = 60 * minutes * REFERENCE_GFLOPS / rate
        say(f"Training {peer.name} for {seconds / 60:.1f} minutes by the clock")
        trained = peer.train_for(seconds, empty_folder(folder))
        note.write_text(json.dumps(trained | {"gflops": rate}))
    figures = _score(bench, peer, folder, json.loads(note.read_text()))
    note.unlink()
    return figures


def _score(bench: Bench, peer: Peer, folder: Path, trained: Figures) -> Figures:
    say(f"Scoring {peer.name}")
    times, names = zip(*trained.pop("checkpoints"), strict=True)
    scores = _dev_bleu(bench, peer, [{"model": folder / name, "beam": 1} for name in names])
    scale = trained["gflops"] / REFERENCE_GFLOPS / 60
    points = [
        {"seconds": seconds, "minutes": seconds * scale, "dev_bleu": score}
        for seconds, score in zip(times, scores, strict=True)
    ]
    best = scores.index(max(scores))
    model = folder / names[best]
    penalty = _best_penalty(bench, peer, model)
    return trained | {
        "name": peer.name,
        "points": points,
        "best": points[best],
        "model": str(model.relative_to(bench.work)),
        "penalty": penalty,
        "test": {} if bench.dev_only else _test(bench, peer, model, penalty),
    }


def _dev_bleu(bench: Bench, peer: Peer, searches: list[Figures]) -> list[float]:
    passes = peer.translate(bench.read("val.de"), [each | {"batch": BATCH} for each in searches])
    return [bench.bleu(each["outputs"], "val") for each in passes]


def _best_penalty(bench: Bench, peer: Peer, model: Path) -> Figures:
    if len(peer.penalties) == 1:
        return peer.penalties[0]
    scores = _dev_bleu(bench, peer, [{"model": model, "beam": 5} | each for each in peer.penalties])
    return peer.penalties[scores.index(max(scores))]


def _test(bench: Bench, peer: Peer, model: Path, penalty: Figures) -> Figures:
    sources = bench.read("test.de")
    searches = [{"model": model, "beam": beam, "batch": BATCH} | penalty for beam in SEARCHES]
    return {
        name: {"bleu": bench.bleu(each["outputs"], "test"), "rate": len(sources) / each["seconds"]}
        for name, each in zip(SEARCHES.values(), peer.translate(sources, searches), strict=True)
    }
