"""How fast a GPU trains, and with how large a batch: the rule sizes a run from both."""

import math
from time import perf_counter

import numpy as np
import torch

from rennet.config import Architecture, Recipe
from rennet.corpus.profile import Profile
from rennet.model.linear import has_bfloat16
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.ragged import Ragged
from rennet.tokens.tokenizer import EncodedPairs
from rennet.training.distributed import Ranks
from rennet.training.optimizer import Optimizer
from rennet.training.recipe import PIECES_A_MINUTE, Hardware, batch_size
from rennet.training.step import AutogradStep

_PIECES, _LENGTH = 4000, 20  # of the made-up vocabularies and sentences
_WARM_UP, _TIMED = 2, 4  # steps
_WORTHWHILE = 1.5  # times the rate, for a batch twice as large
_LARGEST_BATCH = 24_000


def measure(device: torch.device, profile: Profile) -> Hardware:
    """Double the batch, up to what the corpus can use, for as long as that is nearly free."""
    batch = batch_size(profile)
    rate = pieces_a_second(device, batch)
    while 2 * batch <= batch_size(profile, _LARGEST_BATCH):
        if (doubled := pieces_a_second(device, 2 * batch)) < _WORTHWHILE * rate:
            break
        batch, rate = 2 * batch, doubled
    # In steps of the root of 2, so that one machine mostly makes the same choices.
    return Hardware(2 ** (round(2 * math.log2(60 * rate / PIECES_A_MINUTE)) / 2), batch)


def pieces_a_second(device: torch.device, batch: int) -> float:
    """For the model whose cost the rule counts as 1."""
    config, recipe = Architecture(embedding_size=192, hidden_size=192), Recipe()
    model = Seq2Seq(config, _PIECES, _PIECES).to(device)
    step = AutogradStep(
        model, Optimizer(model, recipe), recipe, Ranks(device), has_bfloat16(device)
    )
    side = Ragged.of(
        np.random.default_rng(0).integers(1, _PIECES, (batch // _LENGTH, _LENGTH)).tolist()
    )
    links, ends = Ragged(np.zeros_like(side.values), side.lengths), []
    for number in range(_WARM_UP + _TIMED):
        loss = step.backward(EncodedPairs(side, side, links), None, [number], 1 / batch)
        step.update(0.1)
        float(loss)  # which waits for the device
        ends.append(perf_counter())
    return batch * _TIMED / (ends[-1] - ends[_WARM_UP - 1])
