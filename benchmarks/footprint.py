"""The time and the peak memory of `rennet translate`, from start to exit.

    python benchmarks/footprint.py DATA [-m MODEL]

DATA is the folder that holds multi30k/, whose captions are the input. Without MODEL this measures
the bundled one; for a German model, add `--language de`. Needs Linux or macOS.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

# A child's peak starts from its parent's size, so this script imports nothing large.
RENNET = Path(sys.executable).with_name("rennet")
RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes


def measure(command: list[str], lines: list[str] | None = None) -> tuple[float, float]:
    """Seconds and peak megabytes. The command must write one line for each that it is given."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
        source.writelines(f"{line}\n".encode() for line in lines or [])
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        written, wanted = sum(1 for _ in output), len(lines) if lines else 1
    if process.returncode or written != wanted:
        sys.exit(f"rennet ended with {process.returncode} and wrote {written} of {wanted} lines.")
    return seconds, usage.ru_maxrss * RSS_UNIT / 1e6


def inputs(captions: list[str], counts: list[int], characters: int) -> dict[str, list[str]]:
    """Files of each size. The last also has a very long line, with no sentence ends in it."""
    *plain, last = (list(islice(cycle(captions), count)) for count in counts)
    endless = " ".join(caption.rstrip(".!?") for caption in captions)[:characters]
    files = {f"{len(lines):,} lines": lines for lines in plain}
    files[f"{len(last):,} lines, and one of {len(endless):,} characters"] = [*last, endless]
    return files


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("-m", "--model")
    parser.add_argument("--language", default="fr", choices=["de", "en", "fr"])
    parser.add_argument("--runs", type=int, default=7, help="of the one-word command")
    parser.add_argument("--lines", type=int, nargs="+", default=[10_000, 100_000, 10])
    parser.add_argument("--long", type=int, default=100_000, help="characters in the long line")
    return parser.parse_args()


def main() -> None:
    args = options()
    command = [str(RENNET), "translate", *(["--model", args.model] if args.model else [])]
    print("| Input | Seconds | Peak MB |\n|---|---|---|")
    runs = [measure([*command, "Bonjour."]) for _ in range(args.runs)]
    times, peaks = zip(*runs, strict=True)
    seconds = f"{median(times):.2f} ({min(times):.2f} to {max(times):.2f})"
    print(f'| "Bonjour." | {seconds} | {max(peaks):.0f} |', flush=True)

    path = args.data / "multi30k" / f"train.{args.language}.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        captions = [line.strip() for line in file]
    for name, lines in inputs(captions, args.lines, args.long).items():
        seconds, peak = measure(command, lines)
        print(f"| {name} | {seconds:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
