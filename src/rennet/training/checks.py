"""A look at the dev set during training, and whether the weights are the best so far."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch

from rennet.config import Search
from rennet.corpus.batches import by_length
from rennet.corpus.encoded import Encoder
from rennet.engines.pytorch import TorchEngine
from rennet.folder import Manifest, Run
from rennet.model.seq2seq import Seq2Seq
from rennet.scoring import score
from rennet.scoring.metrics import METRICS
from rennet.training.loss import Batch, Objective
from rennet.translate.decoding import Decoding

_NOISE = 1.0  # points of a dev score that chance explains, on this many pairs:
_NOISE_PAIRS = 300
_TOKENS = 1500
_MAX_CHARACTERS = 1000  # of a source; decoding a longer one would hold up training


class Check(NamedTuple):
    loss: float
    score: float
    pairs: int
    source: str
    translation: str

    def beats(self, run: Run) -> bool:
        """A better score wins, and so does the same within noise at a lower loss."""
        if run.best_score is None or run.best_loss is None:
            return True
        noise = _NOISE * math.sqrt(_NOISE_PAIRS / self.pairs)
        gain = (self.score - run.best_score) * (1 if METRICS[run.metric].higher_is_better else -1)
        return gain >= -(noise if self.loss < run.best_loss else 0)


class Checker:
    def __init__(
        self, manifest: Manifest, encoder: Encoder, sources: Sequence[str], targets: Sequence[str]
    ) -> None:
        self.size = len(sources)
        self._encoder, self.metric = encoder, METRICS[manifest.run.metric]
        self._search = Search(beam=1, length_ratio=manifest.settings.search.length_ratio)
        self._sources = [source[:_MAX_CHARACTERS] for source in sources]
        self._references = [encoder.target.prepare(target) for target in targets]
        self._data = encoder.encode(sources, targets)
        self._shown = sorted(range(self.size), key=lambda row: len(sources[row]))[self.size // 3]

    @torch.no_grad()
    def __call__(self, model: Seq2Seq) -> Check:
        objective = Objective(model.eval(), 0)
        device = model.decoder.output_weight.device
        batches = (Batch.of(self._data, rows, device) for rows in by_length(self._data, _TOKENS))
        loss = sum(float(objective(batch)[1]) for batch in batches) / len(self._data.target.values)
        decoding = Decoding(TorchEngine(model), self._encoder, self._search)
        found = decoding.run([decoding.read(source) for source in self._sources])
        model.train()
        texts = [best.text for (best,) in found]
        value = score(texts, self._references).value(self.metric)
        return Check(loss, value, self.size, self._sources[self._shown], texts[self._shown])
