"""Published tasks on small data, with no option but the languages, the dev set and the budget.

    python benchmarks/small_data.py DATA WORK TASK... [--dev-only] [--one-thread]

Minutes are minutes at 200 GFLOPS. WORK keeps the models, and a finished one is only scored.
`--one-thread` halves each run's cores, and trains two at a time.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import machine
from command import rennet
from comparison.bench import empty_folder


class Task(NamedTuple):
    minutes: float
    train: list[str]
    dev: list[str]
    test: list[str]
    languages: tuple[str, ...] = ()
    tokenize: str | None = None


def captions(language: str, minutes: float) -> Task:
    sets = ([f"multi30k/{part}.lc.tok.{side}.gz" for side in ("en", language)] for part in PARTS)
    return Task(minutes, *sets, ("en", language), "none")


def spelling(language: str) -> Task:
    return Task(10, *([f"g2p/{language}_{part}.tsv.gz"] for part in ("train", "dev", "test")))


PARTS = ("train", "val", "test")
G2P = ("arm_e", "bul", "dut", "fre", "geo", "hbs_latn", "hun", "jpn_hira", "kor", "vie_hanoi")
TASKS = {
    "en-de-20": captions("de", 20),
    "en-de-60": captions("de", 60),
    "en-fr-20": captions("fr", 20),
} | {language: spelling(language) for language in G2P}


def run(arguments: argparse.Namespace, scale: float, name: str) -> dict:
    task, model = TASKS[name], arguments.work / name
    train, dev, test = ([arguments.data / file for file in files] for files in task[1:4])
    common = ["--threads", 1 if arguments.one_thread else 2]
    if task.languages:
        common += ["--from", task.languages[0], "--to", task.languages[1]]
    if not (model / "report.html").exists():
        empty_folder(model)  # a stopped run starts again, as its minutes would not be quiet ones
        options = ["--minutes", round(task.minutes * scale, 2), *common]
        rennet(
            "train", *train, *(w for file in dev for w in ("--dev", file)), "-o", model, *options
        )
    manifest = json.loads((model / "manifest.json").read_text("utf-8"))
    row = {"task": name, "seconds": round(manifest["run"]["seconds"]), "dev": manifest["scores"]}
    if not arguments.dev_only:
        common += ["--tokenize", task.tokenize] if task.tokenize else []
        row["test"] = json.loads(rennet("evaluate", *test, "-m", model, "--json", *common).output)
    print(json.dumps(row), flush=True)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("tasks", nargs="+", choices=[*TASKS, "g2p"])
    parser.add_argument("--dev-only", action="store_true", help="leave the test sets alone")
    parser.add_argument("--one-thread", action="store_true")
    arguments = parser.parse_args()
    names = [name for task in arguments.tasks for name in (G2P if task == "g2p" else [task])]
    rate = machine.gflops()
    print(f"{machine.describe()}: {rate:.0f} GFLOPS", flush=True)
    with ThreadPoolExecutor(2 if arguments.one_thread else 1) as pool:
        rows = list(pool.map(partial(run, arguments, machine.REFERENCE_GFLOPS / rate), names))
    if "g2p" in arguments.tasks:
        for part in ("dev",) if arguments.dev_only else ("dev", "test"):
            rates = [row[part]["wer"] for row in rows if row["task"] in G2P]
            print(f"Mean {part} word error rate: {mean(rates):.2f}")


if __name__ == "__main__":
    main()
