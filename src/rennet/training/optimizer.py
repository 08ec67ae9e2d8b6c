"""SGD, AdamW and Muon, whose state is nothing but named tensors, and weight averaging."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from functools import reduce

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from rennet.config import Architecture, Recipe
from rennet.model.seq2seq import Seq2Seq

MOMENTUM = 0.9


_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_NEWTON_SCHULZ_STEPS = 5
_BLOCK = 64


_AVERAGE_EVERY = 4  # steps
_AVERAGE_RECENCY = 20  # the average then lags by about a sixth of the steps so far


def small_scales(config: Architecture) -> dict[str, float]:
    """The weights that start smaller and take smaller steps than the rest, and by what factor.

    After a layer norm, the general score (W q + b) . h sums H products of size 1, and nothing
    divides it. At the usual scale one word gets all the attention, and a saturated softmax passes
    no gradient to undo that.
    """
    if config.attention != "general" or not config.layer_norm:
        return {}
    names = "decoder.attention.query.weight", "decoder.attention.query.bias"
    return dict.fromkeys(names, 0.5 * config.hidden_size**-0.5)


class Optimizer:
    """Muon takes the hidden matrices, and leaves embeddings and vectors to AdamW."""

    def __init__(self, model: nn.Module, recipe: Recipe) -> None:
        self._recipe = recipe
        self._parameters = {n: p for n, p in model.named_parameters() if p.requires_grad}
        self.for_muon = [
            name
            for name, parameter in self._parameters.items()
            if recipe.optimizer == "muon"
            and parameter.ndim == 2
            and not name.endswith(("embedding.weight", "output.weight"))
        ]
        self._scales = small_scales(model.config) if isinstance(model, Seq2Seq) else {}
        self.state: dict[str, Tensor] = {}
        for name, parameter in self._parameters.items():
            if name in self.for_muon:
                self.state[f"momentum.{name}"] = torch.zeros_like(parameter)
            elif recipe.optimizer != "sgd":
                self.state[f"mean.{name}"] = torch.zeros_like(parameter)
                self.state[f"square.{name}"] = torch.zeros_like(parameter)
                self.state[f"steps.{name}"] = parameter.new_zeros(())

    @torch.no_grad()
    def step(self, share: float) -> None:
        """Use up the gradients, at this share of the learning rate."""
        by_scale: dict[float, dict[str, Tensor]] = defaultdict(dict)
        for name, parameter in self._parameters.items():
            if parameter.grad is not None:
                by_scale[self._scales.get(name, 1)][name] = parameter.grad
                parameter.grad = None
        for scale, gradients in by_scale.items():
            self._update(gradients, share * scale)

    def _update(self, gradients: dict[str, Tensor], share: float) -> None:
        names = [name for name in self.for_muon if name in gradients]
        directions = [self._nesterov(name, gradients.pop(name)) for name in names]
        matrices = [self._parameters[name] for name in names]
        descend(matrices, directions, share * self._recipe.muon_rate, self._recipe.weight_decay)
        rate = share * self._recipe.learning_rate
        if self._recipe.optimizer == "sgd":
            for name, gradient in gradients.items():
                self._parameters[name].sub_(gradient, alpha=rate)
        else:
            self._adamw(gradients, rate)

    def _nesterov(self, name: str, gradient: Tensor) -> Tensor:
        momentum = self.state[f"momentum.{name}"].lerp_(gradient, 1 - MOMENTUM)
        return gradient.lerp_(momentum, MOMENTUM)

    def _adamw(self, gradients: dict[str, Tensor], rate: float) -> None:
        means, squares, steps = (
            [self.state[f"{kind}.{name}"] for name in gradients]
            for kind in ("mean", "square", "steps")
        )
        parameters: list[Tensor] = [self._parameters[name] for name in gradients]
        beta1, beta2 = self._recipe.betas
        adamw(
            parameters, list(gradients.values()), means, squares, [], steps,
            fused=True, amsgrad=False, maximize=False, eps=1e-8,
            beta1=beta1, beta2=beta2, lr=rate, weight_decay=self._recipe.weight_decay,
        )  # fmt: skip


def descend(
    matrices: Sequence[Tensor], directions: Sequence[Tensor], rate: float, decay: float
) -> None:
    """Muon's step (Jordan et al. 2024): go along a direction whose singular values are near 1.

    The cost is kept down in three ways. A matrix's short side is cut into blocks that are treated
    apart. Newton-Schulz iteration runs on their small Gram matrices, so the long side enters only
    two products. And the blocks of all matrices iterate together.
    """
    by_size: dict[int, list[tuple[Tensor, Tensor, float]]] = defaultdict(list)
    for matrix, direction in zip(matrices, directions, strict=True):
        stretch = max(1.0, matrix.size(0) / matrix.size(1)) ** 0.5
        for block, x in zip(_blocks(matrix), _blocks(direction), strict=True):
            by_size[len(x)].append((block, x, rate * stretch))
    for group in by_size.values():
        factors = _inverse_roots(torch.stack([x @ x.T for _, x, _ in group]))
        for (block, x, length), factor in zip(group, factors, strict=True):
            block.addmm_(factor, x, beta=1 - rate * decay, alpha=-length)


def _blocks(matrix: Tensor) -> Sequence[Tensor]:
    """Views [block, long side]."""
    wide = matrix.T if matrix.size(0) >= matrix.size(1) else matrix
    counts = range(1, max(len(wide) // _BLOCK, 1) + 1)
    return wide.chunk(max(count for count in counts if len(wide) % count == 0))


def _inverse_roots(gram: Tensor) -> Tensor:
    """For each X X^T of [N, block, block], a factor that makes the rows of X about orthonormal."""
    a, b, c = _NEWTON_SCHULZ
    square_norm = gram.diagonal(dim1=1, dim2=2).sum(1)[:, None, None] + 1e-14
    gram /= square_norm
    factors: list[Tensor] = []
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = factors[-1] @ gram @ factors[-1] if factors else gram
        factors.append(torch.baddbmm(gram, gram, gram, beta=b, alpha=c))
        factors[-1].diagonal(dim1=1, dim2=2).add_(a)
    return reduce(torch.bmm, factors) / square_norm.sqrt()


class WeightAverage:
    """A running average in which later steps count for more (Shamir and Zhang 2013)."""

    def __init__(self, model: Seq2Seq) -> None:
        self._followed, self.model = model, deepcopy(model)
        self.state = {f"average.{name}": each for name, each in self.model.state_dict().items()}

    @torch.no_grad()
    def follow(self, steps: int) -> None:
        if steps <= _AVERAGE_RECENCY or steps % _AVERAGE_EVERY == 0:
            for own, new in zip(self.model.parameters(), self._followed.parameters(), strict=True):
                own.lerp_(new, min(_AVERAGE_RECENCY / steps, 1))
