"""The textbook's model on Multi30k German to English, with each score, and once bidirectional.

    python benchmarks/textbook.py DATA WORK

Leaves the comparison page in WORK, and prints test BLEU with 95% intervals, by length too.
"""

import argparse
from pathlib import Path

from command import rennet as command

import rennet
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read
from rennet.scoring import score
from rennet.scoring.lengths import bands, by_length, source_lengths
from rennet.scoring.metrics import BLEU

VARIANTS = Path(__file__).parent / "variants" / "textbook"
NAMES = ("none", "luong", "bahdanau", "bidirectional")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("work", type=Path)
arguments = parser.parse_args()
data, work, languages = arguments.data / "multi30k", arguments.work, ("--from", "de", "--to", "en")

configs = [word for name in NAMES for word in ("--config", VARIANTS / f"{name}.toml")]
budget = ("--steps", 2000, "--threads", 1, "--resume")
command("compare", data / "train", "--dev", data / "val", "-o", work, *configs, *budget, *languages)
models = [word for name in NAMES for word in ("-m", work / name)]
print(command("evaluate", data / "test", *models, *languages).output)

test = read(data / "test", Reading(source_language="de", target_language="en"))
groups = bands(source_lengths(test.sources)[0])
print("source words:", *(f"{band.label} ({len(band.rows)} sentences)" for band in groups))
for name in NAMES:
    texts = [each.text for each in rennet.load(work / name).translate(test.sources)]
    estimates = by_length(BLEU, score(texts, test.targets).statistics(BLEU), groups)
    print(
        name,
        *(f"{each.value:.1f} ({each.low:.1f}–{each.high:.1f})" for each in estimates),
        sep=" | ",
    )
