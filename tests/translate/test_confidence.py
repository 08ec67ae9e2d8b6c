import numpy as np
import pytest

from rennet.text.annotation import ModelOutput
from rennet.text.conventions import Conventions
from rennet.text.lexicon import Lexicon
from rennet.translate.confidence import calibrate, confidence

RIGHT = "the cat sleeps"


def sentence(text, log_prob):
    return ModelOutput("le chat dort", text, log_prob, np.full(4, log_prob, np.float32))


def test_confidence_comes_to_match_chrf():
    sure, unsure = sentence(RIGHT, -0.7), sentence("zzz qqq wwwwww", -2.5)
    conventions = calibrate(Conventions(), Lexicon(), [sure, unsure] * 200, [RIGHT] * 400)
    assert confidence(Conventions(), Lexicon(), sure) < 0.5
    assert confidence(conventions, Lexicon(), sure) > 0.9
    assert confidence(conventions, Lexicon(), unsure) < 0.1


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_tiny_misleading_dev_set_does_not_turn_it_round(count):
    dev = [sentence("zzz", -0.3), sentence(RIGHT, -0.6)][:count]
    conventions = calibrate(Conventions(), Lexicon(), dev, [RIGHT] * count)
    assert (
        0
        < confidence(conventions, Lexicon(), sentence(RIGHT, -2))
        < confidence(conventions, Lexicon(), sentence(RIGHT, -0.1))
        < 1
    )
