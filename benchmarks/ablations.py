"""Variants of the recipe on Multi30k German to English, scored on its dev set.

    python benchmarks/ablations.py DATA WORK GROUP...
    python benchmarks/ablations.py DATA WORK "6 model.dropout=0.2 recipe.batch_size=3000"...

A variant is a number of epochs and some settings, laid over BASE. Two train at a time, on one
thread each. Budgets are in epochs, so a busy machine changes the seconds and not the scores. WORK
keeps the models, and a finished one is only reported.
"""

import argparse
import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from command import rennet
from comparison.bench import empty_folder

BASE = {
    "model.hidden_size": 192,
    "model.dropout": 0.1,
    "text.source_pieces": 8000,
    "recipe.batch_size": 1500,
    "recipe.averaged": "false",
    "recipe.joined": "false",
    "recipe.subword_sampling": 0,
    "recipe.consistency": 0,
    "recipe.tuned_search": "false",
}
GROUPS: dict[str, list[str]] = {}


def run(data: Path, work: Path, variant: str) -> None:
    epochs, *changes = variant.split()
    folder = work / re.sub(r"\W+", "-", variant)
    if not (folder / "model/report.html").exists():
        settings = BASE | dict(change.split("=") for change in changes)
        config = empty_folder(folder) / "settings.toml"
        config.write_text("".join(f"{name} = {value}\n" for name, value in settings.items()))
        corpus = (
            data / "multi30k/train",
            "--dev",
            data / "multi30k/val",
            "--from",
            "de",
            "--to",
            "en",
        )
        options = "--epochs", epochs, "--config", config, "--threads", 1
        rennet("train", *corpus, "-o", folder / "model", *options)
    manifest = json.loads((folder / "model/manifest.json").read_text("utf-8"))
    done, scores = manifest["run"], manifest["scores"]
    print(
        f"| `{variant}` | {done['parameters'] / 1e6:.1f}M | {done['seconds']:.0f} "
        f"| {done['best_loss']:.3f} | {scores['bleu']:.1f} | {scores['chrf']:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("variants", nargs="+", help=f"variants, or groups: {', '.join(GROUPS)}")
    arguments = parser.parse_args()
    variants = [each for name in arguments.variants for each in GROUPS.get(name, [name])]
    print("| Variant | Parameters | Seconds | Dev loss | Dev BLEU | Dev chrF |", flush=True)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(run, arguments.data, arguments.work), variants))


if __name__ == "__main__":
    main()
