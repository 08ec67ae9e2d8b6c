"""The training objective: smoothed cross-entropy, and a guide for the alignment head."""

from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rennet.model.linear import bfloat16_factor, bfloat16_products
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.ragged import Integers, Ragged
from rennet.tokens.reserved import PAD
from rennet.tokens.tokenizer import EncodedPairs
from rennet.tokens.word_links import UNLINKED

_CPU_ROWS, _GPU_ROWS = 256, 8192  # of logits at a time: on a processor, they stay in cache
ALIGNMENT_WEIGHT = 0.3


_DRAWS = 3000  # a piece that is expected once in this many is always scored
_LEAST_CHANCE = 0.12
_FEWEST_PIECES = 1500  # a smaller output layer is cheap already


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    target: Tensor  # [B, T]
    links: Tensor | None  # [B, T]
    real: Tensor  # [N]: the target's cells that are not padding, which a GPU would wait to count

    @classmethod
    def of(cls, data: EncodedPairs, rows: Integers, device: torch.device) -> "Batch":
        def sent(array: Integers) -> Tensor:
            return torch.from_numpy(array).to(device, non_blocking=device.type == "cuda")

        source, target = data.source.padded(rows), data.target.padded(rows)
        links = sent(data.links.padded(rows, UNLINKED)) if data.links else None
        return cls(sent(source), sent(target), links, sent(np.flatnonzero(target != PAD)))

    def twice(self) -> "Batch":
        source, target = self.source.repeat(2, 1), self.target.repeat(2, 1)
        links = None if self.links is None else self.links.repeat(2, 1)
        return Batch(source, target, links, torch.cat([self.real, self.real + self.target.numel()]))


class Sample(NamedTuple):
    pieces: Tensor  # [K], in rising order
    log_chances: Tensor  # [K]


class Sampler:
    """A sampled output layer: a step scores only some of the pieces (Jean et al. 2015).

    They are the batch's own, and each of the others by chance, with its logit raised to stand for
    the steps that leave it out. The choice follows from the seed, the step and the whole batch, so
    it is the same on every rank and after a resume.
    """

    def __init__(self, targets: Ragged, pieces: int, seed: int) -> None:
        self._seed = seed
        shares = targets.counts(pieces) / len(targets.values)
        self._chances = np.clip(_DRAWS * shares, _LEAST_CHANCE, 1).astype(np.float32)

    def draw(self, written: Integers, step: int) -> Sample | None:
        if len(self._chances) < _FEWEST_PIECES:
            return None
        chances = self._chances.copy()
        chances[written] = 1
        luck = np.random.default_rng([self._seed, step, 1]).random(len(chances))
        (pieces,) = np.nonzero(luck < chances)
        return Sample(torch.from_numpy(pieces), torch.from_numpy(np.log(chances[pieces])))


class OutputLoss(torch.autograd.Function):
    """The output layer, the loss and their gradients in one pass, never holding all the logits.

    Gives the smoothed loss and the plain negative log-likelihood, both summed over the rows.
    Consistency adds to the gradient alone: that of each copy's cross-entropy with the other.
    """

    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,  # [copies, N, H]
        weight: Tensor,  # [V, H]
        bias: Tensor,
        targets: Tensor,  # [copies, N]
        smoothing: float,
        consistency: float,
        in_bfloat16: bool,
    ) -> tuple[Tensor, Tensor]:
        rows = _CPU_ROWS if features.is_cpu else _GPU_ROWS
        likelihood, uniform = features.new_zeros(()), features.new_zeros(())
        for_features, for_weight, for_bias = [], torch.zeros_like(weight), torch.zeros_like(bias)
        factor = bfloat16_factor if in_bfloat16 else Tensor.detach
        w, (pieces, size) = factor(weight), weight.shape
        for part, wanted in zip(
            torch.split(features, rows, 1), torch.split(targets, rows, 1), strict=True
        ):
            x, y = factor(part.flatten(0, 1)), wanted.reshape(-1, 1)
            logits = (x @ w.T)[: len(y), :pieces] + bias if in_bfloat16 else F.linear(x, w, bias)
            log_probs = logits.log_softmax(-1)
            likelihood += log_probs.gather(1, y).sum()
            uniform += log_probs.sum() / pieces
            error = log_probs.exp_()
            if consistency:
                error += consistency * (error - error.roll(len(y) // 2, 0))
            error.sub_(smoothing / pieces)  # p minus the smoothed target
            error.scatter_add_(1, y, error.new_full(y.shape, smoothing - 1))
            for_bias += error.sum(0)
            error = factor(error)
            for_features.append((error @ w)[: len(y), :size].reshape(part.shape))
            if in_bfloat16:
                for_weight += (error.T @ x)[:pieces, :size]
            else:
                for_weight.addmm_(error.T, x)
        ctx.save_for_backward(torch.cat(for_features, 1).to(features.dtype), for_weight, for_bias)
        plain = -likelihood
        ctx.mark_non_differentiable(plain)
        return (1 - smoothing) * plain - smoothing * uniform, plain

    @staticmethod
    def backward(ctx: Any, scale: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient * scale for gradient in ctx.saved_tensors), None, None, None, None


class Objective(nn.Module):
    """A batch's summed loss and negative log-likelihood.

    With `consistency`, each pair is seen under two dropout masks, and each of the two learns from
    the other's distribution too (R-Drop, Liang et al. 2021). The results are the means of both.
    """

    def __init__(
        self,
        model: Seq2Seq,
        smoothing: float,
        consistency: float = 0.0,
        *,
        in_bfloat16: bool = False,
    ) -> None:
        super().__init__()
        self.model, self.in_bfloat16 = model, in_bfloat16
        self.smoothing, self.consistency = smoothing, consistency

    def forward(self, batch: Batch, sample: Sample | None = None) -> tuple[Tensor, Tensor]:
        copies, batch = (2, batch.twice()) if self.consistency else (1, batch)
        with bfloat16_products() if self.in_bfloat16 else nullcontext():
            decoded, scores = self.model.force(batch.source, batch.target)
        decoder, real = self.model.decoder, batch.real
        weight, targets = decoder.output_weight, batch.target.flatten()[real]
        bias: Tensor = decoder.output.bias
        if sample:
            weight = weight.index_select(0, sample.pieces)
            bias = bias.index_select(0, sample.pieces) - sample.log_chances
            targets = torch.searchsorted(sample.pieces, targets)
        loss, plain = OutputLoss.apply(  # type: ignore[no-untyped-call]
            decoded.features.flatten(0, 1)
            .index_select(0, real)
            .view(copies, len(real) // copies, -1),
            weight,
            bias,
            targets.view(copies, -1),
            self.smoothing,
            self.consistency,
            self.in_bfloat16,
        )
        if scores is not None and batch.links is not None:
            is_last = batch.target[:, 1:] == PAD  # the end symbol, or padding
            links = batch.links[:, :-1].masked_fill(is_last, UNLINKED).flatten()
            guide = F.cross_entropy(
                scores.flatten(0, 1), links, ignore_index=UNLINKED, reduction="sum"
            )
            loss = loss + ALIGNMENT_WEIGHT * guide
        return loss / copies, plain / copies
