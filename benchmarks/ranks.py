"""Two one-thread ranks beside one two-thread process, and a job that loses a rank.

    python benchmarks/ranks.py DATA [--steps 50] [--rounds 3] [--pairs N]

DATA is the folder that holds multi30k/. The two ways take turns, on the same batches. Needs Linux,
to find the rank to kill.
"""

import argparse
import gzip
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import harmonic_mean, median

import machine

from rennet.folder import MANIFEST, METRICS, read_manifest

WARM_UP_STEPS = 5
DEV_PAIRS = 20  # scoring is not what is measured


def write_corpus(data: Path, scratch: Path, count: int | None) -> list[str]:
    for name, most in (("train", count), ("val", DEV_PAIRS)):
        for language in ("de", "en"):
            with gzip.open(data / "multi30k" / f"{name}.{language}.gz") as lines:
                (scratch / f"{name}.{language}").write_bytes(b"".join(list(lines)[:most]))
    return [str(scratch / "train"), "--dev", str(scratch / "val"), "--from", "de", "--to", "en"]


def start(ranks: int, arguments: list[str], output: Path) -> subprocess.Popen:
    command = [sys.executable]
    if ranks > 1:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        command += ["-m", "torch.distributed.run", "--nproc-per-node", str(ranks)]
        command += ["--master-addr", "127.0.0.1", "--master-port", str(port)]
    threads = str(2 // ranks)
    command += ["-m", "rennet", "train", *arguments, "-o", str(output), "--threads", threads]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": threads}
    with output.with_suffix(".log").open("w") as log:
        return subprocess.Popen([*command, "--device", "cpu"], env=environment, stderr=log)


def speed(ranks: int, arguments: list[str], output: Path) -> float:
    """Pairs a second within the steps, the exchange of gradients included."""
    if start(ranks, arguments, output).wait():
        sys.exit(output.with_suffix(".log").read_text())
    rows = [json.loads(line) for line in (output / METRICS).read_text().splitlines()]
    return harmonic_mean(row["pairs_per_second"] for row in rows if row["step"] > WARM_UP_STEPS)


def await_save(job: subprocess.Popen, output: Path, after: int) -> int:
    while job.poll() is None:
        if (output / MANIFEST).exists() and (step := read_manifest(output).run.steps) > after:
            return step
        time.sleep(0.2)
    sys.exit(output.with_suffix(".log").read_text())


def lose_a_rank(corpus: list[str], scratch: Path) -> None:
    output, config = scratch / "killed", scratch / "often.toml"
    config.write_text("recipe.checkpoint_seconds = 2")
    arguments = [*corpus, "--steps", "100000", "--config", str(config), "--resume"]
    job = start(2, arguments, output)
    await_save(job, output, 0)
    ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    os.kill(int(ranks[-1]), signal.SIGKILL)
    killed = time.monotonic()
    job.wait()
    print(f"With a rank killed, the job ended in {time.monotonic() - killed:.1f} s")
    saved, job = read_manifest(output).run.steps, start(2, arguments, output)
    print(f"It resumed from step {saved}, and went on to {await_save(job, output, saved)}")
    job.terminate()
    job.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--pairs", type=int, help="fewer, for a quick trial")
    options = parser.parse_args()
    print(machine.describe())
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        corpus = write_corpus(options.data, scratch, options.pairs)
        arguments, speeds = [*corpus, "--steps", str(options.steps)], {1: [], 2: []}
        for number in range(options.rounds):
            for ranks, found in speeds.items():
                found.append(speed(ranks, arguments, scratch / f"{ranks}-{number}"))
        for ranks, label in ((1, "One process of two threads"), (2, "Two ranks of one thread")):
            each = ", ".join(f"{value:.0f}" for value in speeds[ranks])
            print(f"{label}: {median(speeds[ranks]):.0f} pairs a second ({each})")
        lose_a_rank(corpus, scratch)


if __name__ == "__main__":
    main()
