"""JoeyNMT as a peer, with the shape and the pieces that OpenNMT-py has.

It does not sort by length, which costs it over half its speed, so it gets its text ready sorted.
"""

import random
from pathlib import Path

import sentencepiece

from comparison import pieces
from comparison.bench import Bench, Figures, write_lines
from comparison.environment import TORCH, Environment

BATCH = 64  # pairs
CHECKPOINTS = 3

_NEEDS = [
    TORCH, "importlib_metadata", "matplotlib", "numpy", "packaging", "pandas", "plotly", "pyyaml",
    "sacrebleu", "sentencepiece==0.2.0", "subword-nmt", "tensorboard", "tqdm",
]  # fmt: skip
_SIDE = {
    "type": "recurrent", "rnn_type": "gru", "num_layers": 1, "dropout": 0.2,
    "embeddings": {"embedding_dim": 256, "scale": True},
}  # fmt: skip
_MODEL = {
    "initializer": "xavier_uniform",
    "embed_initializer": "xavier_uniform",
    "encoder": _SIDE | {"bidirectional": True, "hidden_size": 128},  # in each direction
    "decoder": _SIDE | {
        "hidden_size": 256, "attention": "bahdanau", "input_feeding": True, "init_hidden": "bridge",
        "hidden_dropout": 0.2,
    },
}  # fmt: skip
_TRAINING = {
    "optimizer": "adam", "learning_rate": 0.003, "learning_rate_min": 0, "label_smoothing": 0.1,
    "clip_grad_norm": 5.0, "normalization": "tokens", "batch_size": BATCH, "shuffle": False,
    "scheduling": "exponential", "decrease_factor": 1.0,  # the worker sets the rate, by the clock
    "epochs": 10**6, "logging_freq": 10, "validation_freq": 10**9,
}  # fmt: skip


class JoeyNMT:
    name = "JoeyNMT 2.3.0"

    def __init__(self, bench: Bench) -> None:
        self.folder = bench.work / "joeynmt"
        self.penalties = [{"beam_alpha": 1.0}]
        self.environment = Environment(self.folder, "joeynmt==2.3.0", _NEEDS)
        self._bench = bench

    def train_for(self, seconds: float, folder: Path) -> Figures:
        for language, lines in zip(("de", "en"), zip(*self._batched(), strict=True), strict=True):
            write_lines(folder / f"batches.{language}", list(lines))
        return self.environment.ask(
            "train", config=self._config(folder), seconds=seconds, checkpoints=CHECKPOINTS
        )

    def translate(self, sources: list[str], searches: list[Figures]) -> list[Figures]:
        config, warm_up = self._config(searches[0]["model"].parent), self._bench.warm_up()
        return self.environment.ask(
            "translate", config=config, sources=sources, warm_up=warm_up, searches=searches
        )

    def _batched(self) -> list[tuple[str, str]]:
        """The pairs, in shuffled batches of like length. The short batch comes last."""
        model = pieces.model(self._bench, pieces.JOINT)
        encode = sentencepiece.SentencePieceProcessor(model_file=str(model)).encode
        pairs = list(zip(self._bench.read("train.de"), self._bench.read("train.en"), strict=True))
        pairs.sort(key=lambda pair: (len(encode(pair[1])), len(encode(pair[0]))))
        *batches, last = (pairs[start : start + BATCH] for start in range(0, len(pairs), BATCH))
        random.Random(1).shuffle(batches)
        return [pair for batch in (*batches, last) for pair in batch]

    def _config(self, folder: Path) -> Figures:
        side = {
            "level": "bpe",
            "voc_file": pieces.vocabulary(self._bench, pieces.JOINT),
            "tokenizer_type": "sentencepiece",
            "tokenizer_cfg": {"model_file": pieces.model(self._bench, pieces.JOINT)},
        }
        data = {
            "train": folder / "batches", "dataset_type": "plain",
            "src": side | {"lang": "de"}, "trg": side | {"lang": "en"},
        }  # fmt: skip
        return {
            "name": "multi30k", "model_dir": folder, "use_cuda": False, "random_seed": 1,
            "data": data, "model": _MODEL, "training": _TRAINING, "testing": {},
        }  # fmt: skip
