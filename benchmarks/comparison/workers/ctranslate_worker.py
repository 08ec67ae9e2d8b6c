"""Write int8 Transformers with random weights, and time CTranslate2 on them at forced lengths."""

import time
from pathlib import Path
from statistics import mean, median
from typing import Any

import ctranslate2
import numpy as np
from ctranslate2.specs import TransformerSpec
from job import serve
from sentencepiece import SentencePieceProcessor

HEADS = 4
WARM_UP_PIECES = 15


class Filler:
    """Gives the parts of a Transformer their weights, and counts them."""

    def __init__(self, width: int, inner: int) -> None:
        self.parameters, self._width, self._inner = 0, width, inner
        self._random = np.random.default_rng(1)

    def array(self, *shape: int) -> np.ndarray:
        self.parameters += int(np.prod(shape))
        return self._random.normal(0, self._width**-0.5, shape).astype(np.float32)

    def stack(self, stack: Any) -> None:
        self._norm(stack.layer_norm)
        for layer in stack.layer:
            self._attention(layer.self_attention, (3, 1))  # queries, keys and values; output
            if hasattr(layer, "attention"):
                self._attention(layer.attention, (1, 2, 1))  # queries; keys and values; output
            self._norm(layer.ffn.layer_norm)
            self._linear(layer.ffn.linear_0, self._inner, self._width)
            self._linear(layer.ffn.linear_1, self._width, self._inner)

    def _attention(self, attention: Any, fused: tuple[int, ...]) -> None:
        self._norm(attention.layer_norm)
        for linear, count in zip(attention.linear, fused, strict=True):
            self._linear(linear, count * self._width, self._width)

    def _linear(self, linear: Any, outputs: int, inputs: int) -> None:
        linear.weight, linear.bias = self.array(outputs, inputs), self.array(outputs)

    def _norm(self, norm: Any) -> None:
        norm.gamma, norm.beta = 1 + self.array(self._width), self.array(self._width)


def build(folder: str, pieces: list[str], layers: int, width: int, inner: int, tied: bool) -> int:
    """With `tied`, one table serves both embeddings and the output layer."""
    source, target = (SentencePieceProcessor(model_file=path) for path in pieces)
    spec, filler = TransformerSpec.from_config(layers, HEADS), Filler(width, inner)
    filler.stack(spec.encoder)
    filler.stack(spec.decoder)
    table = spec.encoder.embeddings[0].weight = filler.array(len(source), width)
    for part in (spec.decoder.embeddings, spec.decoder.projection):
        part.weight = table if tied else filler.array(len(target), width)
    spec.register_source_vocabulary(source.id_to_piece(list(range(len(source)))))
    spec.register_target_vocabulary(target.id_to_piece(list(range(len(target)))))
    spec.validate()
    spec.optimize(quantization="int8")
    Path(folder).mkdir(parents=True, exist_ok=True)
    spec.save(folder)
    return filler.parameters


class Forced:
    def __init__(self, pieces: list[str], search: dict) -> None:
        self._source, self._target = (SentencePieceProcessor(model_file=path) for path in pieces)
        self._beam, self._batch = search["beam"], search["batch"]
        threads = {name: search[name] for name in ("inter_threads", "intra_threads")}
        self._translator = ctranslate2.Translator(search["model"], compute_type="int8", **threads)

    def time(self, sources: list[str], lengths: list[int]) -> tuple[float, list[int]]:
        """The seconds from text to text, and the pieces written for each source."""
        start = time.perf_counter()
        encoded = [self._source.encode(line, out_type=str) for line in sources]
        # The longest go first, so that the two cores end together.
        rows = sorted(zip(encoded, lengths, strict=True), key=lambda row: -len(row[0]))
        pending, owed = [], 0
        for first in range(0, len(rows), self._batch):
            batch, wanted = zip(*rows[first : first + self._batch], strict=True)
            length = max(1, round((sum(wanted) + owed) / len(batch)))
            owed += sum(wanted) - length * len(batch)  # what rounding took or gave
            pending += self._translator.translate_batch(
                list(batch), beam_size=self._beam, asynchronous=True,
                min_decoding_length=length, max_decoding_length=length,
            )  # fmt: skip
        written = [each.result().hypotheses[0] for each in pending]
        for hypothesis in written:
            self._target.decode(hypothesis)
        return time.perf_counter() - start, list(map(len, written))


def translate(pieces: list[str], warm_up: list[str], searches: list[dict]) -> list[dict]:
    return [_pass(Forced(pieces, search), warm_up, search) for search in searches]


def _pass(forced: Forced, warm_up: list[str], search: dict) -> dict[str, float]:
    forced.time(warm_up, [WARM_UP_PIECES] * len(warm_up))
    sources, lengths = search["sources"], search["lengths"]
    if search["batch"] == 1:
        calls = [forced.time([line], [n]) for line, n in zip(sources, lengths, strict=True)]
    else:
        calls = [forced.time(sources, lengths)]
    return {
        "seconds": median(seconds for seconds, _ in calls),
        "pieces": mean(length for _, written in calls for length in written),
    }


if __name__ == "__main__":
    serve(build, translate)
