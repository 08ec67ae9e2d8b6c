"""Alignment error rate on the Hansards, against links made by people (Och and Ney 2003).

    python benchmarks/hansards.py DATA MODEL

The model learns from the 25,000 training pairs alone. A finished MODEL is only scored.
"""

import argparse
from pathlib import Path

from command import rennet

STEPS = 700


def error_rate(output: str, gold: Path) -> str:
    rows = [line.split() for line in gold.read_text().splitlines()]
    possible = {tuple(map(int, row[:3])) for row in rows}
    sure = {tuple(map(int, row[:3])) for row in rows if row[3] == "S"}
    found = {
        (number, *(int(index) + 1 for index in link.split("-")))
        for number, line in enumerate(output.splitlines(), 1)
        for link in line.split()
    }
    right, recalled = len(found & possible), len(found & sure)
    rate = 1 - (right + recalled) / (len(found) + len(sure))
    precision, recall = right / len(found), recalled / len(sure)
    return f"AER {100 * rate:.1f}, precision {precision:.1%}, recall {recall:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--dev-only", action="store_true", help="leave the test set alone")
    arguments = parser.parse_args()
    data, model = arguments.data / "hansards", arguments.model
    common = ("--from", "en", "--to", "fr", "--threads", arguments.threads)
    run = rennet("train", data / "train", "-o", model, "--steps", STEPS, "--resume", *common)
    print(f"took {run.seconds:.0f} s, {run.processor_seconds:.0f} s of processor")
    for part in ("dev",) if arguments.dev_only else ("dev", "test"):
        output = rennet("align", data / part, "-m", model, *common).output
        print(part, error_rate(output, data / f"{part}.links"))


if __name__ == "__main__":
    main()
