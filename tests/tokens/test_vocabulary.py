"""Vocabularies, pointers and word links."""

from functools import cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rennet.config import Text
from rennet.tokens import preparation
from rennet.tokens.ragged import Ragged
from rennet.tokens.reserved import POINTERS, UNKNOWN
from rennet.tokens.tokenizer import Tokenizer, add_pointers, use_pointers
from rennet.tokens.vocabulary import learn_vocabulary
from rennet.tokens.word_links import find_links

WORDS = Text(units="words", copying=False, min_count=2)


@pytest.fixture(scope="module")
def tokenizer(pairs):
    sources, targets = zip(*pairs, strict=True)
    return Tokenizer(
        learn_vocabulary(sources, Text(fold="’\u00a0"), "source"),
        learn_vocabulary([*targets, "早上好，你去哪儿？", "3 m²"], Text(), "target"),
        copying=True,
    )


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\ufdef")))
@example(text="早上好，你去哪儿？")
@example(text=" 3 m²  ﬁ ▁ <unk> e\u0301 ")
def test_any_target_decodes_from_its_pieces_unchanged(tokenizer, text):
    (pieces,) = tokenizer.target.encode([tokenizer.target.prepare(text)])
    assert tokenizer.target.decode(pieces) == text


def test_a_source_is_read_in_its_plain_spelling(tokenizer):
    assert tokenizer.source.prepare(" l’e\u0301te\u0301\u00a0 !") == "l'été !"


def test_two_apostrophes_that_are_two_letters_are_not_folded():
    stems = [a + b for a in "bdgkmnpt" for b in "aeiouwyz"]
    assert "’" in preparation.foldable([f"{stem}'a {stem}’a" for stem in stems])
    assert "’" not in preparation.foldable([f"{stem}'a {stem}’o" for stem in stems])


def test_whole_words_need_their_count_and_can_be_extended():
    words = learn_vocabulary(["a dog, a cat", "a dog."], WORDS, "target")
    assert words.decode(words.encode(["a dog cat"])[0]) == "a dog <unk>"
    more = words.extended(["cat cat"])
    assert more.units[: len(words)] == words.units
    assert UNKNOWN not in more.encode(["a dog cat"])[0]


def test_the_tutorials_preparation_and_subset():
    assert preparation.tutorial(" C'est l'ÉTÉ, 2 fois!") == "c est l ete fois !"
    assert preparation.in_classic_subset("j ai froid .", "i m cold .")
    assert not preparation.in_classic_subset("je mange .", "i eat .")
    assert not preparation.in_classic_subset("a " * 10, "i m cold .")


def test_the_target_points_at_the_names_and_numbers_that_it_repeats(tokenizer):
    marked, words = add_pointers("Le chat Zoé voit 12 Japonais", tokenizer.source)
    assert marked == f"Le chat Zoé{POINTERS[0]} voit 12{POINTERS[1]} Japonais{POINTERS[2]}"
    assert (
        use_pointers("Zoé sees 12 of 120 Zoés", words)
        == f"{POINTERS[0]} sees {POINTERS[1]} of 120 Zoés"
    )


def test_links_follow_the_words_and_not_the_diagonal():
    chance = np.random.default_rng(0)
    sources = [chance.permutation(30)[: chance.integers(3, 7)] for _ in range(500)]
    orders = [chance.permutation(len(source)) for source in sources]
    targets = [source[order] for source, order in zip(sources, orders, strict=True)]
    links = find_links(Ragged.of(sources), Ragged.of(targets))
    assert (links.values == np.concatenate(orders)).mean() > 0.98


@cache
def small_vocabulary():
    return learn_vocabulary(["le chat  dort", " la chatte a l'air las "] * 20, Text(), "target")


@given(st.lists(st.text("le chat'é▁\t\ufdd8🙂", max_size=12), max_size=4))
def test_texts_get_the_same_pieces_together_as_alone(texts):
    vocabulary = small_vocabulary()
    found = vocabulary.encode_many(texts).ended(1, most=9)
    alone = Ragged.of([[*row[:8], 1] for row in vocabulary.encode(texts)])
    assert found.values.tolist() == alone.values.tolist()
    assert found.lengths.tolist() == alone.lengths.tolist()


def test_worker_processes_give_the_same_pieces(tokenizer, pairs, monkeypatch):
    sides = list(
        zip(*[(f"{s} Zoé {n}", f"{t} Zoé {n}") for n, (s, t) in enumerate(pairs)], strict=True)
    )
    alone, told = tokenizer.encode(*sides), []
    monkeypatch.setattr("rennet.tokens.tokenizer._CHUNK", 70)
    monkeypatch.setattr("rennet.tokens.tokenizer._PAIRS_A_WORKER", 100)
    shared = tokenizer.encode(*sides, threads=2, progress=told.append)
    for one, other in ((alone.source, shared.source), (alone.target, shared.target)):
        assert np.array_equal(one.values, other.values)
        assert np.array_equal(one.lengths, other.lengths)
    assert told == [70, 140, 210, 280, 350, 400]
