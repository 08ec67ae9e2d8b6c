"""The training objective: smoothed cross-entropy, and a guide for the alignment head."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rennet.config import PAD
from rennet.corpus.encoded import Encoded
from rennet.corpus.links import UNLINKED
from rennet.corpus.ragged import Integers
from rennet.model import bfloat16
from rennet.model.seq2seq import Seq2Seq
from rennet.training.sampling import Sample

_CPU_ROWS, _GPU_ROWS = 256, 8192  # of logits at a time: on a processor, they stay in cache
_ALIGNMENT_WEIGHT = 0.3


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    target: Tensor  # [B, T]
    links: Tensor | None  # [B, T]

    @classmethod
    def of(cls, data: Encoded, rows: Integers, device: torch.device) -> "Batch":
        source, target = data.source.padded(rows), data.target.padded(rows)
        links = data.links.padded(rows, UNLINKED) if data.links else None
        return cls(
            torch.from_numpy(source).to(device),
            torch.from_numpy(target).to(device),
            None if links is None else torch.from_numpy(links).to(device),
        )


class OutputLoss(torch.autograd.Function):
    """The output layer, the loss and their gradients in one pass, never holding all the logits.

    Gives the smoothed loss and the plain negative log-likelihood, both summed over the rows.
    """

    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,  # [N, H]
        weight: Tensor,  # [V, H]
        bias: Tensor,
        targets: Tensor,  # [N]
        smoothing: float,
        in_bfloat16: bool,
    ) -> tuple[Tensor, Tensor]:
        rows = _CPU_ROWS if features.is_cpu else _GPU_ROWS
        likelihood, uniform = features.new_zeros(()), features.new_zeros(())
        for_features, for_weight, for_bias = [], torch.zeros_like(weight), torch.zeros_like(bias)
        factor = bfloat16.factor if in_bfloat16 else Tensor.detach
        w, (pieces, size) = factor(weight), weight.shape
        for part, y in zip(
            torch.split(features, rows), torch.split(targets[:, None], rows), strict=True
        ):
            x = factor(part)
            logits = (x @ w.T)[: len(y), :pieces] + bias if in_bfloat16 else F.linear(x, w, bias)
            log_probs = logits.log_softmax(-1)
            likelihood += log_probs.gather(1, y).sum()
            uniform += log_probs.sum() / pieces
            error = log_probs.exp_().sub_(smoothing / pieces)  # p minus the smoothed target
            error.scatter_add_(1, y, error.new_full(y.shape, smoothing - 1))
            for_bias += error.sum(0)
            error = factor(error)
            for_features.append((error @ w)[: len(y), :size])
            if in_bfloat16:
                for_weight += (error.T @ x)[:pieces, :size]
            else:
                for_weight.addmm_(error.T, x)
        ctx.save_for_backward(torch.cat(for_features).to(features.dtype), for_weight, for_bias)
        plain = -likelihood
        ctx.mark_non_differentiable(plain)
        return (1 - smoothing) * plain - smoothing * uniform, plain

    @staticmethod
    def backward(ctx: Any, scale: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient * scale for gradient in ctx.saved_tensors), None, None, None


class Objective(nn.Module):
    """A batch's summed loss and negative log-likelihood, as a module that ranks can share."""

    def __init__(self, model: Seq2Seq, smoothing: float, *, in_bfloat16: bool = False) -> None:
        super().__init__()
        self.model, self.smoothing, self.in_bfloat16 = model, smoothing, in_bfloat16

    def forward(self, batch: Batch, sample: Sample | None = None) -> tuple[Tensor, Tensor]:
        product = bfloat16.linear if self.in_bfloat16 else F.linear
        decoded, scores = self.model.force(batch.source, batch.target, product=product)
        decoder, real = self.model.decoder, (batch.target != PAD).flatten().nonzero()[:, 0]
        weight, targets = decoder.output_weight, batch.target.flatten()[real]
        bias: Tensor = decoder.output.bias
        if sample:
            weight = weight.index_select(0, sample.pieces)
            bias = bias.index_select(0, sample.pieces) - sample.log_chances
            targets = torch.searchsorted(sample.pieces, targets)
        loss, plain = OutputLoss.apply(  # type: ignore[no-untyped-call]
            decoded.features.flatten(0, 1).index_select(0, real),
            weight,
            bias,
            targets,
            self.smoothing,
            self.in_bfloat16,
        )
        if scores is not None and batch.links is not None:
            links = batch.links[:, :-1].flatten()
            guide = F.cross_entropy(
                scores.flatten(0, 1), links, ignore_index=UNLINKED, reduction="sum"
            )
            loss = loss + _ALIGNMENT_WEIGHT * guide
        return loss, plain
