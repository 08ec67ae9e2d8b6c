"""One training step on several threads: each takes a share of the pairs, then of the update.

The threads are Python's, and PyTorch runs on one core within each. Kernels and products release the
interpreter, so no second thread pool competes with PyTorch's, and no operation waits for another.
"""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

import numpy as np
import torch

from rennet.config import Recipe
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.tokenizer import EncodedPairs
from rennet.training.distributed import Ranks
from rennet.training.fused import kernels
from rennet.training.fused.passes import Pass, StepSettings
from rennet.training.loss import Sample
from rennet.training.optimizer import MOMENTUM, Optimizer, descend

Result = TypeVar("Result")

_FEWEST_PIECES, _MOST_PIECES = 150, 1200  # of a pass: it is worth a thread, and stays in cache
_EMBEDDINGS = ("encoder", "decoder")


class FusedStep:
    def __init__(
        self,
        model: Seq2Seq,
        optimizer: Optimizer,
        recipe: Recipe,
        ranks: Ranks,
        in_bfloat16: bool,
        cores: Executor,
    ) -> None:
        self._config, self._recipe, self._ranks = model.config, recipe, ranks
        self._optimizer, self._in_bfloat16 = optimizer, in_bfloat16
        self._tensors = {name: each.detach() for name, each in model.named_parameters()}
        self._weights = {name: each.numpy() for name, each in self._tensors.items()}
        self._state = {name: each.numpy() for name, each in optimizer.state.items()}
        self._flat = torch.zeros(sum(each.size for each in self._weights.values()))
        parts = zip(
            self._tensors.items(),
            torch.split(self._flat, [w.size for w in self._weights.values()]),
            strict=True,
        )
        self.gradients = {name: part.view_as(tensor) for (name, tensor), part in parts}
        self._threads, self._pool = torch.get_num_threads(), cores

    def backward(
        self, data: EncodedPairs, sample: Sample | None, seed: list[int], weight: float
    ) -> float:
        """Find the gradients of the pairs' summed loss. Gives their negative log-likelihood."""
        recipe, count = self._recipe, len(self._weights["decoder.output.bias"])
        scored = (
            (each.numpy() for each in sample)
            if sample
            else (np.arange(count), np.zeros(count, "f4"))
        )
        step = StepSettings(
            self._config,
            self._weights,
            self._in_bfloat16,
            recipe.label_smoothing,
            recipe.consistency,
            *scored,
        )

        def run(share: int) -> tuple[Pass, float]:
            rows = by_length[share::shares]
            done = Pass(step, data.only(rows), np.random.default_rng([*seed, share]))
            return done, done.run()

        by_length, shares = np.argsort(data.target.lengths, kind="stable"), self._shares(data)
        passes, losses = zip(*self._pool.map(run, range(shares)), strict=True)
        self.run(
            [
                partial(self._add_up, passes, step.pieces),
                *(partial(self._add_up_rows, passes, side) for side in _EMBEDDINGS),
            ]
        )
        self._scale = weight / (2 if recipe.consistency else 1)
        if self._ranks.size > 1:
            self.run([lambda: self._flat.mul_(self._scale)])
            self._ranks.add_up([self._flat])
            self._scale = 1.0
        return float(sum(losses))

    def update(self, share: float) -> None:
        """Clip the gradients and use them up, at this share of the learning rate."""
        scale, limit = self._scale, self._recipe.clip_norm
        if limit:
            norm = scale * math.sqrt(kernels.sum_of_squares(self._flat.numpy()))
            scale *= min(limit / (norm + 1e-6), 1)
        muon = sorted(self._optimizer.for_muon, key=lambda name: self._weights[name].size)
        rest = sorted(self._weights.keys() - muon, key=lambda name: -self._weights[name].size)
        groups = (muon[at :: self._threads] for at in range(self._threads))
        self.run(
            [partial(self._muon, names, scale, share) for names in groups]
            + [partial(self._adamw, names, scale, share) for names in (rest[:1], rest[1:])]
        )

    def run(self, tasks: Iterable[Callable[[], Result]]) -> list[Result]:
        return list(self._pool.map(lambda task: task(), tasks))

    def _shares(self, data: EncodedPairs) -> int:
        pieces = max(len(data.source.values), len(data.target.values))
        pieces *= 2 if self._recipe.consistency else 1
        threads = max(min(self._threads, pieces // _FEWEST_PIECES), 1)
        return min(threads * math.ceil(pieces / threads / _MOST_PIECES), len(data))

    def _add_up(self, passes: Iterable[Pass], pieces: kernels.Array) -> None:
        for each in passes:
            for name, gradient in each.gradients.items():
                kernels.add(gradient.reshape(-1), self.gradients[name].numpy().reshape(-1))
            self.gradients["decoder.output.bias"].numpy()[pieces] += each.bias_gradient

    def _add_up_rows(self, passes: Iterable[Pass], side: str) -> None:
        table = self.gradients[f"{side}.embedding.weight"].numpy()
        for each in passes:
            for rows in each.embedding_gradients[side]:
                kernels.scatter(table, *rows, 0)

    def _muon(self, names: list[str], scale: float, share: float) -> None:
        gradients = [self.gradients[name] for name in names]
        for name, gradient in zip(names, gradients, strict=True):
            momentum = self._state[f"momentum.{name}"]
            kernels.nesterov(gradient.numpy().reshape(-1), momentum.reshape(-1), scale, MOMENTUM)
        matrices = [self._tensors[name] for name in names]
        descend(matrices, gradients, share * self._recipe.muon_rate, self._recipe.weight_decay)
        for gradient in gradients:
            gradient.zero_()

    def _adamw(self, names: list[str], scale: float, share: float) -> None:
        recipe, state = self._recipe, self._state
        rate, (beta1, beta2) = share * recipe.learning_rate, recipe.betas
        for name in names:
            state[f"steps.{name}"] += 1
            steps, keep = float(state[f"steps.{name}"]), 1 - rate * recipe.weight_decay
            corrected = rate / (1 - beta1**steps), (1 - beta2**steps) ** -0.5
            arrays = (
                self._weights[name],
                self.gradients[name].numpy(),
                state[f"mean.{name}"],
                state[f"square.{name}"],
            )
            settings = np.array([scale, beta1, beta2, keep, *corrected], np.float32)
            kernels.adamw(*(array.reshape(-1) for array in arrays), settings)
