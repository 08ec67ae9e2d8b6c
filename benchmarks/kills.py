"""Kill a training at random moments, and check that each folder opens and resumes exactly.

    python benchmarks/kills.py [--kills 100] [--seed 1]

A tiny model saves after every step, so many kills land inside a save. Each comes between the run's
first commit and its end. Needs fork. The exit status is 1 if any folder fails.
"""

import argparse
import multiprocessing
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

import rennet
from rennet import folder

DATA = Path(__file__).parents[1] / "tests" / "fixtures" / "format-1" / "train.tsv"
STEPS = 30
CONFIG = {
    "model": {"embedding_size": 16, "hidden_size": 16},
    "recipe": {"checkpoint_seconds": 0, "warmup_steps": 4, "batch_size": 150},
}
# Loaded once and never used here, so that forked processes start at no cost and with no threads.
MODULES = ("training.loop", "workflows.train.run", "workflows.train.finish", "engines.onnx.engine")


def train(path: Path) -> None:
    rennet.train(DATA, path, steps=STEPS, config=CONFIG, threads=1, resume=True, quiet=True)


def open_and_resume(path: Path) -> None:
    rennet.load(path, threads=1).translate("Le chat noir voit un loup.")
    train(path)


def begin(path: Path) -> multiprocessing.Process:
    """A training that has made its first commit."""
    process = multiprocessing.Process(target=train, args=(path,))
    process.start()
    while process.is_alive() and not (path / folder.MANIFEST).exists():
        time.sleep(0.002)
    return process


def outcome(path: Path) -> tuple[dict, list[str]]:
    """The manifest has the weights' checksum."""
    fields = folder.open_model(path).manifest.model_dump(
        exclude={"run": {"seconds", "check_seconds"}}
    )
    return fields, sorted(file.name for file in path.iterdir())


def kill(path: Path, seconds: float, chance: random.Random) -> str:
    """Gives what the training was doing."""
    while True:
        shutil.rmtree(path, ignore_errors=True)
        process = begin(path)
        process.join(chance.uniform(0, seconds))
        process.kill()
        process.join()
        if process.exitcode == -signal.SIGKILL:
            break
        if process.exitcode:
            sys.exit("The training failed by itself.")
    manifest = folder.read_manifest(path)
    if folder.leftovers(path, manifest):
        return "inside a save"
    return "between saves" if manifest.run.progress < 1 else "after the last step"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    multiprocessing.set_start_method("fork")
    for name in MODULES:
        import_module(f"rennet.{name}")

    with tempfile.TemporaryDirectory() as scratch:
        path, chance = Path(scratch) / "model", random.Random(arguments.seed)
        process, started = begin(path), time.monotonic()
        process.join()
        seconds, expected = time.monotonic() - started, outcome(path)
        assert expected[0]["run"]["best_step"] == STEPS, "the weights compared must be the last"
        moments, same = Counter(), 0
        for _ in range(arguments.kills):
            moments[kill(path, seconds, chance)] += 1
            process = multiprocessing.Process(target=open_and_resume, args=(path,))
            process.start()
            process.join()
            same += process.exitcode == 0 and outcome(path) == expected
    print("Killed " + ", ".join(f"{count} {moment}" for moment, count in moments.most_common()))
    print(f"{same} of {arguments.kills} opened, and resumed to the weights of an unbroken run")
    sys.exit(same < arguments.kills)


if __name__ == "__main__":
    main()
