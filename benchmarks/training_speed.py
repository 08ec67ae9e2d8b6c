"""Training pairs a second on Multi30k German to English: the `bahdanau` preset and OpenNMT-py.

    python benchmarks/training_speed.py DATA --work FOLDER

DATA is the folder that holds multi30k/. opennmt.py installs the peer if FOLDER lacks it. Both are
GRUs of 256 with additive attention, on length-sorted batches of the same number of pairs. The peer
gets a set of pieces for each language, as we have: a joint set would make its sentences longer.
Start-up, the first steps and dev checks are left out.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import machine
import opennmt
from opennmt import Peer, multi30k, spread, write_lines

from rennet.folder import METRICS, open_model

WARM_UP = 3  # steps
DEV_PAIRS = 10  # their checks are not timed, so they may as well be short


def train_ours(args: argparse.Namespace, folder: Path, seed: int) -> tuple[float, int]:
    """Pairs a second, and parameters."""
    model, config, dev = folder / "rennet", folder / "settings.toml", folder / "dev.tsv"
    config.write_text(f'[recipe]\nbatch_size = {args.batch}\nbatch_unit = "sentences"\n')
    sides = (multi30k(args.data, name)[:DEV_PAIRS] for name in ("val.de", "val.en"))
    write_lines(dev, ["\t".join(pair) for pair in zip(*sides, strict=True)])
    data = [args.data / "multi30k" / name for name in ("train.de.gz", "train.en.gz")]
    words = [
        sys.executable, "-m", "rennet", "train", *data, "-o", model, "--dev", dev,
        "--preset", args.preset, "--config", config, "--steps", WARM_UP + args.steps,
        "--seed", seed, "--threads", args.threads, "--device", "cpu",
    ]  # fmt: skip
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return steady_rate(model / METRICS), open_model(model).manifest.run.parameters


def steady_rate(metrics: Path) -> float:
    """Each row gives the rate since the row before, and counts for the time that it stands for."""
    rows = [json.loads(line) for line in metrics.read_text("utf-8").splitlines()]
    windows = [
        (row["step"] - before["step"], row["pairs_per_second"])
        for before, row in pairwise(rows)
        if before["step"] >= WARM_UP
    ]
    return sum(steps for steps, _ in windows) / sum(steps / rate for steps, rate in windows)


def train_peer(args: argparse.Namespace, folder: Path, seed: int, peer: Peer) -> tuple[float, int]:
    steps = WARM_UP + args.steps
    log = peer.train(folder / "peer", steps, batch_type="sents", batch_size=args.batch, seed=seed)
    (start, _, _), *timed = [report for report in log.reports if report[1] >= WARM_UP]
    seconds = (timed[-1][0] - start).total_seconds()
    return sum(pairs for _, _, pairs in timed) / seconds, log.parameters


def options() -> argparse.Namespace:
    parser = opennmt.arguments(__doc__)
    parser.add_argument("--preset", default="bahdanau")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--steps", type=int, default=25, help="timed steps in each run")
    parser.add_argument("--batch", type=int, default=120, help="pairs; 120 are about 2,400 tokens")
    return parser.parse_args()


def main() -> None:
    args = options()
    peer = Peer(args.data, args.work, threads=args.threads, joint=False)
    print(f"{machine.describe()}: {machine.gflops():.0f} GFLOPS; threads: {args.threads}")
    print(f"{args.steps} steps of {args.batch} pairs in each run", flush=True)
    ours, theirs = [], []
    for seed in range(1, args.runs + 1):
        with tempfile.TemporaryDirectory(dir=args.work) as folder:
            ours.append(train_ours(args, Path(folder), seed))
            theirs.append(train_peer(args, Path(folder).resolve(), seed, peer))
        print(f"Run {seed}: {ours[-1][0]:.0f} against {theirs[-1][0]:.0f}", flush=True)

    print("\n| System | Parameters | Pairs a second |\n|---|---|---|")
    for name, runs in ((f"rennet, `{args.preset}`", ours), (opennmt.NAME, theirs)):
        print(f"| {name} | {runs[0][1]:,} | {spread([rate for rate, _ in runs])} |")
    ratios = [a / b for (a, _), (b, _) in zip(ours, theirs, strict=True)]
    print(f"\nRatio: {spread(ratios, 2)}")


if __name__ == "__main__":
    main()
