import numpy as np
import pytest

from rennet.scoring.bootstrap import difference, estimate
from rennet.scoring.metrics import EXACT, WORD_ERROR
from rennet.scoring.results import verdict


def outcomes(right, total=400):
    return np.column_stack([np.arange(total) < right, np.ones(total)])


def test_the_interval_of_a_share_is_the_binomial_one():
    found = estimate(EXACT, outcomes(200))
    half_width = 100 * 1.96 * (0.5 * 0.5 / 400) ** 0.5
    assert found.value == 50
    assert (found.low, found.high) == pytest.approx((50 - half_width, 50 + half_width), abs=0.6)
    assert found == estimate(EXACT, outcomes(200))


def test_pairing_finds_a_steady_gain_that_the_intervals_hide():
    assert estimate(EXACT, outcomes(212)).low < estimate(EXACT, outcomes(200)).value
    gain = difference(EXACT, outcomes(212), outcomes(200))
    assert gain.value == pytest.approx(3)
    assert gain.low > 0
    assert (verdict(EXACT, gain), verdict(WORD_ERROR, gain)) == ("better", "worse")


def test_the_same_gain_on_other_sentences_could_be_chance():
    gain = difference(EXACT, outcomes(212)[::-1], outcomes(200))
    assert gain.low < 0 < gain.high
    assert verdict(EXACT, gain) == "could be chance"


def test_a_system_does_not_differ_from_itself():
    gain = difference(EXACT, outcomes(150), outcomes(150))
    assert (gain.value, gain.low, gain.high, gain.p) == (0, 0, 0, 1)


@pytest.mark.parametrize("total", [1, 3])
def test_a_few_sentences_prove_nothing(total):
    assert not difference(EXACT, outcomes(total, total), outcomes(0, total)).significant
