import pytest

from rennet.config import Budget
from rennet.folder import Run
from rennet.training.validation import Validation


def run_at(metric, **best):
    return Run(seed=1, split_seed=1, budget=Budget(steps=1), data={}, metric=metric, **best)


@pytest.mark.parametrize(
    ("score", "loss", "pairs", "wins"),
    [
        (41, 3.0, 300, True),
        (39.5, 1.9, 300, True),
        (39.5, 2.1, 300, False),
        (37, 1.0, 300, False),
        (37, 1.0, 20, True),
    ],
)
def test_the_score_decides_and_the_loss_breaks_a_near_tie(score, loss, pairs, wins):
    run = run_at("chrf", best_score=40, best_loss=2)
    assert Validation(loss, score, pairs, "", "").beats(run) == wins


def test_a_lower_error_rate_wins():
    run = run_at("wer", best_score=20, best_loss=2)
    assert Validation(3, 15, 300, "", "").beats(run)
    assert not Validation(1, 25, 300, "", "").beats(run)
