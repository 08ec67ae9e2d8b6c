"""The training text as plain files, and the peers' BPE pieces. Each is made once."""

from pathlib import Path

import sentencepiece

from comparison.bench import Bench, write_lines

PIECES = 4000
JOINT = "de-en"


def training_text(bench: Bench, language: str) -> Path:
    path = bench.work / "data" / f"train.{language}"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write_lines(path, bench.read(path.name))
    return path


def model(bench: Bench, languages: str) -> Path:
    """The SentencePiece model of `de`, of `en` or of both."""
    return vocabulary(bench, languages).with_suffix(".model")


def vocabulary(bench: Bench, languages: str) -> Path:
    """That model's pieces, one on each line, less the special ones: each peer adds its own."""
    path = bench.work / "data" / f"{languages}.pieces"
    if not path.exists():
        sentencepiece.SentencePieceTrainer.train(
            input=[str(training_text(bench, language)) for language in languages.split("-")],
            model_prefix=str(path.with_suffix("")), model_type="bpe", vocab_size=PIECES,
            character_coverage=1.0, num_threads=1, minloglevel=2,
        )  # fmt: skip
        rows = path.with_suffix(".vocab").read_text("utf-8").splitlines()
        write_lines(path, [row.split("\t")[0] for row in rows[3:]])
    return path
