"""Train the French-English model that ships in the package, and put it there.

    python benchmarks/bundled.py DATA WORK

A long run is followed by a short, gentle one on fresh copy examples. WORK keeps both, so a stopped
one goes on. The weights ship as float16, to stay under 10 MB, and the manifest's scores are
measured again on that copy.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

import rennet
from rennet import folder
from rennet.corpus.read import read
from rennet.scoring import score

GENTLE = {"recipe": {"learning_rate": 0.0015, "muon_rate": 0.002}}


def package(first: Path, second: Path, dev: Path) -> None:
    saved, before = folder.open_model(second), folder.read_manifest(first).run
    run = saved.manifest.run
    totals = {
        name: getattr(before, name) + getattr(run, name) for name in ("steps", "pairs", "seconds")
    }
    run = run.model_copy(update=totals | {"best_step": before.steps + run.best_step})
    halved = {name: array.astype(np.float16) for name, array in saved.weights.items()}
    folder.BUNDLED.mkdir(exist_ok=True)
    files = {
        "weights": folder.store_arrays(folder.BUNDLED, "weights", halved),
        "source": folder.store(folder.BUNDLED, "source", saved.source.suffix, saved.source.data),
        "target": folder.store(folder.BUNDLED, "target", saved.target.suffix, saved.target.data),
    }
    manifest = saved.manifest.model_copy(update={"files": files, "run": run})
    folder.commit(folder.BUNDLED, manifest)
    pairs = read(dev)
    scores = score([each.text for each in rennet.load().translate(pairs.sources)], pairs.targets)
    figures = manifest.scores | {name: getattr(scores, name) for name in ("bleu", "chrf", "exact")}
    folder.commit(folder.BUNDLED, manifest.model_copy(update={"scores": figures}))
    print(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    dev = arguments.data / "tatoeba/fra-eng.dev.tsv"
    data = arguments.data / "tatoeba/fra-eng.train.tsv.gz"
    languages = {"source_language": "fr", "target_language": "en"}
    train = partial(
        rennet.train, data, dev=dev, resume=True, threads=arguments.threads, **languages
    )
    first, second = arguments.work / "first", arguments.work / "second"
    train(first, steps=4500)
    train(second, steps=300, init=first, seed=2, config=GENTLE)
    package(first, second, dev)


if __name__ == "__main__":
    main()
