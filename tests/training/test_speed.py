"""Timing the machine, and what a run on a GPU relies on, as far as it can be shown without one."""

import numpy as np
import pytest
import torch

from rennet.config import Architecture, Budget, Recipe
from rennet.corpus.profile import Profile
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.ragged import Ragged
from rennet.tokens.tokenizer import EncodedPairs
from rennet.training import speed
from rennet.training.loss import Batch, Objective
from rennet.training.recipe import Rule

CPU = torch.device("cpu")


def corpus(pieces):
    return Profile(pairs=pieces // 15, job="sentences", target_pieces=pieces, fold="")


@pytest.mark.parametrize("cell", ["qrnn", "lstm"])
@pytest.mark.parametrize("consistency", [0, 1])
def test_a_step_reads_nothing_back_from_the_device(cell, consistency):
    """The meta device has no values, so to ask for one is an error."""
    device, side = torch.device("meta"), Ragged.of([[5, 6, 7, 1], [8, 1]])
    model = Seq2Seq(Architecture(cell=cell, embedding_size=16, hidden_size=16), 20, 20).to(device)
    data = EncodedPairs(side, side, Ragged.of([[0, 1, 2, 3], [0, 1]]))
    objective = Objective(model, Recipe().label_smoothing, consistency)
    objective(Batch.of(data, np.arange(2), device))[0].backward()
    assert all(each.grad.shape == each.shape for each in model.parameters())


@pytest.mark.parametrize(("pieces", "batch"), [(40_000, 400), (450_000, 3000), (20_000_000, 6000)])
def test_the_batch_grows_while_that_is_free_and_the_corpus_can_use_it(pieces, batch, monkeypatch):
    steps_a_second, saturated = 50, 6000
    monkeypatch.setattr(
        speed, "pieces_a_second", lambda _, __, n: steps_a_second * min(n, saturated)
    )
    found = speed.measure(torch.device("cuda"), corpus(pieces))
    assert found.batch == batch
    assert 0.6 < found.pieces_a_minute / (60 * steps_a_second * batch) < 1
    assert speed.measure(CPU, corpus(pieces)).batch <= 1500
    rule = Rule(corpus(pieces), Budget(minutes=1), found)
    assert rule.settings["recipe"]["batch_size"] == batch


def test_the_rate_is_that_of_the_fastest_step_after_the_warm_up(monkeypatch):
    monkeypatch.setattr(speed, "perf_counter", iter([99, 100, 103, 105, 108, 111, 120]).__next__)
    assert speed.pieces_a_second(CPU, corpus(1000), 60) == 30
