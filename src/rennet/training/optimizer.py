"""SGD, AdamW and Muon, with state that is nothing but named tensors, and the schedule."""

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from rennet.config import Recipe
from rennet.training.muon import descend

_MOMENTUM = 0.9
_LINEAR_DECAY_SHARE = 0.7


def schedule(recipe: Recipe, step: int, progress: float) -> float:
    """The share of the full learning rate, once `progress` of the budget is spent."""
    warmth = min(1.0, (step + 1) / max(recipe.warmup_steps, 1))
    left = max(0.0, 1 - progress)
    if recipe.decay == "cubic":  # from the end of the warm-up
        warmed = progress * min(1.0, recipe.warmup_steps / max(step, 1))
        return warmth * (left / max(1 - warmed, 1e-9)) ** 3
    return warmth * (min(1.0, left / _LINEAR_DECAY_SHARE) if recipe.decay == "linear" else 1.0)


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
        directions = [self._nesterov(name, gradients.pop(name)) for name in self._for_muon]
        matrices = [self._parameters[name] for name in self._for_muon]
        descend(matrices, directions, share * self._recipe.muon_rate, self._recipe.weight_decay)
        rate = share * self._recipe.learning_rate
        if self._recipe.optimizer == "sgd":
            for name, gradient in gradients.items():
                self._parameters[name].sub_(gradient, alpha=rate)
        else:
            self._adamw(gradients, rate)
        for parameter in self._parameters.values():
            parameter.grad = None

    def _nesterov(self, name: str, gradient: Tensor) -> Tensor:
        momentum = self.state[f"momentum.{name}"].lerp_(gradient, 1 - _MOMENTUM)
        return gradient.lerp_(momentum, _MOMENTUM)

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
