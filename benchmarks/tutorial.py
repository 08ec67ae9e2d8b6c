"""The tutorial's model on its classic subset, under its own two recipes and under ours.

    python benchmarks/tutorial.py DATA WORK sgd adam muon

About 1,000 pairs that share no sentence with the rest are the test set. Training holds a dev set
out of the rest. Every recipe runs on one thread.
"""

import argparse
from pathlib import Path

from command import rennet

from rennet.corpus.clean import clean
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read, read_pairs
from rennet.corpus.split import split_pairs
from rennet.tokens.preparation import in_classic_subset, tutorial

VARIANTS = Path(__file__).parent / "variants" / "tutorial"


def write_split(data: Path, work: Path) -> None:
    corpus = read(data / "tatoeba/data.zip", Reading(source_language="fr", target_language="en"))
    pairs = zip(map(tutorial, corpus.sources), map(tutorial, corpus.targets), strict=True)
    train, test = [pair for pair in pairs if in_classic_subset(*pair)], []
    while len(test) < 900:
        pairs = read_pairs(train, None, Reading())
        clean(pairs.statistics)
        split = split_pairs(pairs, seed=1)
        train = list(zip(split.train.sources, split.train.targets, strict=True))
        test += zip(split.dev.sources, split.dev.targets, strict=True)
    work.mkdir(parents=True, exist_ok=True)
    for name, rows in (("train", train), ("test", test)):
        (work / f"{name}.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("recipes", nargs="+", choices=["sgd", "adam", "muon"])
    arguments = parser.parse_args()
    work = arguments.work
    if not (work / "test.tsv").exists():
        write_split(arguments.data, work)
    for recipe in arguments.recipes:
        options = ("--threads", 1, *(("--steps", 1100) if recipe == "muon" else ()))
        config = VARIANTS / f"{recipe}.toml"
        run = rennet("train", work / "train.tsv", "-o", work / recipe, "--config", config, *options)
        print(
            recipe,
            *options,
            f"took {run.seconds:.0f} s, {run.processor_seconds:.0f} s of processor",
        )
        print(rennet("evaluate", work / "test.tsv", "-m", work / recipe).output, flush=True)


if __name__ == "__main__":
    main()
