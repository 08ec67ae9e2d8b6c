"""The textbook's model on Multi30k German to English, with each score, and once bidirectional.

    python benchmarks/textbook.py DATA WORK [--ours]

Leaves the comparison page in WORK, and prints test BLEU with 95% intervals, by length too.
With --ours, the three scores get our recipe, and an eighth of the steps.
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

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("work", type=Path)
parser.add_argument("--ours", action="store_true")
arguments = parser.parse_args()
data, work, languages = arguments.data / "multi30k", arguments.work, ("--from", "de", "--to", "en")

names = ["none", "luong", "bahdanau"]
if arguments.ours:
    configs = ["--config", VARIANTS / "muon.toml", "--attention", ",".join(names)]
else:
    names.append("bidirectional")
    configs = [word for name in names for word in ("--config", VARIANTS / f"{name}.toml")]
budget = ("--steps", 250 if arguments.ours else 2000, "--threads", 1, "--resume")
command("compare", data / "train", "--dev", data / "val", "-o", work, *configs, *budget, *languages)
models = [word for name in names for word in ("-m", work / name)]
print(command("evaluate", data / "test", *models, *languages).output)

test = read(data / "test", Reading(source_language="de", target_language="en"))
groups = bands(source_lengths(test.sources)[0])
print("source words:", *(f"{band.label} ({len(band.rows)} sentences)" for band in groups))
for name in names:
    texts = [each.text for each in rennet.load(work / name).translate(test.sources)]
    estimates = by_length(BLEU, score(texts, test.targets).statistics(BLEU), groups)
    print(
        name,
        *(f"{each.value:.1f} ({each.low:.1f}–{each.high:.1f})" for each in estimates),
        sep=" | ",
    )
