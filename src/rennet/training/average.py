"""A running average of the weights, in which later steps count for more (Shamir and Zhang 2013)."""

from copy import deepcopy

import torch

from rennet.model.seq2seq import Seq2Seq

_EVERY = 4  # steps
_HASTE = 20  # the average then lags by about a sixth of the steps so far


class Average:
    def __init__(self, model: Seq2Seq) -> None:
        self._followed, self.model = model, deepcopy(model)
        self.state = {f"average.{name}": each for name, each in self.model.state_dict().items()}

    @torch.no_grad()
    def follow(self, steps: int) -> None:
        if steps <= _HASTE or steps % _EVERY == 0:
            for own, new in zip(self.model.parameters(), self._followed.parameters(), strict=True):
                own.lerp_(new, min(_HASTE / steps, 1))
