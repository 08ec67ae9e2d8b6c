"""The pictures in the README and the docs.

python benchmarks/pictures.py TEXTBOOK_WORK
"""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

import rennet
from rennet.report.charts import History

IMAGES = Path(__file__).parents[1] / "docs" / "images"
GERMAN = "Ein Mann mit einem roten Hut spielt auf der Straße Gitarre."


def curves(work: Path) -> None:
    figure = Figure((9, 3.3), layout="constrained")
    left, right = figure.subplots(1, 2)
    for variant in json.loads((work / "results.json").read_bytes())["variants"]:
        name, bands = variant["name"], variant["by_length"]
        left.plot(*zip(*History(work / name).curve("dev_loss"), strict=True), label=name)
        labels = [f"{band['shortest']}–{band['longest']}" for band in bands]
        right.plot(labels, [band["value"] for band in bands], marker="o")
        right.fill_between(
            labels, *([band[k] for band in bands] for k in ("low", "high")), alpha=0.15
        )
    left.set(xlabel="steps", ylabel="dev loss")
    right.set(xlabel="words in the source", ylabel="dev BLEU, with 95% intervals")
    left.legend(frameon=False)
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(IMAGES / "textbook.png", dpi=130)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("work", type=Path)
work = parser.parse_args().work
curves(work)
for name in ("luong", "bahdanau", "bidirectional"):
    rennet.load(work / name).translate(GERMAN).heatmap().save(IMAGES / f"{name}.png")
french = rennet.load().translate("Elle a acheté une voiture rouge hier.")
french.heatmap().save(IMAGES / "attention.png")
