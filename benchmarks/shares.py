"""Where the time goes, in training on Multi30k German to English and in decoding its dev set.

    python benchmarks/shares.py DATA MODEL

MODEL is a German-English model. Training is timed with its settings.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import rennet
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read
from rennet.engines.onnx.engine import OnnxEngine
from rennet.folder import read_manifest
from rennet.training import step
from rennet.training.fused import passes
from rennet.training.fused import step as fused_step
from rennet.training.step import Trainer
from rennet.translate import raw

LANGUAGES = {"source_language": "de", "target_language": "en"}


STEPS = 60


@contextmanager
def timing(parts: dict, seconds: Counter[str]):
    """Add the time of each call of these functions to `seconds`."""

    def timed(name, function):
        def call(*arguments, **keywords):
            start = time.perf_counter()
            result = function(*arguments, **keywords)
            seconds[name] += time.perf_counter() - start
            return result

        return call

    with ExitStack() as stack:
        for name, place in parts.items():
            stack.enter_context(mock.patch.object(*place, timed(name, getattr(*place))))
        yield


def training(data: Path, model: Path) -> Counter[str]:
    """In float32, on one thread. Muon's orthogonalisation is products too, and is counted apart."""
    seconds = Counter[str]()
    parts = {
        "matrix products": (passes, "_multiply"),
        "Muon's products": (fused_step, "descend"),
        "the rest": (Trainer, "step"),
    }
    config = read_manifest(model).settings.model_dump()
    options = {"dev": [("Ein Hund.", "A dog.")], "steps": STEPS, "threads": 1, "quiet": True}
    with timing(parts, seconds), mock.patch.object(step, "has_bfloat16", return_value=False):
        for _ in ("to load the kernels", "to count"):
            seconds.clear()
            with tempfile.TemporaryDirectory() as folder:
                rennet.train(data / "train", folder, config=config, **options, **LANGUAGES)
    seconds["the rest"] -= seconds["matrix products"] + seconds["Muon's products"]
    return seconds


def translating(data: Path, model: Path, beam: int) -> Counter[str]:
    seconds, translator = Counter[str](), rennet.load(model, threads=1)
    parts = {
        "encoder": (OnnxEngine, "start"),
        "decoder steps": (OnnxEngine, "step"),
        "search": (raw, "pruned_search"),
        "text": (translator, "translate"),
    }
    sources = read(data / "val", Reading(**LANGUAGES)).sources
    with timing(parts, seconds):
        translator.translate(sources, beam=beam)
    seconds["text"] -= seconds["search"]  # each holds the next
    seconds["search"] -= seconds["encoder"] + seconds["decoder steps"]
    return seconds


def show(title: str, seconds: Counter[str]) -> None:
    shares = (f"{name} {value / seconds.total():.0%}" for name, value in seconds.most_common())
    print(f"{title}: {', '.join(shares)}")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("model", type=Path)
arguments = parser.parse_args()
for width in (1, 5):
    show(f"Beam {width}", translating(arguments.data / "multi30k", arguments.model, width))
show("Training", training(arguments.data / "multi30k", arguments.model))
