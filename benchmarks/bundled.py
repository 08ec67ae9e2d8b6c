"""Train the French-English model that ships in the package, and put it there.

    python benchmarks/bundled.py DATA WORK

WORK keeps the run, so a stopped one goes on. The weights ship as float16, to stay under 10 MB, and
the manifest's scores are measured again on that copy.
"""

import argparse
from pathlib import Path

import numpy as np

import rennet
from rennet import folder
from rennet.corpus.read import read
from rennet.scoring import score

STEPS = 4500


def package(trained: Path, dev: Path) -> None:
    saved = folder.open_model(trained)
    halved = {name: array.astype(np.float16) for name, array in saved.weights.items()}
    folder.BUNDLED.mkdir(exist_ok=True)
    files = {
        "weights": folder.store_arrays(folder.BUNDLED, "weights", halved),
        "source": folder.store(folder.BUNDLED, "source", saved.source.suffix, saved.source.data),
        "target": folder.store(folder.BUNDLED, "target", saved.target.suffix, saved.target.data),
    }
    manifest = saved.manifest.model_copy(update={"files": files})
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
    rennet.train(
        arguments.data / "tatoeba/fra-eng.train.tsv.gz",
        arguments.work,
        dev=dev,
        source_language="fr",
        target_language="en",
        steps=STEPS,
        resume=True,
        threads=arguments.threads,
    )
    package(arguments.work, dev)


if __name__ == "__main__":
    main()
