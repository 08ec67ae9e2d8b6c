from dataclasses import replace

import numpy as np

from rennet.config import Recipe, Text
from rennet.tokens.reserved import SLOTS
from rennet.tokens.tokenizer import Tokenizer
from rennet.tokens.vocabulary import learn_vocabulary
from rennet.tokens.word_links import find_links
from rennet.training.data.batches import Mixture, epoch_batches
from rennet.training.data.bpe_dropout import BpeDropout
from rennet.training.data.copy_examples import copy_examples
from rennet.training.data.linked import LinkedCorpus


def test_copy_examples_have_the_same_slots_on_both_sides(pairs):
    examples = copy_examples(LinkedCorpus(*zip(*pairs, strict=True), seed=1), seed=1)
    slots = [[sorted(c for c in side if c in SLOTS) for side in pair] for pair in examples]
    assert any(source for source, _ in slots)
    assert all(source == target == sorted(set(source)) for source, target in slots)


def test_an_epoch_has_every_pair_once_in_an_order_of_its_own(pairs):
    sides = list(zip(*pairs, strict=True))
    source, target = (learn_vocabulary(side, Text(), "target") for side in sides)
    data = Tokenizer(source, target, copying=True).encode(*sides)
    first, again, second = (
        epoch_batches(Mixture(data), Recipe(batch_size=200), 1, e) for e in (0, 0, 1)
    )
    assert sorted(np.concatenate(first)) == list(range(len(pairs)))
    assert np.array_equal(np.concatenate(first), np.concatenate(again))
    assert not np.array_equal(np.concatenate(first), np.concatenate(second))
    assert max(data.target.lengths[rows].sum() for rows in first) < 200 + data.target.lengths.max()


def test_pieces_split_by_bpe_dropout_spell_the_same_text_and_keep_their_links(pairs):
    sides = list(zip(*pairs, strict=True))
    source, target = (learn_vocabulary(side, Text(), "target") for side in sides)
    data = Tokenizer(source, target, copying=False).encode(*sides)
    data, rows = replace(data, links=find_links(data.source, data.target)), np.array([7, 2, 30])
    bpe_dropout = BpeDropout(source.halves(), target.halves(), rate=0.5)
    halved = bpe_dropout(data.only(rows), np.random.default_rng(0))

    def linked_places(data, row):
        """For each character of the target, where in the source its piece's link starts."""
        read, written, links = (s.padded(np.array([row]))[0] for s in vars(data).values())
        starts = np.cumsum([0, *map(len, source.surfaces(read))])
        sizes = list(map(len, target.surfaces(written)))
        places = np.repeat(np.where(links < 0, -1, starts[links]), sizes).tolist()
        return source.decode(read), target.decode(written), places

    assert (halved.target.lengths > data.target.lengths[rows]).all()
    for new, old in enumerate(rows):
        assert linked_places(halved, new) == linked_places(data, old)
        assert max(linked_places(halved, new)[2]) > 0
