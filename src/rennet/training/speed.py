"""Timing a few steps on made-up pairs: the rule sizes a run in minutes from how fast they are."""

import math
from time import perf_counter

import numpy as np
import torch

from rennet.config import Architecture, Settings
from rennet.corpus.profile import Profile
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.ragged import Ragged
from rennet.tokens.tokenizer import EncodedPairs
from rennet.training.distributed import Ranks
from rennet.training.loss import Sample
from rennet.training.recipe import USUAL_SIZES, Speed, batch_size, vocabulary_size
from rennet.training.step import Member, one_core_threads

_LENGTH = 15  # pieces of a made-up sentence
_SYMBOLS, _SAMPLED_PIECES = 100, 1200
_WARM_UP, _TIMED = 2, 5  # steps
_USABLE = 0.75  # of the fastest step's rate, given uneven batches, dev checks and made-up pairs
_WORTHWHILE = 1.5  # times the rate, for a batch twice as large
_LARGEST_BATCH = 24_000


def measure(device: torch.device, profile: Profile) -> Speed:
    """On a GPU the batch doubles for as long as that is nearly free, and the corpus can use it."""
    batch = batch_size(profile)
    rate = pieces_a_second(device, profile, batch)
    while device.type != "cpu" and 2 * batch <= batch_size(profile, _LARGEST_BATCH):
        if (doubled := pieces_a_second(device, profile, 2 * batch)) < _WORTHWHILE * rate:
            break
        batch, rate = 2 * batch, doubled
    # In steps of a fifth, so that one machine mostly makes the same choices.
    return Speed(1.2 ** round(math.log(60 * _USABLE * rate, 1.2)), batch)


def pieces_a_second(device: torch.device, profile: Profile, batch: int) -> float:
    """Of the job's usual model, in its fastest step: any other may have had a busy machine."""
    size, words = USUAL_SIZES[profile.job], profile.job == "words"
    settings = Settings(model=Architecture.model_validate(size.settings | {"cell": size.cell}))
    pieces = _SYMBOLS if words else vocabulary_size(profile)
    scored = min(pieces, _SAMPLED_PIECES)
    sample = Sample(torch.arange(scored), torch.zeros(scored)) if device.type == "cpu" else None
    rows = np.random.default_rng(0).integers(1, scored, (batch // _LENGTH, _LENGTH))
    side = Ragged.of(rows.tolist())
    data = EncodedPairs(side, side, Ragged(np.zeros_like(side.values), side.lengths))
    with one_core_threads() as cores:
        member = Member(Seq2Seq(settings.model, pieces, pieces), settings, Ranks(device), cores)
        ends = []
        for number in range(_WARM_UP + _TIMED):
            loss = member.step.backward(data, sample, [number], 1 / batch)
            member.update(number, share=0.1)
            float(loss)  # which waits for the device
            ends.append(perf_counter())
    return batch / float(np.diff(ends[_WARM_UP - 1 :]).min())
