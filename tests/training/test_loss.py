import numpy as np
import pytest
import torch

from rennet.model import Seq2Seq
from rennet.tokens.ragged import Ragged
from rennet.training.loss import Batch, Objective, Sample, Sampler

PIECES = 2000
TARGETS = Ragged.of(np.random.default_rng(0).zipf(1.3, (5000, 12)).clip(max=PIECES - 1).tolist())
ROWS = np.arange(8)


def test_a_sample_is_small_holds_the_batch_and_follows_from_the_step():
    first, again, other = (
        Sampler(TARGETS, PIECES, 1).draw(TARGETS.padded(ROWS), step) for step in (3, 3, 4)
    )
    own = np.isin(first.pieces, TARGETS.padded(ROWS))
    assert own.sum() == len(np.unique(TARGETS.padded(ROWS)))
    assert not first.log_chances[own].any()
    assert len(first.pieces) < PIECES / 2
    assert first.pieces.tolist() == again.pieces.tolist() != other.pieces.tolist()


def test_a_small_vocabulary_is_not_sampled():
    assert Sampler(Ragged.of([[3, 4, 1]]), 600, 1).draw(np.array([3, 4, 1]), 0) is None


def test_the_sampled_loss_estimates_the_full_one_and_equals_it_on_all_pieces():
    torch.manual_seed(0)
    model = Seq2Seq.from_preset("fast", PIECES, PIECES, embedding_size=16, hidden_size=16).eval()
    objective, sampler = Objective(model, 0.0), Sampler(TARGETS, PIECES, 1)
    pieces = torch.from_numpy(TARGETS.padded(ROWS))

    def loss(sample):
        batch = Batch(pieces, pieces, None, torch.arange(pieces.numel()))
        return float(objective(batch, sample)[1]) / pieces.numel()

    assert loss(Sample(torch.arange(PIECES), torch.zeros(PIECES))) == pytest.approx(loss(None))
    mean = np.mean([loss(sampler.draw(TARGETS.padded(ROWS), step)) for step in range(30)])
    assert mean == pytest.approx(loss(None), abs=0.05)
