"""A sampled output layer: a step scores only some of the pieces (Jean et al. 2015).

They are the batch's own, and each of the others by chance, with its logit raised to stand for the
steps that leave it out. The choice follows from the seed, the step and the whole batch, so it is
the same on every rank and after a resume.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from rennet.corpus.ragged import Integers, Ragged

_DRAWS = 3000  # a piece that is expected once in this many is always scored
_LEAST_CHANCE = 0.12
_FEWEST_PIECES = 1500  # a smaller output layer is cheap already


class Sample(NamedTuple):
    pieces: Tensor  # [K], in rising order
    log_chances: Tensor  # [K]


class Sampler:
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
