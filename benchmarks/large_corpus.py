"""Time and peak memory on large inputs, which this script makes itself.

    python benchmarks/large_corpus.py [--pairs 1300000] [--megabytes 500] [--only inspect|train]

`inspect` is measured to its exit, and `train` up to its first line that starts with "Training".
Memory is the most that the command and its worker processes held together. It is read from /proc,
so this needs Linux, and about 1 GB of free space in the temporary folder.
"""

import argparse
import contextlib
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from itertools import accumulate, count, islice
from pathlib import Path

WORDS = 60_000


def invented_pairs() -> Iterator[tuple[str, str]]:
    """Distinct pairs of 5 to 25 words in two invented languages, with Zipf's frequencies."""
    rng = random.Random(1)

    def lexicon(consonants: str, vowels: str) -> list[str]:
        syllables = [consonant + vowel for consonant in consonants for vowel in vowels]
        sizes = (1 + (rank > 30) + (rank > 500) + (rank > 10_000) for rank in range(WORDS))
        return ["".join(rng.choices(syllables, k=size)) for size in sizes]

    source, target = lexicon("bcdfglmnprstv", "aeiouéè"), lexicon("bdfghklmnprstw", "aeiouy")
    weights = list(accumulate(1 / rank for rank in range(1, WORDS + 1)))
    for number in count():
        ranks = rng.choices(range(WORDS), cum_weights=weights, k=rng.randint(3, 23))
        ranks += divmod(number, WORDS)
        yield tuple(
            " ".join(side[i] for i in ranks).capitalize() + "." for side in (source, target)
        )


def write_tsv(path: Path, pairs: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            f"{source}\t{target}\n" for source, target in islice(invented_pairs(), pairs)
        )


def write_tmx(path: Path, megabytes: float) -> int:
    """Units with no metadata: the most pairs, and so the most memory, for the size."""
    pairs, size, units = invented_pairs(), 0, 0
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0"?>\n<tmx version="1.4"><header srclang="fr"/><body>\n')
        while size < megabytes * 1e6:
            source, target = next(pairs)
            size += file.write(
                f'<tu><tuv xml:lang="fr"><seg>{source}</seg></tuv>\n'
                f'<tuv xml:lang="en"><seg>{target}</seg></tuv></tu>\n'.encode()
            )
            units += 1
        file.write(b"</body></tmx>\n")
    return units


def megabytes_held(process: int) -> float:
    """The process's own peak so far, or what it and its descendants hold now if that is more."""

    def kilobytes(pid: int, file: str, field: str) -> int:
        lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith(field))

    family, peak, now = [process], 0, 0
    with contextlib.suppress(OSError):  # a process has just ended
        peak = kilobytes(process, "status", "VmHWM:")
        for pid in family:
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                family += map(int, children.read_text().split())
        if len(family) > 1:  # Pss counts shared pages once
            now = sum(kilobytes(pid, "smaps_rollup", "Pss:") for pid in family)
    return max(peak, now) * 1024 / 1e6


def measure(*arguments: object, until: str | None = None) -> tuple[float, float]:
    """Seconds and peak megabytes of a command, to its end or to a line on stderr."""
    command = [sys.executable, "-m", "rennet", *map(str, arguments)]
    samples, done, notes = [0.0], threading.Event(), []
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, process_group=0
    ) as process:

        def watch() -> None:
            while not done.wait(0.05):
                samples.append(megabytes_held(process.pid))

        threading.Thread(target=watch, daemon=True).start()
        reached = False
        for line in process.stderr:
            notes.append(line)
            if reached := until is not None and line.startswith(until):
                break
        seconds = time.perf_counter() - start
        done.set()
        peak = max(*samples, megabytes_held(process.pid))
        if reached:
            os.killpg(process.pid, signal.SIGKILL)
    if not reached and (until or process.returncode):
        sys.exit(f"{' '.join(command)} failed:\n{''.join(notes)}")
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", type=int, default=1_300_000, help="to train on")
    parser.add_argument("--megabytes", type=float, default=500, help="of the TMX to inspect")
    parser.add_argument("--only", choices=("inspect", "train"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.only != "train":
            units = write_tmx(memory := folder / "memory.tmx", options.megabytes)
            seconds, peak = measure("inspect", memory)
            what = f"inspect, a TMX of {options.megabytes:g} MB and {units:,} pairs"
            print(f"{what}: {seconds:.1f} s, {peak:,.0f} MB", flush=True)
            memory.unlink()
        if options.only != "inspect":
            for pairs in (options.pairs // 10, options.pairs):
                write_tsv(corpus := folder / "corpus.tsv", pairs)
                arguments = corpus, "-o", folder / f"model-{pairs}", "--steps", 1
                seconds, peak = measure("train", *arguments, until="Training")
                print(f"train, {pairs:,} pairs: {seconds:.1f} s, {peak:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
