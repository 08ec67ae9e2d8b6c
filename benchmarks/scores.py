"""Each attention score in the default model, after 150 steps on 6,000 Tatoeba pairs.

python benchmarks/scores.py DATA WORK
"""

import argparse
from pathlib import Path

import rennet
from rennet.corpus.read import read

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("work", type=Path)
arguments = parser.parse_args()

corpus = read(arguments.data / "tatoeba/fra-eng.train.tsv.gz")
pairs = list(zip(corpus.sources, corpus.targets, strict=True))[20::21][:6000]
dev = arguments.data / "tatoeba/fra-eng.dev.tsv"
scores = ["dot", "luong", "bahdanau", f"{Path(__file__).parents[1]}/examples/cosine.py:Cosine"]
print(rennet.compare(pairs, arguments.work, dev=dev, attention=scores, steps=150, threads=1))
