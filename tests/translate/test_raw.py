import random

import numpy as np
import pytest

import rennet
from rennet.folder import open_model
from rennet.search import pruning
from rennet.translate.raw import RawTranslator


@pytest.fixture(scope="module")
def raw(model_folder):
    return RawTranslator.open(open_model(model_folder), threads=2)


@pytest.fixture(scope="module")
def lines(pairs):
    chance, words = random.Random(0), " ".join(source for source, _ in pairs).split()
    return [" ".join(words[at : at + chance.randint(1, 15)]) for at in range(0, 350, 7)]


def texts(found):
    return [[each.text for each in hypotheses] for hypotheses in found]


def test_batch_size_changes_no_n_best_list(raw, lines):
    alone, some, together = (
        raw.translate(lines, beam=5, n_best=5, batch_size=n) for n in (1, 7, 50)
    )
    assert texts(alone) == texts(some) == texts(together)
    assert {len(hypotheses) for hypotheses in alone} == {5}


def test_n_best_does_not_change_the_first_hypothesis(raw, lines):
    one, five = (texts(raw.translate(lines, beam=5, n_best=n)) for n in (1, 5))
    assert one == [hypotheses[:1] for hypotheses in five]


def test_the_pytorch_engine_gives_the_same_text(model_folder, lines):
    saved = open_model(model_folder)
    other = RawTranslator.open(saved, engine="torch", device="cpu")
    exact = RawTranslator.open(saved, exact=True)
    assert texts(other.translate(lines, n_best=3)) == texts(exact.translate(lines, n_best=3))


def test_a_list_is_full_and_in_order_even_where_pruning_lost_the_best(raw, lines, monkeypatch):
    monkeypatch.setattr(pruning, "MARGIN", 0.0)
    found, greedy = raw.translate(lines, beam=5, n_best=5), raw.translate(lines, beam=1)
    assert texts(greedy) == [hypotheses[:1] for hypotheses in texts(found)]
    for hypotheses in found:
        scores = [each.score for each in hypotheses]
        assert len(scores) == 5
        assert scores == sorted(scores, reverse=True)


def test_in_int8_a_sentence_has_the_same_bits_in_any_batch():
    bundled = RawTranslator.open(open_model(), threads=1)
    words = ("Le vieux chat de ma tante dort depuis ce matin sous la table de Zoé . " * 3).split()
    lines = [" ".join(words[-count:]) for count in (1, 2, 3, 5, 7, 8, 11, 15, 23, 40)]
    for beam in (1, 5):
        alone, together = (bundled.translate(lines, beam=beam, batch_size=n) for n in (1, 10))
        assert [each.score for (each,) in alone] == [each.score for (each,) in together]


def test_tokens_point_into_the_text_and_rows_of_attention_sum_to_one(raw):
    ((found,),) = raw.translate(["Le chat  Zoé voit 42 ö🙂."], attention=True)
    assert found.source == "Le chat Zoé voit 42 ö🙂."
    for text, tokens in ((found.source, found.source_tokens), (found.text, found.target_tokens)):
        assert tokens[-1].label == "</s>"
        assert all(text[token.start : token.end] == token.label for token in tokens[:-1])
        assert "".join(token.label for token in tokens[:-1]) == text.replace(" ", "")
    assert found.heads.shape == (4, len(found.target_tokens), len(found.source_tokens))
    assert len(found.log_probs) == len(found.target_tokens)
    np.testing.assert_allclose(found.heads.sum(2), 1, atol=1e-5)


def test_a_prefix_is_kept_and_next_words_are_offered(raw):
    source = "Le chat noir voit un loup."
    ((forced,),) = raw.translate([source], prefixes=["The white "])
    offered = raw.next_words(source, "The black", 3)
    assert forced.text.startswith("The white ")
    assert offered[0][0] == "cat"
    assert 1 >= offered[0][1] > offered[1][1] > 0


def test_blank_text_gives_blank_text_and_a_huge_sentence_is_refused(raw):
    assert texts(raw.translate(["", "  "], attention=True)) == [[""], [""]]
    with pytest.raises(rennet.Error, match="past the limit"):
        raw.translate(["chat " * 5000])
    with pytest.raises(rennet.Error, match="--n-best 6 with --beam 5"):
        raw.translate(["chat"], beam=5, n_best=6)
