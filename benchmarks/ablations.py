"""Variants of the recipe, scored on dev data.

    python benchmarks/ablations.py DATA WORK GROUP...
    python benchmarks/ablations.py DATA WORK "de-en 6 model.dropout=0.2 recipe.batch_size=3000"...

A variant is a corpus, a number of epochs and some settings, laid over that corpus's own. The
corpus is Multi30k's `de-en`, or the name of a word list in g2p/. Each variant trains on one thread.
Budgets are in epochs, so a busy machine changes the seconds and not the scores. WORK keeps the
models, and a finished one is only reported.

Two names are not settings. `both_ways_first=N` starts from a model of N epochs in both directions.
`teachers=A,B` distils from the variants in those folders of WORK.
"""

import argparse
import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from command import rennet
from comparison.bench import empty_folder

from rennet.corpus.pairs import Reading
from rennet.corpus.read import read

PLAIN = {"model.members": 1, "recipe.averaged": "false", "recipe.consistency": 0}
FOR_SENTENCES = PLAIN | {
    "model.hidden_size": 192,
    "model.dropout": 0.1,
    "text.source_pieces": 8000,
    "recipe.batch_size": 1500,
    "recipe.joined": "false",
    "recipe.subword_sampling": 0,
    "recipe.tuned_search": "false",
}
FOR_WORDS = PLAIN | {
    "model.dropout": 0.3,
    "recipe.averaged": "true",
    "recipe.learning_rate": 0.012,
    "recipe.muon_rate": 0.03,
}
AVERAGED, CONSISTENT = "recipe.averaged=true", "recipe.consistency=1"
GROUPS = {
    "long": [
        "de-en 4",
        "de-en 8 model.dropout=0.15",
        f"de-en 16 model.dropout=0.25 {AVERAGED}",
        "de-en 4 both_ways_first=2 text.source_pieces=12000 text.target_pieces=7000 "
        "recipe.learning_rate=0.006 recipe.muon_rate=0.012",
        f"de-en 4 {CONSISTENT}",
        f"de-en 8 model.dropout=0.1 {CONSISTENT}",
        "de-en 8 model.dropout=0.15 recipe.consistency=2",
        f"de-en 8 model.dropout=0.2 {CONSISTENT} {AVERAGED}",
        f"de-en 16 model.dropout=0.25 {AVERAGED} {CONSISTENT}",
    ],
    "words": [
        "hbs_latn 20",
        "hbs_latn 60",
        f"hbs_latn 20 {CONSISTENT}",
        "hbs_latn 20 model.members=4",
        "dut 20",
        f"dut 20 {CONSISTENT}",
    ],
}


def corpus(data: Path, name: str) -> tuple[list, dict]:
    """Its arguments to `rennet train`, and its settings."""
    if name == "de-en":
        files = [data / "multi30k/train", "--dev", data / "multi30k/val"]
        return [*files, "--from", "de", "--to", "en"], FOR_SENTENCES
    train, dev = (data / f"g2p/{name}_{part}.tsv.gz" for part in ("train", "dev"))
    return [train, "--dev", dev], FOR_WORDS


def train(folder: Path, files: list, epochs: str, settings: dict) -> Path:
    config = empty_folder(folder) / "settings.toml"
    config.write_text("".join(f"{name} = {value}\n" for name, value in settings.items()))
    options = "--epochs", epochs, "--config", config, "--threads", 1
    rennet("train", *files, "-o", folder / "model", *options)
    return folder / "model"


def both_ways(data: Path, folder: Path) -> list:
    """Multi30k's pairs, and the same pairs turned round, as one corpus."""
    corpus = read(data / "multi30k/train", Reading(source_language="de", target_language="en"))
    one, other = corpus.sources, corpus.targets
    rows = (
        json.dumps({"source": s, "target": t})
        for s, t in zip(one + other, other + one, strict=True)
    )
    path = empty_folder(folder) / "both.jsonl"
    path.write_text("\n".join(rows))
    return [path]


def run(data: Path, work: Path, variant: str) -> None:
    name, epochs, *changes = variant.split()
    folder, (files, settings) = work / re.sub(r"\W+", "-", variant), corpus(data, name)
    settings = settings | dict(change.split("=") for change in changes)
    if not (folder / "model/report.html").exists():
        if first := settings.pop("both_ways_first", None):
            both = both_ways(data, work / f"{folder.name}-data")
            files += ["--init", train(work / f"{folder.name}-parent", both, first, settings)]
        for teacher in settings.pop("teachers", "").split(","):
            files += ["--distil", work / teacher / "model"] if teacher else []
        train(folder, files, epochs, settings)
    manifest = json.loads((folder / "model/manifest.json").read_text("utf-8"))
    done, scores = manifest["run"], manifest["scores"]
    score = scores["wer" if "wer" in scores else "bleu"]
    print(
        f"| `{variant}` | {done['parameters'] / 1e6:.1f}M | {done['seconds']:.0f} "
        f"| {done['best_loss']:.3f} | {score:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("variants", nargs="+", help=f"variants, or groups: {', '.join(GROUPS)}")
    parser.add_argument("--jobs", type=int, default=2, help="variants at a time (2)")
    arguments = parser.parse_args()
    variants = [each for name in arguments.variants for each in GROUPS.get(name, [name])]
    print("| Variant | Parameters | Seconds | Dev loss | Dev BLEU or word error rate |", flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        list(pool.map(partial(run, arguments.data, arguments.work), variants))


if __name__ == "__main__":
    main()
