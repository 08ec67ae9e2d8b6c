"""Vocabularies, marks, links, copy examples and batches."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rennet.config import MARKS, SLOTS, UNKNOWN, Recipe, Text
from rennet.corpus import preparation
from rennet.corpus.batches import epoch_batches
from rennet.corpus.copy_examples import copy_examples
from rennet.corpus.encoded import Encoder
from rennet.corpus.halving import Halver
from rennet.corpus.links import find_links
from rennet.corpus.marks import mark, point
from rennet.corpus.ragged import Ragged
from rennet.corpus.vocabulary import learn_vocabulary

WORDS = Text(units="words", copying=False, min_count=2)


@pytest.fixture(scope="module")
def encoder(pairs):
    sources, targets = zip(*pairs, strict=True)
    return Encoder(
        learn_vocabulary(sources, Text(fold="’\u00a0"), "source"),
        learn_vocabulary([*targets, "早上好，你去哪儿？", "3 m²"], Text(), "target"),
        copying=True,
    )


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\ufdef")))
@example(text="早上好，你去哪儿？")
@example(text=" 3 m²  ﬁ ▁ <unk> e\u0301 ")
def test_any_target_decodes_from_its_pieces_unchanged(encoder, text):
    (pieces,) = encoder.target.encode([encoder.target.prepare(text)])
    assert encoder.target.decode(pieces) == text


def test_a_source_is_read_in_its_plain_spelling(encoder):
    assert encoder.source.prepare(" l’e\u0301te\u0301\u00a0 !") == "l'été !"


def test_two_apostrophes_that_are_two_letters_are_not_folded():
    stems = [a + b for a in "bdgkmnpt" for b in "aeiouwyz"]
    assert "’" in preparation.foldable([f"{stem}'a {stem}’a" for stem in stems])
    assert "’" not in preparation.foldable([f"{stem}'a {stem}’o" for stem in stems])


def test_whole_words_need_their_count_and_can_be_extended():
    words = learn_vocabulary(["a dog, a cat", "a dog."], WORDS, "target")
    assert words.decode(words.encode(["a dog cat"])[0]) == "a dog <unk>"
    more = words.extended(["cat cat"])
    assert more.words[: len(words)] == words.words
    assert UNKNOWN not in more.encode(["a dog cat"])[0]


def test_the_tutorials_preparation_and_subset():
    assert preparation.tutorial(" C'est l'ÉTÉ, 2 fois!") == "c est l ete fois !"
    assert preparation.in_classic_subset("j ai froid .", "i m cold .")
    assert not preparation.in_classic_subset("je mange .", "i eat .")
    assert not preparation.in_classic_subset("a " * 10, "i m cold .")


def test_the_target_points_at_the_names_and_numbers_that_it_repeats(encoder):
    marked, words = mark("Le chat Zoé voit 12 Japonais", encoder.source)
    assert marked == f"Le chat Zoé{MARKS[0]} voit 12{MARKS[1]} Japonais{MARKS[2]}"
    assert point("Zoé sees 12 of 120 Zoés", words) == f"{MARKS[0]} sees {MARKS[1]} of 120 Zoés"


def test_links_follow_the_words_and_not_the_diagonal():
    chance = np.random.default_rng(0)
    sources = [chance.permutation(30)[: chance.integers(3, 7)] for _ in range(500)]
    orders = [chance.permutation(len(source)) for source in sources]
    targets = [source[order] for source, order in zip(sources, orders, strict=True)]
    links = find_links(Ragged.of(sources), Ragged.of(targets))
    assert (links.values == np.concatenate(orders)).mean() > 0.98


def test_copy_examples_have_the_same_slots_on_both_sides(pairs):
    examples = copy_examples(*zip(*pairs, strict=True), seed=1)
    slots = [[sorted(c for c in side if c in SLOTS) for side in pair] for pair in examples]
    assert any(source for source, _ in slots)
    assert all(source == target == sorted(set(source)) for source, target in slots)


def test_an_epoch_has_every_pair_once_in_an_order_of_its_own(encoder, pairs):
    data = encoder.encode(*zip(*pairs, strict=True))
    first, again, second = (epoch_batches(data, Recipe(batch_size=200), 1, e) for e in (0, 0, 1))
    assert sorted(np.concatenate(first)) == list(range(len(pairs)))
    assert np.array_equal(np.concatenate(first), np.concatenate(again))
    assert not np.array_equal(np.concatenate(first), np.concatenate(second))
    assert max(data.target.lengths[rows].sum() for rows in first) < 200 + data.target.lengths.max()


@cache
def small_vocabulary():
    return learn_vocabulary(["le chat  dort", " la chatte a l'air las "] * 20, Text(), "target")


@given(st.lists(st.text("le chat'é▁\t\ufdd8🙂", max_size=12), max_size=4))
def test_texts_get_the_same_pieces_together_as_alone(texts):
    vocabulary = small_vocabulary()
    found = vocabulary.encode_many(texts, 2).ended(1, most=9)
    alone = Ragged.of([[*row[:8], 1] for row in vocabulary.encode(texts)])
    assert found.values.tolist() == alone.values.tolist()
    assert found.lengths.tolist() == alone.lengths.tolist()


def test_halved_pieces_spell_the_same_text_and_keep_their_links(pairs):
    sides = list(zip(*pairs, strict=True))
    source, target = (learn_vocabulary(side, Text(), "target") for side in sides)
    data = Encoder(source, target, copying=False).encode(*sides)
    data, rows = replace(data, links=find_links(data.source, data.target)), np.array([7, 2, 30])
    halver = Halver(source.halves(), target.halves(), rate=0.5)
    halved = halver(data, rows, np.random.default_rng(0))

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
