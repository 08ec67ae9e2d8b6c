"""A look at the dev set during training, and whether the weights are the best so far."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import torch

from rennet.config import Search
from rennet.corpus.clean import MAX_CHARACTERS
from rennet.engines.pytorch import TorchEngine, as_one
from rennet.folder import Manifest, Run
from rennet.model.seq2seq import Seq2Seq
from rennet.scoring import score
from rennet.scoring.metrics import METRICS
from rennet.tokens.tokenizer import Tokenizer
from rennet.training.loss import Batch, Objective
from rennet.translate.raw import RawTranslator

_NOISE, _NOISE_PAIRS = 1.0, 300  # chance explains this many points of a score on this many pairs
_TOKENS = 1500


class Validation(NamedTuple):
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


class Validator:
    def __init__(
        self,
        manifest: Manifest,
        tokenizer: Tokenizer,
        sources: Sequence[str],
        targets: Sequence[str],
    ) -> None:
        self.size = len(sources)
        self._tokenizer, self.metric = tokenizer, METRICS[manifest.run.metric]
        self._search = Search(beam=1, length_ratio=manifest.settings.search.length_ratio)
        self._sources = [source[:MAX_CHARACTERS] for source in sources]
        self._references = [tokenizer.target.prepare(target) for target in targets]
        self._data = tokenizer.encode(sources, targets)
        self._shown = sorted(range(self.size), key=lambda row: len(sources[row]))[self.size // 3]

    @torch.no_grad()
    def __call__(self, members: Sequence[Seq2Seq]) -> Validation:
        """The members' mean loss, and the score of what they write together."""
        loss = fmean(self._loss(model.eval()) for model in members)
        engine = as_one([TorchEngine(model) for model in members])
        found = RawTranslator(engine, self._tokenizer, self._search).translate(self._sources)
        for model in members:
            model.train()
        texts = [best.text for (best,) in found]
        value = score(texts, self._references).value(self.metric)
        return Validation(loss, value, self.size, self._sources[self._shown], texts[self._shown])

    def _loss(self, model: Seq2Seq) -> float:
        objective, device = Objective(model, 0), model.decoder.output_weight.device
        batches = (Batch.of(self._data, rows, device) for rows in self._data.by_length(_TOKENS))
        return sum(float(objective(batch)[1]) for batch in batches) / len(self._data.target.values)
