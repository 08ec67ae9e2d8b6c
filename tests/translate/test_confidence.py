import numpy as np
import pytest

from rennet.habits import Habits
from rennet.translate.confidence import calibrate, confidence
from rennet.translate.sentence import Sentence

RIGHT = "the cat sleeps"


def sentence(text, log_prob):
    return Sentence("le chat dort", text, log_prob, np.full(4, log_prob, np.float32))


def test_confidence_comes_to_match_chrf():
    sure, unsure = sentence(RIGHT, -0.9), sentence("zzz qqq wwwwww", -1.6)
    habits = calibrate(Habits(), [sure, unsure] * 200, [RIGHT] * 400)
    assert confidence(Habits(), sure) < 0.5
    assert confidence(habits, sure) > 0.9
    assert confidence(habits, unsure) < 0.1


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_tiny_misleading_dev_set_does_not_turn_it_round(count):
    dev = [sentence("zzz", -0.3), sentence(RIGHT, -0.6)][:count]
    habits = calibrate(Habits(), dev, [RIGHT] * count)
    assert (
        0 < confidence(habits, sentence(RIGHT, -2)) < confidence(habits, sentence(RIGHT, -0.1)) < 1
    )
