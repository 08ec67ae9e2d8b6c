"""Put the French-English model that small_data.py has trained into the package.

    python benchmarks/small_data.py DATA WORK fra-eng
    python benchmarks/bundled.py DATA WORK

The weights ship as float16, to stay under 10 MB, and the manifest's scores are measured again on
that copy.
"""

import argparse
from pathlib import Path

import numpy as np

import rennet
from rennet import folder
from rennet.corpus.read import read
from rennet.scoring import score


def copy_halved(model: Path) -> folder.Manifest:
    saved = folder.open_model(model)
    halved = {name: array.astype(np.float16) for name, array in saved.weights.items()}
    files = {"weights": folder.store_arrays(folder.BUNDLED, "weights", halved)}
    for role in ("source", "target", "seen"):
        suffix = Path(saved.manifest.files[role].name).suffix
        data = folder.read_stored(model, saved.manifest, role)
        files[role] = folder.store(folder.BUNDLED, role, suffix, data)
    manifest = saved.manifest.model_copy(update={"files": files})
    folder.commit(folder.BUNDLED, manifest)
    return manifest


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    manifest = copy_halved(arguments.work / "fra-eng")
    pairs = read(arguments.data / "tatoeba/fra-eng.dev.tsv")
    scores = score([each.text for each in rennet.load().translate(pairs.sources)], pairs.targets)
    figures = manifest.scores | {name: getattr(scores, name) for name in ("bleu", "chrf", "exact")}
    folder.commit(folder.BUNDLED, manifest.model_copy(update={"scores": figures}))
    print(figures)


if __name__ == "__main__":
    main()
