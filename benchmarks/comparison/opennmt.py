"""OpenNMT-py as a peer: a bidirectional GRU of 256 with additive attention and input feeding."""

import json
import math
import re
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from comparison import pieces
from comparison.bench import Bench, Figures
from comparison.environment import TORCH, Environment

WARM_UP_STEPS = 3
PROBE_STEPS = 25
CHECKPOINTS = 10
MARGIN = 1.05  # the probe is rough, and the peer should have no less than its budget

_NEEDS = [
    TORCH, "configargparse", "fasttext-wheel", "numpy", "pyahocorasick", "pyonmttok>=1.37,<2",
    "pyyaml", "rapidfuzz", "sacrebleu", "sentencepiece", "six", "spacy",
]  # fmt: skip
_RECIPE = {
    "encoder_type": "brnn", "rnn_type": "GRU", "layers": 1, "hidden_size": 256,
    "word_vec_size": 256, "global_attention": "mlp", "input_feed": 1, "dropout": [0.2],
    "label_smoothing": 0.1, "optim": "adam", "learning_rate": 0.003, "batch_type": "tokens",
    "batch_size": 2400, "normalization": "tokens", "seed": 1, "report_every": 1,
    "num_workers": 0,  # a loading process would be a third thread
}  # fmt: skip
_START = re.compile(r"^\[(.{23}) INFO\] Start training loop", re.MULTILINE)
_REPORT = re.compile(r"^\[(.{23}) INFO\] Step +\d+/.* sents: +(\d+);", re.MULTILINE)


class Log(NamedTuple):
    parameters: int
    seconds: list[float]  # at the end of each step, since the training loop began
    pairs: list[int]  # in each step

    @property
    def steady_seconds(self) -> float:
        return self.seconds[-1] - self.seconds[WARM_UP_STEPS - 1]

    @property
    def steady_rate(self) -> float:
        return sum(self.pairs[WARM_UP_STEPS:]) / self.steady_seconds


class OpenNMT:
    """With `joint`, both languages share one set of pieces; without, each has as many to itself."""

    name = "OpenNMT-py 3.5.1"

    def __init__(self, bench: Bench, *, joint: bool = True) -> None:
        self.folder = bench.work / "opennmt"
        self.penalties = [
            {"length_penalty": "avg", "alpha": 1.0},
            {"length_penalty": "wu", "alpha": 1.0},
            {"length_penalty": "none", "alpha": 0.0},
        ]
        self.environment = Environment(self.folder, "OpenNMT-py==3.5.1", _NEEDS)
        self._bench = bench
        self._sides = {"src": "de", "tgt": "en"}
        self._pieces = dict.fromkeys(self._sides, pieces.JOINT) if joint else self._sides

    def train_for(self, seconds: float, folder: Path) -> Figures:
        """It counts in steps, so a short run first finds how many fit."""
        step_seconds = self.train(folder, WARM_UP_STEPS + PROBE_STEPS).steady_seconds / PROBE_STEPS
        every = math.ceil(MARGIN * seconds / step_seconds / CHECKPOINTS)
        log = self.train(
            folder, every * CHECKPOINTS, save_checkpoint_steps=every, keep_checkpoint=-1
        )
        saved = range(every, len(log.seconds) + 1, every)
        return {
            "parameters": log.parameters,
            "pairs": sum(log.pairs),
            "seconds": log.seconds[-1],
            "checkpoints": [(log.seconds[step - 1], f"model_step_{step}.pt") for step in saved],
        }

    def train(self, folder: Path, steps: int, **changes: Any) -> Log:
        """Train from the start. The learning rate is halved three times in the last 30%."""
        settings = _RECIPE | self._subwords() | self._corpus() | {
            "train_steps": steps,
            "start_decay_steps": steps * 7 // 10 + 1,
            "decay_steps": steps // 10 + 1,
            "save_model": folder / "model",
            "keep_checkpoint": 0,
        }  # fmt: skip
        config, log = folder / "config.yaml", folder / "train.log"
        config.write_text(json.dumps(settings | changes, default=str, indent=1))  # JSON is YAML
        self.environment.run(["-m", "onmt.bin.train", "-config", config], log)
        return _read_log(log.read_text("utf-8"))

    def translate(self, sources: list[str], searches: list[Figures]) -> list[Figures]:
        """A search may also hold `int8` and any of the peer's own options."""
        searches = [self._subwords() | search for search in searches]
        return self.environment.ask(
            "translate", sources=sources, warm_up=self._bench.warm_up(), searches=searches
        )

    def _corpus(self) -> Figures:
        texts = {
            f"path_{side}": pieces.training_text(self._bench, language)
            for side, language in self._sides.items()
        }
        return {
            "data": {"multi30k": texts},
            "bucket_size": texts["path_src"].read_bytes().count(b"\n"),  # sort a whole epoch
        } | {
            f"{side}_vocab": pieces.vocabulary(self._bench, name)
            for side, name in self._pieces.items()
        }

    def _subwords(self) -> Figures:
        return {"transforms": ["sentencepiece"]} | {
            f"{side}_subword_model": pieces.model(self._bench, name)
            for side, name in self._pieces.items()
        }


def _read_log(text: str) -> Log:
    start, reports = datetime.fromisoformat(_START.findall(text)[0]), _REPORT.findall(text)
    return Log(
        int(re.findall(r"number of parameters: (\d+)", text)[0]),
        [(datetime.fromisoformat(time) - start).total_seconds() for time, _ in reports],
        [int(pairs) for _, pairs in reports],
    )
