"""OpenNMT-py as a peer on Multi30k German to English, in an environment of its own.

    python benchmarks/opennmt.py DATA --work FOLDER [--steps N] [--threads N]

DATA is the folder that holds multi30k/. This installs the peer under FOLDER and trains the model
that decoding_speed.py uses; whatever is there already is kept. On Linux it asks pip for PyTorch's
CPU build by name, so pip must know where that is: set PIP_EXTRA_INDEX_URL or PIP_FIND_LINKS.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import datetime
from os import environ
from pathlib import Path
from statistics import median
from typing import Any

import sentencepiece
from filelock import FileLock

NAME = "OpenNMT-py 3.5.1"
STEPS = 370  # about 45,000 pairs: what six minutes on two threads buy at 200 GFLOPS
PIECES = 4000

_TORCH = "torch==2.13.0+cpu" if sys.platform == "linux" else "torch==2.13.0"
# The peer asks for an older torch than ours, so its other needs are listed by hand.
_NEEDS = [
    "configargparse", "fasttext-wheel", "numpy", "pyahocorasick", "pyonmttok>=1.37,<2", "pyyaml",
    "rapidfuzz", "sacrebleu", "sentencepiece", "six", "spacy",
]  # fmt: skip
_RECIPE = {
    "encoder_type": "brnn", "rnn_type": "GRU", "layers": 1, "hidden_size": 256,
    "word_vec_size": 256, "global_attention": "mlp", "input_feed": 1, "dropout": [0.2],
    "label_smoothing": 0.1, "optim": "adam", "learning_rate": 0.003, "batch_type": "tokens",
    "batch_size": 2400, "normalization": "tokens", "seed": 1, "report_every": 1,
    "num_workers": 0,  # a loading process would be a third thread
}  # fmt: skip
_REPORT = re.compile(r"^\[(.{23}) INFO\] Step +(\d+)/.* sents: +(\d+);", re.MULTILINE)


def multi30k(data: Path, name: str) -> list[str]:
    """The lines of one file, such as `test.de`."""
    with gzip.open(data / "multi30k" / f"{name}.gz", "rt", encoding="utf-8") as file:
        return [line.strip() for line in file]


def write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def spread(values: list[float], digits: int = 0) -> str:
    """The median, then the least and the greatest."""
    middle, least, greatest = (f"{pick(values):,.{digits}f}" for pick in (median, min, max))
    return f"{middle} ({least} to {greatest})"


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A parser with the arguments that every script about the peer takes."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="keeps the peer and its model")
    parser.add_argument("--threads", type=int, default=2)
    return parser


@dataclass(frozen=True)
class Log:
    """What the peer wrote while it trained."""

    path: Path

    @property
    def parameters(self) -> int:
        return int(re.findall(r"number of parameters: (\d+)", self.path.read_text("utf-8"))[0])

    @property
    def reports(self) -> list[tuple[datetime, int, int]]:
        """The time, the step, and the pairs since the report before."""
        rows = _REPORT.findall(self.path.read_text("utf-8"))
        return [(datetime.fromisoformat(time), int(step), int(pairs)) for time, step, pairs in rows]

    @property
    def pairs(self) -> int:
        return sum(pairs for _, _, pairs in self.reports)


class Peer:
    """With `joint`, both languages share one set of pieces; without, each has as many to itself."""

    def __init__(self, data: Path, work: Path, *, threads: int, joint: bool = True) -> None:
        self._folder = work.resolve() / "opennmt"
        self._python = self._folder / "env" / "bin" / "python"
        self._threads = threads
        self._pieces = {"src": "de-en", "tgt": "de-en"} if joint else {"src": "de", "tgt": "en"}
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "setup.lock"):
            self._install()
            self._prepare(data)

    def train(self, folder: Path, steps: int, **changes: Any) -> Log:
        """Train from the start. The learning rate is halved three times towards the end."""
        corpus = {"path_src": self._folder / "train.de", "path_tgt": self._folder / "train.en"}
        settings = _RECIPE | self._subwords() | {
            "data": {"multi30k": corpus},
            "bucket_size": corpus["path_src"].read_bytes().count(b"\n"),  # sort a whole epoch
            "src_vocab": self._folder / f"{self._pieces['src']}.pieces",
            "tgt_vocab": self._folder / f"{self._pieces['tgt']}.pieces",
            "train_steps": steps,
            "start_decay_steps": steps * 7 // 10 + 1,
            "decay_steps": steps // 10 + 1,
            "save_model": folder / "model",
            "save_checkpoint_steps": steps,
        }  # fmt: skip
        folder.mkdir(parents=True, exist_ok=True)
        config, log = folder / "config.yaml", folder / "train.log"
        config.write_text(json.dumps(settings | changes, default=str, indent=1))  # JSON is YAML
        self._run(["-m", "onmt.bin.train", "-config", config], log)
        return Log(log)

    def model(self, steps: int = STEPS) -> tuple[Path, Log]:
        """A trained model's checkpoint. Waits if another process is training it."""
        folder = self._folder / f"steps-{steps}"
        with FileLock(f"{folder}.lock"):
            if not (folder / "finished").exists():
                print(f"Training {NAME} for {steps} steps in {folder}", file=sys.stderr)
                self.train(folder, steps)
                (folder / "finished").touch()
        return folder / f"model_step_{steps}.pt", Log(folder / "train.log")

    def translate(
        self, model: Path, sources: list[str], warm_up: list[str], searches: list[tuple[int, int]]
    ) -> list[tuple[float, list[str]]]:
        """The seconds and the translations, for each beam and batch size."""
        options = self._subwords() | {"model": model}
        job = {"options": options, "sources": sources, "warm_up": warm_up, "searches": searches}
        asked, answered = model.with_name("job.json"), model.with_name("answer.json")
        asked.write_text(json.dumps(job, default=str))
        script = Path(__file__).with_name("opennmt_translate.py")
        self._run([script, asked, answered], model.with_name("translate.log"))
        return [(seconds, lines) for seconds, lines in json.loads(answered.read_text())]

    def target_pieces(self, text: str) -> int:
        return len(self._target.encode(text))

    def _subwords(self) -> dict[str, Any]:
        return {"transforms": ["sentencepiece"]} | {
            f"{side}_subword_model": self._folder / f"{name}.model"
            for side, name in self._pieces.items()
        }

    def _install(self) -> None:
        done = self._folder / "env" / "installed"
        if done.exists():
            return
        print(f"Installing {NAME} in {done.parent}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", done.parent], check=True)
        for packages in ([_TORCH, *_NEEDS], ["--no-deps", "OpenNMT-py==3.5.1"]):
            self._run(["-m", "pip", "install", "--no-compile", *packages], self._folder / "pip.log")
        done.touch()

    def _prepare(self, data: Path) -> None:
        for name in set(self._pieces.values()):
            if not (self._folder / f"{name}.pieces").exists():
                files = [f"train.{language}" for language in name.split("-")]
                paths = [write_lines(self._folder / file, multi30k(data, file)) for file in files]
                _learn_pieces(paths, self._folder / name)
        target = self._subwords()["tgt_subword_model"]
        self._target = sentencepiece.SentencePieceProcessor(model_file=str(target))

    def _run(self, words: list[str | Path], log: Path) -> None:
        threads = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS"], str(self._threads))
        # Its checkpoints hold pickled options, which torch no longer loads unasked.
        env = environ | threads | {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}
        with log.open("wb") as file:
            done = subprocess.run([self._python, *words], env=env, stdout=file, stderr=file)
        if done.returncode:
            sys.exit(f"{log.read_text('utf-8')[-2000:]}\n{NAME} failed. Its output is in {log}.")


def _learn_pieces(texts: list[Path], prefix: Path) -> None:
    """Write a BPE model, and its pieces as the peer's vocabulary."""
    sentencepiece.SentencePieceTrainer.train(
        input=list(map(str, texts)), model_prefix=str(prefix), model_type="bpe",
        vocab_size=PIECES, character_coverage=1.0, num_threads=1, minloglevel=2,
    )  # fmt: skip
    rows = prefix.with_suffix(".vocab").read_text("utf-8").splitlines()
    pieces = [row.split("\t")[0] for row in rows[3:]]  # the peer adds its own special pieces
    write_lines(prefix.with_suffix(".pieces"), pieces)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    args = parser.parse_args()
    model, log = Peer(args.data, args.work, threads=args.threads).model(args.steps)
    print(f"{model}: {log.parameters:,} parameters, trained on {log.pairs:,} pairs")


if __name__ == "__main__":
    main()
