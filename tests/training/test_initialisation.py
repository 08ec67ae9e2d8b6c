from dataclasses import replace

import numpy as np
import torch

from rennet.model import Seq2Seq
from rennet.tokens.ragged import Ragged
from rennet.tokens.tokenizer import EncodedPairs
from rennet.tokens.word_links import find_links
from rennet.training.initialisation import primed


def test_like_pieces_and_linked_pieces_start_near_each_other():
    """A sentence is one of 3 to 12, then one of 13 to 22. Its translation adds 20 to each."""
    rows = np.random.default_rng(0).integers(10, size=(2000, 2)) + np.array([3, 13])
    data = EncodedPairs(*(Ragged.of([[*row, 1] for row in side]) for side in (rows, rows + 20)))
    data = replace(data, links=find_links(data.source, data.target))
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
