"""SGD, AdamW and Muon, with state that is nothing but named tensors, and the schedule."""

from functools import reduce

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from rennet.config import Recipe

_MOMENTUM = 0.9
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Jordan et al. 2024
_NEWTON_SCHULZ_STEPS = 5
_BLOCK = 128
_LINEAR_DECAY_SHARE = 0.7


def schedule(recipe: Recipe, step: int, progress: float) -> float:
    """The share of the full learning rate, once `progress` of the budget is spent."""
    warmth = min(1.0, (step + 1) / max(recipe.warmup_steps, 1))
    left = max(0.0, 1 - progress)
    if recipe.decay == "cubic":  # from the end of the warm-up
        warmed = progress * min(1.0, recipe.warmup_steps / max(step, 1))
        return warmth * (left / max(1 - warmed, 1e-9)) ** 3
    return warmth * (min(1.0, left / _LINEAR_DECAY_SHARE) if recipe.decay == "linear" else 1.0)


def orthogonalise(matrix: Tensor) -> Tensor:
    """Push the singular values towards 1, by Newton-Schulz iteration.

    The cost is kept down in two ways: the short side is cut into blocks that are treated apart, and
    the iteration runs on their small Gram matrices, so the long side enters only two products.
    """
    a, b, c = _NEWTON_SCHULZ
    tall = matrix.size(0) >= matrix.size(1)
    x = matrix.T if tall else matrix
    blocks = max(n for n in range(1, max(len(x) // _BLOCK, 1) + 1) if len(x) % n == 0)
    x = x.reshape(blocks, -1, x.size(1))
    gram = x @ x.mT
    square_norm = gram.diagonal(dim1=1, dim2=2).sum(1)[:, None, None] + 1e-14
    gram /= square_norm
    factors: list[Tensor] = []
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = factors[-1] @ gram @ factors[-1] if factors else gram
        factors.append(torch.baddbmm(gram, gram, gram, beta=b, alpha=c))
        factors[-1].diagonal(dim1=1, dim2=2).add_(a)
    x = (reduce(torch.bmm, factors) / square_norm.sqrt() @ x).flatten(0, 1)
    return x.T if tall else x


class Optimizer:
    """Muon takes the hidden matrices, and leaves embeddings and vectors to AdamW."""

    def __init__(self, model: nn.Module, recipe: Recipe) -> None:
        self._recipe = recipe
        self._parameters = dict(model.named_parameters())
        self._for_muon = [
            name
            for name, parameter in self._parameters.items()
            if recipe.optimizer == "muon"
            and parameter.ndim == 2
            and not name.endswith(("embedding.weight", "output.weight"))
        ]
        self.state: dict[str, Tensor] = {}
        for name, parameter in self._parameters.items():
            if name in self._for_muon:
                self.state[f"momentum.{name}"] = torch.zeros_like(parameter)
            elif recipe.optimizer != "sgd":
                self.state[f"mean.{name}"] = torch.zeros_like(parameter)
                self.state[f"square.{name}"] = torch.zeros_like(parameter)
                self.state[f"steps.{name}"] = parameter.new_zeros(())

    @torch.no_grad()
    def step(self, share: float) -> None:
        """Use up the gradients, at this share of the learning rate."""
        gradients = {n: p.grad for n, p in self._parameters.items() if p.grad is not None}
        for name in self._for_muon:
            self._muon(name, gradients.pop(name), share * self._recipe.muon_rate)
        rate = share * self._recipe.learning_rate
        if self._recipe.optimizer == "sgd":
            for name, gradient in gradients.items():
                self._parameters[name].sub_(gradient, alpha=rate)
        else:
            self._adamw(gradients, rate)
        for parameter in self._parameters.values():
            parameter.grad = None

    def _muon(self, name: str, gradient: Tensor, rate: float) -> None:
        parameter, momentum = self._parameters[name], self.state[f"momentum.{name}"]
        momentum.lerp_(gradient, 1 - _MOMENTUM)
        update = orthogonalise(gradient.lerp_(momentum, _MOMENTUM))  # Nesterov
        stretch = max(1.0, parameter.size(0) / parameter.size(1)) ** 0.5
        parameter.mul_(1 - rate * self._recipe.weight_decay).sub_(update, alpha=rate * stretch)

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
