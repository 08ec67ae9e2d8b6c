"""Where the time goes, in training on Multi30k German to English and in decoding its dev set.

    python benchmarks/shares.py DATA MODEL

MODEL is a German-English model. Training is profiled with its settings, by PyTorch's profiler.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import torch

import rennet
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read
from rennet.engines.onnx.engine import OnnxEngine
from rennet.folder import read_manifest
from rennet.training.step import Trainer
from rennet.translate import raw

LANGUAGES = {"source_language": "de", "target_language": "en"}
PROFILED = range(10, 20)  # steps, which sample the output layer
PRODUCTS = {"aten::mm", "aten::addmm", "aten::addmm_", "aten::bmm", "aten::baddbmm"}


def training(data: Path, model: Path) -> Counter[str]:
    seconds, step = Counter[str](), Trainer.step

    def profiled(trainer, rows, run, share):
        if run.steps not in PROFILED:
            return step(trainer, rows, run, share)
        with torch.profiler.profile() as profile:
            loss = step(trainer, rows, run, share)
        for event in profile.key_averages():
            kind = "matrix products" if event.key in PRODUCTS else "the rest"
            seconds[kind] += event.self_cpu_time_total / 1e6
        return loss

    config = read_manifest(model).settings.model_dump()
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(Trainer, "step", profiled):
        options = {"dev": [("Ein Hund.", "A dog.")], "steps": 25, "threads": 2, "quiet": True}
        rennet.train(data / "train", folder, config=config, **options, **LANGUAGES)
    return seconds


def translating(data: Path, model: Path, beam: int) -> Counter[str]:
    seconds = Counter[str]()

    def timed(name, function):
        def call(*arguments, **keywords):
            start = time.perf_counter()
            result = function(*arguments, **keywords)
            seconds[name] += time.perf_counter() - start
            return result

        return call

    parts = {
        "encoder": (OnnxEngine, "start"),
        "decoder steps": (OnnxEngine, "step"),
        "search": (raw, "pruned_search"),
    }
    sources = read(data / "val", Reading(**LANGUAGES)).sources
    with ExitStack() as stack:
        for name, place in parts.items():
            stack.enter_context(mock.patch.object(*place, timed(name, getattr(*place))))
        timed("text", rennet.load(model, threads=1).translate)(sources, beam=beam)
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
