"""Gather the bundled French-English model's data, train it, score it, and put it in the package.

    python benchmarks/bundled.py DATA WORK gather
    python benchmarks/bundled.py DATA WORK train --minutes N
    python benchmarks/bundled.py DATA WORK pack score

`gather` downloads packages with apt-get, npm and pip, and T5-small. Each step keeps its files in
WORK.
"""

import argparse
import csv
import random
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
from command import rennet as command
from comparison.environment import TORCH, Environment
from french import frames, sources
from rapidfuzz import fuzz, process

import rennet
from rennet import folder
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read

WRITTEN = Path(__file__).with_name("french")
LANGUAGES = "--from", "fr", "--to", "en"
NEAR = 85  # the similarity from which a source is a near copy of a test sentence
HELD_OUT = 300  # pairs of the press and of TICO-19, for the dev set
SETTINGS = {
    "first": "[model]\nmembers = 1\n",  # a second would not fit in 15 MB
    "second": """[model]
dropout = 0.1
[recipe]
consistency = 0
rehearsal = false
batch_size = 3000
learning_rate = 0.004
muon_rate = 0.007
weight_decay = 0.02
warmup_steps = 50
""",
}


def pairs_in(path):
    corpus = read(path, Reading(source_language="fr", target_language="en"))
    return list(zip(corpus.sources, corpus.targets, strict=True))


def written(name):
    with (WRITTEN / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return [tuple(row) for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def save(path, pairs):
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), "utf-8")
    print(f"{path.name}: {len(pairs):,}", flush=True)


def plain(text):
    return " ".join(re.findall(r"\w+", text.lower()))


def unseen(pairs, scored):
    """Without those that share a side with a scored pair, or nearly an everyday test's source."""
    taken = {plain(side) for pair in scored for side in pair}
    tests = [plain(row[0]) for row in written("test")[1:]]
    texts = [plain(source) for source, _ in pairs]
    near = process.cdist(texts, tests, scorer=fuzz.ratio, score_cutoff=NEAR, dtype=np.uint8).any(1)
    return [
        pair
        for pair, text, is_near in zip(pairs, texts, near, strict=True)
        if not (is_near or text in taken or plain(pair[1]) in taken)
    ]


def packages(work):
    root = work / "packages"
    if not (root / "usr").exists():
        root.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "download", *sources.PACKAGES.split()], cwd=root, check=True)
        subprocess.run(["npm", "pack", sources.SPEECHES], cwd=root, check=True)
        for package in root.glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, root], check=True)
    return root


def back_translated(work, english):
    home = work / "t5"
    home.mkdir(exist_ok=True)
    (home / "english.txt").write_text("".join(f"{text}\n" for text in english), "utf-8")
    needs = [TORCH, "transformers", "sentencepiece", "pyyaml", "setuptools"]
    script = [WRITTEN / "backtranslate.py", home]
    Environment(home, "ctranslate2", needs).run(script, home / "log")
    french = (home / "french.txt").read_text("utf-8").split("\n")[:-1]
    found = (pair for pair in zip(french, english, strict=False) if "<unk>" not in pair[0])
    return [(s, t) for s, t in found if 0.7 < len(s) / len(t) < 1.9 and fuzz.ratio(s, t) < 90]


def gather(arguments):
    data, work, chance = arguments.data, arguments.work, random.Random(1)
    train, newer, dev, test = (
        pairs_in(data / f"tatoeba/fra-eng.{part}")
        for part in ("train.tsv.gz", "2019.tsv.gz", "dev.tsv", "test.tsv")
    )
    main = [*train, *newer, *written("everyday"), *written("labels"), *frames.pairs()]
    for pairs in (written("press"), pairs_in(data / "tico19/en-fr.tmx.gz")):
        chance.shuffle(pairs)
        dev, main = dev + pairs[:HELD_OUT], main + pairs[HELD_OUT:]
    root = packages(work)
    files = {"main": main, "messages": sources.messages(root)}
    files |= {
        "words": written("words") + sources.names(),
        "english": back_translated(work, sources.english(root)),
    }
    for name, pairs in files.items():
        save(work / f"{name}.tsv", unseen(pairs, dev + test))
    save(work / "dev.tsv", dev)


def training(arguments, stage, minutes):
    work = arguments.work
    (work / f"{stage}.toml").write_text(SETTINGS[stage])
    files = {"--dev": "dev.tsv", "--words": "words.tsv", "--config": f"{stage}.toml", "-o": stage}
    files = [*files.items(), ("--extra", "english.tsv"), ("--extra", "messages.tsv")]
    options = [word for flag, name in files for word in (flag, work / name)]
    options += ["--minutes", minutes, "--threads", arguments.threads, "--resume"]
    return ["train", work / "main.tsv", *LANGUAGES, *options]


def train(arguments):
    """A run by the rule is stopped halfway, while its rates are still high. The model is then far
    from knowing this much text by heart, so the second half has more text and less regularising."""
    half = arguments.minutes / 2
    if not (arguments.work / "first").exists():
        words = map(str, training(arguments, "first", arguments.minutes))
        with suppress(subprocess.TimeoutExpired):
            subprocess.run([sys.executable, "-m", "rennet", *words], check=True, timeout=60 * half)
    command(*training(arguments, "second", half), "--init", arguments.work / "first")


def pack(arguments):
    """The weights ship as float16, and the manifest names no path of the machine that trained."""
    saved = folder.open_model(model := arguments.work / "second")
    halved = {name: array.astype(np.float16) for name, array in saved.weights.items()}
    files = {"weights": folder.store_arrays(folder.BUNDLED, "weights", halved)}
    for role in ("source", "target", "seen", "lexicon"):
        suffix = Path(saved.manifest.files[role].name).suffix
        data = folder.read_stored(model, saved.manifest, role)
        files[role] = folder.store(folder.BUNDLED, role, suffix, data)
    added = [
        each.model_copy(update={"name": Path(each.name).name}) for each in saved.manifest.additions
    ]
    changes = {"files": files, "additions": tuple(added)}
    folder.commit(folder.BUNDLED, saved.manifest.model_copy(update=changes))
    print(f"{sum(file.stat().st_size for file in folder.BUNDLED.iterdir()) / 1e6:.1f} MB")


def score(arguments):
    """Of the model in the package. Everyday outputs that have no verdict yet are written out."""
    everyday = [row[:2] for row in written("test")[1:]]
    dev = pairs_in(arguments.work / "dev.tsv")
    sets = {f"Tatoeba {p}": arguments.data / f"tatoeba/fra-eng.{p}.tsv" for p in ("dev", "test")}
    sets |= {"Press": dev[-2 * HELD_OUT : -HELD_OUT], "TICO-19": dev[-HELD_OUT:]}
    for name, pairs in (sets | {"Everyday": everyday}).items():
        (row,) = rennet.evaluate(pairs, "bundled", quiet=True)
        print(f"{name}: BLEU {row['bleu']:.1f}, chrF {row['chrf']:.1f}")
    verdicts = {(source, output): verdict for source, output, verdict in written("judged")}
    found = rennet.load().translate([source for source, _ in everyday])
    pairs = [(each.source, each.text) for each in found]
    print(dict(Counter(verdicts.get(pair, "not judged") for pair in pairs)))
    save(arguments.work / "not-judged.tsv", [pair for pair in pairs if pair not in verdicts])


STEPS = {step.__name__: step for step in (gather, train, pack, score)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("steps", nargs="+", choices=STEPS)
    parser.add_argument("--minutes", type=float, default=121)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    arguments.work = arguments.work.resolve()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.steps:
        STEPS[name](arguments)


if __name__ == "__main__":
    main()
