"""Multi30k German to English in five minutes: test BLEU, time and peak memory.

python benchmarks/multi30k.py DATA MODEL
"""

import argparse
from pathlib import Path

from command import rennet
from machine import REFERENCE_GFLOPS, describe, gflops

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("model", type=Path)
parser.add_argument("--minutes", type=float, default=5)
parser.add_argument("--dev-only", action="store_true", help="leave the test set alone")
arguments = parser.parse_args()

rate, data = gflops(), arguments.data / "multi30k"
minutes = round(arguments.minutes * REFERENCE_GFLOPS / rate, 2)
common = ("--from", "de", "--to", "en", "--threads", 2)
run = rennet(
    "train",
    data / "train",
    "--dev",
    data / "val",
    "-o",
    arguments.model,
    "--minutes",
    minutes,
    *common,
)
print(f"{describe()}, {rate:.0f} GFLOPS: --minutes {minutes}")
print(f"took {run.seconds / 60:.2f} minutes and {run.megabytes:.0f} MB")
if not arguments.dev_only:
    print(rennet("evaluate", data / "test", "-m", arguments.model, *common).output)
