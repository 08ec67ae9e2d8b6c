"""Sentences a second on Multi30k's German-English test 2016, against OpenNMT-py.

    python benchmarks/decoding_speed.py DATA --work FOLDER --model MODEL

DATA is the folder that holds multi30k/, and MODEL is ours, trained on it. opennmt.py installs and
trains the peer if FOLDER lacks it. Both go from text to text, with loading and a warm-up left out.
The peer gets whichever batch size is fastest on the dev set; we get our defaults.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

import machine
import opennmt
import sacrebleu
from opennmt import Peer, multi30k, spread

import rennet
from rennet.folder import open_model

SEARCHES = {1: "greedy", 5: "beam 5"}
WARM_UP = 20  # dev sentences


@dataclass
class Runs:
    """One system under one search."""

    rates: list[float] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)

    def add(self, seconds: float, outputs: list[str]) -> None:
        self.rates.append(len(outputs) / seconds)
        self.outputs = outputs

    def cells(self, references: list[str], pieces: Callable[[str], int]) -> str:
        words = mean(len(line.split()) for line in self.outputs)
        length = mean(map(pieces, self.outputs))
        bleu = sacrebleu.corpus_bleu(self.outputs, [references]).score
        return f"{spread(self.rates)} | {words:.1f} | {length:.1f} | {bleu:.1f}"


def fastest_batches(peer: Peer, model: Path, dev: list[str], sizes: list[int]) -> dict[int, int]:
    """The peer's best batch size for each beam."""
    if len(sizes) == 1:
        return dict.fromkeys(SEARCHES, sizes[0])
    searches = [(beam, size) for beam in SEARCHES for size in sizes]
    results = peer.translate(model, dev, dev[:WARM_UP], searches)
    rates = {key: len(dev) / seconds for key, (seconds, _) in zip(searches, results, strict=True)}
    for beam, name in SEARCHES.items():
        tried = ", ".join(f"{size}: {rates[beam, size]:.0f}" for size in sizes)
        print(f"The peer's dev sentences a second by batch size, {name}: {tried}", flush=True)
    return {beam: max((rates[beam, size], size) for size in sizes)[1] for beam in SEARCHES}


def translate(
    model: Path, sources: list[str], warm_up: list[str], *, beam: int, threads: int
) -> tuple[float, list[str]]:
    translator = rennet.load(model, threads=threads)  # afresh, so that nothing is remembered
    translator.translate(warm_up, beam=beam)
    start = time.perf_counter()
    outputs = [result.text for result in translator.translate(sources, beam=beam)]
    return time.perf_counter() - start, outputs


def options() -> argparse.Namespace:
    parser = opennmt.arguments(__doc__)
    parser.add_argument("-m", "--model", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--lines", type=int, help="translate only this many")
    parser.add_argument("--peer-steps", type=int, default=opennmt.STEPS)
    parser.add_argument("--peer-batches", type=int, nargs="+", default=[32, 64, 128, 256])
    return parser.parse_args()


def main() -> None:
    args = options()
    names = ("test.de", "test.en", "val.de")
    sources, references, dev = (multi30k(args.data, name)[: args.lines] for name in names)
    saved, warm_up = open_model(args.model), dev[:WARM_UP]
    peer = Peer(args.data, args.work, threads=args.threads)
    model, log = peer.model(args.peer_steps)
    batches = fastest_batches(peer, model, dev, args.peer_batches)

    print(f"{machine.describe()}: {machine.gflops():.0f} GFLOPS; threads: {args.threads}")
    for name, run in (("rennet", saved.manifest.run), (opennmt.NAME, log)):
        print(f"{name}: {run.parameters:,} parameters, trained on {run.pairs:,} pairs", flush=True)

    ours, theirs = ({beam: Runs() for beam in SEARCHES} for _ in range(2))
    for _ in range(args.runs):
        for beam, runs in ours.items():
            runs.add(*translate(args.model, sources, warm_up, beam=beam, threads=args.threads))
        results = peer.translate(model, sources, warm_up, list(batches.items()))
        for runs, result in zip(theirs.values(), results, strict=True):
            runs.add(*result)

    print("\n| Search | System | Sentences a second | Words | Pieces | BLEU |")
    print("|---" * 6 + "|")
    for beam, search in SEARCHES.items():
        cells = ours[beam].cells(references, lambda text: len(saved.target.encode([text])[0]))
        print(f"| {search} | rennet | {cells} |")
        cells = theirs[beam].cells(references, peer.target_pieces)
        print(f"| {search} | {opennmt.NAME}, batches of {batches[beam]} | {cells} |")
    words = mean(len(line.split()) for line in references)
    print(f"\n{len(sources):,} sentences; the references have {words:.1f} words on average.")
    for beam, search in SEARCHES.items():
        ratios = [a / b for a, b in zip(ours[beam].rates, theirs[beam].rates, strict=True)]
        print(f"Ratio, {search}: {spread(ratios, 2)}")


if __name__ == "__main__":
    main()
