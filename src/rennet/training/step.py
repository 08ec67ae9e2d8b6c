"""A model with its optimiser: one training step, and the state that a checkpoint holds."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

from rennet.errors import Error
from rennet.folder import Manifest, Run, Weights
from rennet.model.linear import has_bfloat16
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.ragged import Integers
from rennet.tokens.tokenizer import EncodedPairs
from rennet.training.checkpoints import MODEL_PREFIX, as_checkpoint
from rennet.training.data.bpe_dropout import BpeDropout
from rennet.training.distributed import Ranks
from rennet.training.initialisation import primed
from rennet.training.loss import Batch, Objective, Sampler
from rennet.training.optimizer import Optimizer, WeightAverage

_LEAST_BFLOAT16_WIDTH = 192  # the products of a narrower model are a small part of its step


@contextmanager
def torch_settings(threads: int) -> Iterator[None]:
    """PyTorch's global switches as training wants them, and afterwards as they were."""
    before = torch.get_num_threads(), torch.get_rng_state()
    torch.set_flush_denormal(True)  # subnormal numbers make a processor many times slower
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(before[0])
        torch.set_rng_state(before[1])


class Trainer:
    def __init__(
        self,
        manifest: Manifest,
        checkpoint: Weights,
        data: EncodedPairs,
        bpe_dropout: BpeDropout | None,
        ranks: Ranks,
    ) -> None:
        self._ranks, self._recipe, self._seed = ranks, manifest.settings.recipe, manifest.run.seed
        weights = {
            n.removeprefix(MODEL_PREFIX): a
            for n, a in checkpoint.items()
            if n.startswith(MODEL_PREFIX)
        }
        if self._recipe.primed and not manifest.run.steps:
            weights = primed(weights, manifest.settings.model, data, self._seed)
        pieces = [len(weights[f"{side}.embedding.weight"]) for side in ("encoder", "decoder")]
        self._data, self._sampler = data, Sampler(data.target, pieces[1], self._seed)
        self.model = Seq2Seq(manifest.settings.model, *pieces).to(ranks.device)
        self.model.load_arrays(weights)
        wide = self.model.config.hidden_size >= _LEAST_BFLOAT16_WIDTH
        self.in_bfloat16 = wide and has_bfloat16(ranks.device)
        objective = Objective(
            self.model, self._recipe.label_smoothing, in_bfloat16=self.in_bfloat16
        )
        self._bpe_dropout = bpe_dropout
        self._shared = ranks.wrap(objective)
        self._optimizer = Optimizer(self.model, self._recipe)
        self._average = WeightAverage(self.model) if self._recipe.averaged else None
        self.kept = self._average.model if self._average else self.model  # what a user gets
        self._state = self._optimizer.state | (self._average.state if self._average else {})
        for name, tensor in self._state.items() if manifest.run.steps else ():
            if name not in checkpoint or checkpoint[name].shape != tensor.shape:
                raise Error(f"the checkpoint does not fit its manifest's settings: see {name}.")
            tensor.copy_(torch.tensor(checkpoint[name]))

    def checkpoint(self) -> Weights:
        state = {name: tensor.cpu().numpy() for name, tensor in self._state.items()}
        return as_checkpoint(self.model.arrays()) | state

    def rehearse(self) -> None:
        """A pass that learns nothing.

        DistributedDataParallel regroups the gradients after its first, which changes how a sum over
        three ranks rounds. A resumed run's first step must be like any other.
        """
        self._shared(Batch.of(self._data, np.arange(1), self._ranks.device))[0].backward()
        self.model.zero_grad()

    def step(self, rows: Integers, run: Run, share: float) -> float:
        """Learn from a batch. Gives the negative log-likelihood of this rank's part of it."""
        self._seed_dropout(run.steps)
        data, pieces = self._data, int(self._data.target.lengths[rows].sum())
        if self._bpe_dropout:
            data = self._bpe_dropout(data, rows, np.random.default_rng([self._seed, run.steps, 2]))
            rows = np.arange(len(rows))
        own, weight = self._ranks.share(rows)
        sampling = run.progress < self._recipe.sampled_until and self._ranks.device.type == "cpu"
        sample = self._sampler.draw(data.target.padded(rows), run.steps) if sampling else None
        units = pieces if self._recipe.loss_per == "token" else len(rows)
        loss, plain = self._shared(Batch.of(data, own, self._ranks.device), sample)
        (loss * (weight / units)).backward()
        if self._recipe.clip_norm:
            at_once = self._ranks.device.type != "mps"  # which may lack these kernels
            parameters = self.model.parameters()
            torch.nn.utils.clip_grad_norm_(parameters, self._recipe.clip_norm, foreach=at_once)
        self._optimizer.step(share)
        if self._average:
            self._average.follow(run.steps + 1)
        return float(plain) * bool(weight)

    def require_finite(self, step: int, loss: float, *, weights_too: bool = False) -> None:
        parameters = self.model.parameters() if weights_too else ()
        if not (math.isfinite(loss) and all(each.isfinite().all() for each in parameters)):
            raise Error(
                f"the loss stopped being finite at step {step:,}. The folder keeps the last good "
                "model. Train again in another -o, with a lower learning_rate or muon_rate under "
                "[recipe]."
            )

    def _seed_dropout(self, step: int) -> None:
        """The random state follows from the step, so a checkpoint need not hold it."""
        seed = int(
            np.random.SeedSequence([self._seed, step, self._ranks.rank]).generate_state(1)[0]
        )
        if self._ranks.device.type == "cpu":
            torch.default_generator.manual_seed(seed)
        else:
            torch.manual_seed(seed)
