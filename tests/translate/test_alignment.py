import pytest

import rennet
from rennet.folder import open_model
from rennet.translate.alignment import align


def test_links_cross_where_the_languages_order_words_differently(model_folder):
    source, target = "Le chat noir voit un loup triste.", "The black cat sees a sad wolf."
    (links,) = align(open_model(model_folder), [source], [target])
    assert {(1, 2), (2, 1), (3, 3)} <= set(links)


def test_indices_count_visible_words_and_blank_pairs_keep_their_line():
    sources = ["Bonjour  Przybylskiewiczowna", "", "Oui"]
    found = list(align(open_model(), sources, ["Hello Przybylskiewiczowna", "Hello", ""]))
    assert found == [[(0, 0), (1, 1)], [], []]


def test_indices_count_the_given_words_although_preparation_splits_and_drops_some(
    pairs, tiny, tmp_path
):
    rennet.train(pairs, tmp_path, preset="tutorial", config=tiny, steps=2, quiet=True)
    (links,) = align(open_model(tmp_path), ["42 l'anticonstitutionnel."], ["7 it's 8 unheard-of!"])
    assert links == [(1, 1), (1, 3)]


def test_a_model_without_attention_says_so(pairs, tiny, tmp_path):
    rennet.train(pairs[:20], tmp_path, attention="none", config=tiny, steps=1, quiet=True)
    with pytest.raises(rennet.Error, match="no attention"):
        list(align(open_model(tmp_path), ["chat"], ["cat"]))
