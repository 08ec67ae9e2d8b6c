import pickle

import numpy as np
import pytest

import rennet


def test_tokens_and_attention_need_no_asking(scripted):
    found = scripted().translate("LE CHAT VOIT {x}. Il dort.")
    assert found.source_tokens == [
        "Le",
        "chat",
        "voit",
        "{x}",
        ".",
        "</s>",
        "Il",
        "dort",
        ".",
        "</s>",
    ]
    assert found.attention.shape == (len(found.target_tokens), 10)
    assert np.allclose(found.attention.sum(axis=1), 1)
    assert not found.attention[:6, 6:].any()
    assert found.heatmap().target[:4] == ("THE", "CAT", "SEES", "{x}")
    assert "<svg" in found._repr_svg_()


def test_it_can_be_sent_to_another_process(scripted):
    found = scripted(memory={"Il dort !": "Zzz."}).translate("Il dort.")
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.match, copy.target_tokens) == (found, found.match, found.target_tokens)


def test_alternatives_of_several_sentences_come_best_first(scripted):
    found = scripted().translate("Il dort. Le chien court.", n_best=3)
    assert [each.text for each in found.alternatives] == [
        "He sleeps. Oh The dog runs.",
        "Oh He sleeps. The dog runs.",
    ]
    assert found.score > found.alternatives[0].score > found.alternatives[1].score
    assert found.alternatives[1].target_tokens[0] == "Oh"


def test_without_attention_there_is_no_picture(scripted):
    found = scripted(attends=False).translate("Il dort.")
    assert found.attention is None
    assert found._repr_svg_() is None
    with pytest.raises(rennet.Error, match="no attention"):
        found.heatmap()


def test_a_matrix_past_the_limit_is_refused(scripted):
    with pytest.raises(rennet.Error, match="a paragraph at a time"):
        _ = scripted().translate("Il dort. " * 600).attention


def test_only_strings_are_translated(scripted):
    with pytest.raises(rennet.Error, match="text 2 is nan"):
        scripted().translate(["Il dort.", float("nan")])
