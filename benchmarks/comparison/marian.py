"""Marian as a peer in training speed: its GRU model `s2s`, 256 wide, with a tied output layer."""

import re
from pathlib import Path

import numpy as np
import sentencepiece

from comparison import pieces
from comparison.bench import THREADS, Bench, write_lines
from comparison.environment import Environment
from comparison.opennmt import WARM_UP_STEPS

_NEEDS = ["huggingface-hub", "portalocker", "pyyaml", "requests", "tqdm"]
_RECIPE = (
    "--type s2s --dim-emb 256 --dim-rnn 256 --tied-embeddings --dropout-rnn 0.2 "
    "--label-smoothing 0.1 --sync-sgd --maxi-batch 250 --maxi-batch-sort trg --workspace 1000 "
    f"--disp-freq 1 --cpu-threads {THREADS}"
)
_REPORT = re.compile(r"Sen\. ([\d,]+) .* Time ([\d.]+)s")  # pairs so far, and this step's seconds


class Marian:
    name = "Marian 1.12.42"

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.environment = Environment(bench.work / "marian", "pymarian==1.12.42", _NEEDS)
        self.environment.folder.mkdir(exist_ok=True)

    def speed(self, batch: int, folder: Path, seed: int) -> tuple[float, int]:
        """Pairs a second after the first steps, and parameters."""
        model, log = folder / "model.npz", folder / "train.log"
        texts = [self._in_pieces(language, folder) for language in ("de", "en")]
        steps = WARM_UP_STEPS + self._bench.steps
        words = f"-m pymarian train {_RECIPE} --mini-batch {batch} --after {steps}u --seed {seed}"
        files = ["--model", model, "--train-sets", *texts, "--vocabs"]
        self.environment.run([*words.split(), *files, *(f"{text}.yml" for text in texts)], log)
        before, *timed = _REPORT.findall(log.read_text("utf-8"))[WARM_UP_STEPS - 1 :]
        first, last = (int(pairs.replace(",", "")) for pairs, _ in (before, timed[-1]))
        with np.load(model) as arrays:
            parameters = sum(each.size for each in arrays.values() if each.dtype == np.float32)
        return (last - first) / sum(float(seconds) for _, seconds in timed), parameters

    def _in_pieces(self, language: str, folder: Path) -> Path:
        cutter = sentencepiece.SentencePieceProcessor(str(pieces.model(self._bench, language)))
        rows = cutter.encode(self._bench.read(f"train.{language}"), out_type=str)
        write_lines(path := folder / f"train.{language}", [" ".join(row) for row in rows])
        return path
