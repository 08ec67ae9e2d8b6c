"""Models with their optimisers: one training step, and the state that a checkpoint holds."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import nn

from rennet.config import Recipe, Settings
from rennet.errors import Error
from rennet.folder import Manifest, Run, Weights, by_member, joined
from rennet.model.layers import masks_from
from rennet.model.linear import has_bfloat16
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.ragged import Integers
from rennet.tokens.tokenizer import EncodedPairs
from rennet.training.checkpoints import MODEL_PREFIX, as_checkpoint
from rennet.training.data.bpe_dropout import BpeDropout
from rennet.training.distributed import Ranks
from rennet.training.initialisation import primed
from rennet.training.loss import Batch, Objective, Sample, Sampler
from rennet.training.optimizer import Optimizer, WeightAverage

if TYPE_CHECKING:
    from rennet.training.fused.step import FusedStep

Loss = float | torch.Tensor  # on a GPU a tensor, since reading it would wait for the step to end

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


def one_core_threads() -> ThreadPoolExecutor:
    """As many as PyTorch has. Within each it keeps to one core, so that none waits for another."""

    def set_up() -> None:
        torch.get_num_threads()  # or PyTorch would set this thread up later, and undo the next line
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)

    return ThreadPoolExecutor(torch.get_num_threads(), "rennet training", set_up)


class AutogradStep:
    """The plain way to take a step, for every model and device."""

    def __init__(
        self, model: Seq2Seq, optimizer: Optimizer, recipe: Recipe, ranks: Ranks, in_bfloat16: bool
    ) -> None:
        self._parameters, self._optimizer = list(model.parameters()), optimizer
        self._recipe, self._ranks = recipe, ranks
        self._objective = Objective(
            model, recipe.label_smoothing, recipe.consistency, in_bfloat16=in_bfloat16
        )

    def backward(
        self, data: EncodedPairs, sample: Sample | None, seed: list[int], weight: float
    ) -> Loss:
        """Find the gradients of the pairs' summed loss, times `weight`, and add up the ranks'."""
        device, number = self._ranks.device, int(np.random.SeedSequence(seed).generate_state(1)[0])
        with masks_from(torch.Generator(device).manual_seed(number)):
            loss, plain = self._objective(Batch.of(data, np.arange(len(data)), device), sample)
        (loss * weight).backward()
        self._ranks.add_up([each.grad for each in self._parameters if each.grad is not None])
        return float(plain) if device.type == "cpu" else plain

    def update(self, share: float) -> None:
        if self._recipe.clip_norm:
            at_once = self._ranks.device.type != "mps"  # which may lack these kernels
            nn.utils.clip_grad_norm_(self._parameters, self._recipe.clip_norm, foreach=at_once)
        self._optimizer.step(share)

    def run(self, tasks: Iterable[Callable[[], object]]) -> None:
        for task in tasks:
            task()


def _fused_step(settings: Settings, device: torch.device) -> "type[FusedStep] | None":
    """The kernels serve the `fast` model, of any width and depth, on a processor."""
    model = settings.model
    shape = model.cell, model.bidirectional, model.residual, model.wiring, model.first_state
    fast = shape == ("qrnn", "all", "all", "between", "zero") and model.layer_norm and model.tied
    fast = fast and model.heads > 1 and "attention" not in model.dropout_on
    if not (fast and settings.recipe.optimizer == "muon" and device.type == "cpu"):
        return None
    try:
        from rennet.training.fused.step import FusedStep
    except ImportError:  # Numba is missing, or older than NumPy
        return None
    return FusedStep


class Member:
    """One network, with its optimiser and its running average."""

    def __init__(self, model: Seq2Seq, settings: Settings, ranks: Ranks, cores: Executor) -> None:
        recipe, optimizer = settings.recipe, Optimizer(model.to(ranks.device), settings.recipe)
        wide = model.config.hidden_size >= _LEAST_BFLOAT16_WIDTH
        self.in_bfloat16 = in_bfloat16 = wide and has_bfloat16(ranks.device)
        if fused := _fused_step(settings, ranks.device):
            self.step: AutogradStep | FusedStep = fused(
                model, optimizer, recipe, ranks, in_bfloat16, cores
            )
        else:
            self.step = AutogradStep(model, optimizer, recipe, ranks, in_bfloat16)
        self.model, self._average = model, WeightAverage(model) if recipe.averaged else None
        self.kept = self._average.model if self._average else model  # what a user gets
        self._state = optimizer.state | (self._average.state if self._average else {})

    def restore(self, checkpoint: Weights) -> None:
        for name, tensor in self._state.items():
            if name not in checkpoint or checkpoint[name].shape != tensor.shape:
                raise Error(f"the checkpoint does not fit its manifest's settings: see {name}.")
            tensor.copy_(torch.tensor(checkpoint[name]))

    def checkpoint(self) -> Weights:
        state = {name: tensor.cpu().numpy() for name, tensor in self._state.items()}
        return as_checkpoint(self.model.arrays()) | state

    def update(self, steps: int, share: float) -> None:
        self.step.update(share)
        if self._average:
            self.step.run([partial(self._average.follow, steps + 1)])


class Trainer:
    """The members of an ensemble share their batches, and differ in first weights and dropout."""

    def __init__(
        self,
        manifest: Manifest,
        checkpoint: Weights,
        data: EncodedPairs,
        bpe_dropout: BpeDropout | None,
        ranks: Ranks,
    ) -> None:
        settings, threads = manifest.settings, torch.get_num_threads()
        self._ranks, self._recipe, self._seed = ranks, settings.recipe, manifest.run.seed
        self._data, self._bpe_dropout = data, bpe_dropout
        cores = one_core_threads()
        self._members: list[Member] = []
        for number, arrays in enumerate(by_member(checkpoint, manifest)):
            model = self._model(manifest, arrays, self._seed + number)
            self._members.append(Member(model, settings, ranks, cores))
            if manifest.run.steps:
                self._members[-1].restore(arrays)
        self.in_bfloat16 = self._members[0].in_bfloat16
        self.kept = [member.kept for member in self._members]
        self._sampler = Sampler(data.target, len(model.decoder.output_weight), self._seed)
        # Autograd uses a second core poorly, so there each member gets a core of its own.
        plain = isinstance(self._members[0].step, AutogradStep) and ranks.device.type == "cpu"
        side_by_side = plain and ranks.size == 1 and 2 * len(self._members) > threads > 1
        self._map = cores.map if side_by_side else map

    def checkpoint(self) -> Weights:
        return joined(member.checkpoint() for member in self._members)

    def step(self, rows: Integers, run: Run, share: float) -> Loss:
        """Learn from a batch. Gives the negative log-likelihood of this rank's part of it.

        All chance follows from the seed and the step, so a checkpoint need not hold its state.
        """
        recipe, batch = self._recipe, self._data.only(rows)
        units = len(batch.target.values) if recipe.loss_per == "token" else len(batch)
        if self._bpe_dropout:
            batch = self._bpe_dropout(batch, np.random.default_rng([self._seed, run.steps, 2]))
        sampling = run.progress < recipe.sampled_until and self._ranks.device.type == "cpu"
        sample = self._sampler.draw(batch.target.values, run.steps) if sampling else None
        own, weight = self._ranks.share(np.arange(len(batch)))
        batch = batch.only(own)

        def learn(number: int) -> Loss:
            member, seed = (
                self._members[number],
                [self._seed, run.steps, 3 + number, self._ranks.rank],
            )
            loss = member.step.backward(batch, sample, seed, weight / units)
            member.update(run.steps, share)
            return loss

        count = len(self._members)
        return sum(self._map(learn, range(count))) * (weight / count)

    def require_finite(self, step: int, loss: float, *, weights_too: bool = False) -> None:
        parameters = (p for each in self._members if weights_too for p in each.model.parameters())
        if not (math.isfinite(loss) and all(each.isfinite().all() for each in parameters)):
            raise Error(
                f"the loss stopped being finite at step {step:,}. The folder keeps the last good "
                "model. Train again in another -o, with a lower learning_rate or muon_rate under "
                "[recipe]."
            )

    def _model(self, manifest: Manifest, arrays: Weights, seed: int) -> Seq2Seq:
        config, names = manifest.settings.model, (n for n in arrays if n.startswith(MODEL_PREFIX))
        weights = {name.removeprefix(MODEL_PREFIX): arrays[name] for name in names}
        if self._recipe.primed and not manifest.run.steps:
            weights = primed(weights, config, self._data, seed)
        pieces = [len(weights[f"{side}.embedding.weight"]) for side in ("encoder", "decoder")]
        model = Seq2Seq(config, *pieces)
        model.load_arrays(weights)
        return model
