from dataclasses import replace

import numpy as np
import pytest
import torch

from rennet.config import Recipe
from rennet.model import Seq2Seq
from rennet.tokens.ragged import Ragged
from rennet.tokens.tokenizer import EncodedPairs
from rennet.tokens.word_links import find_links
from rennet.training.initialisation import primed
from rennet.training.optimizer import Optimizer


@pytest.fixture(scope="module")
def data():
    """A sentence is one of 3 to 12, then one of 13 to 22. Its translation adds 20 to each."""
    rows = np.random.default_rng(0).integers(10, size=(2000, 2)) + np.array([3, 13])
    data = EncodedPairs(*(Ragged.of([[*row, 1] for row in side]) for side in (rows, rows + 20)))
    return replace(data, links=find_links(data.source, data.target))


def primed_model(data, preset, **settings):
    torch.manual_seed(0)
    model = Seq2Seq.from_preset(preset, 50, 50, dropout=0, **settings)
    model.load_arrays(primed(model.arrays(), model.config, data, seed=1))
    return model


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("tutorial", {}),
        ("textbook", {}),
        ("textbook", {"bidirectional": "all", "cell": "lstm"}),
        ("luong", {}),
        ("fast", {"attention": "bahdanau"}),
    ],
)
def test_a_source_word_favours_its_translation_before_any_step(data, preset, settings):
    source = torch.arange(3, 23)[:, None]
    logits = primed_model(data, preset, **settings)(source, source)[0][:, 0, 23:43]
    favoured = (logits - logits.mean(0)).argmax(1)
    assert (favoured == torch.arange(20)).sum() >= 15  # chance would give 1


def test_the_general_score_does_not_saturate_in_its_first_steps(data):
    model = primed_model(data, "fast", attention="luong", hidden_size=128)
    optimizer, source = Optimizer(model, Recipe()), torch.randint(3, 23, (8, 10))
    for _ in range(5):
        logits, weights = model(source, source + 20)
        torch.nn.functional.cross_entropy(logits.mT, source + 20).backward()
        optimizer.step(1)
    assert weights.amax(-1).mean() < 0.5


def test_like_pieces_and_linked_pieces_start_near_each_other(data):
    torch.manual_seed(0)
    model = Seq2Seq.from_preset("fast", 50, 50)
    before = model.arrays()
    after, again = (primed(before, model.config, data, seed=1) for _ in range(2))
    source, target = (after[f"{side}.embedding.weight"] for side in ("encoder", "decoder"))

    assert (source[3:23] @ target.T).argmax(1).tolist() == list(range(23, 43))
    assert (target[23] @ target[24:33].T).min() > (target[23] @ target[33:43].T).max()
    assert after["decoder.output.bias"].argmax() == 1
    lengths = (
        np.linalg.norm(each, axis=1) for each in (target, before["decoder.embedding.weight"])
    )
    np.testing.assert_allclose(*lengths, rtol=1e-5)
    assert all(np.array_equal(after[name], each) for name, each in again.items())
