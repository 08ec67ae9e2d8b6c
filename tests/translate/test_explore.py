import numpy as np
import pytest

from rennet.text.writing import WORD
from rennet.translate.explore import explore, next_words, retranslate
from rennet.translate.pipeline import open_pipeline


def test_words_point_into_the_real_texts(scripted):
    text = "🙂 LE <b>CHAT</b> NOIR VOIT {x}.\n42\tIl dort"
    found = explore(scripted()._pipeline, text, n_best=2)
    assert found.text == scripted().translate(text).text
    for passage in found.passages:
        assert text.startswith(passage.views[0].source, passage.source_start)
        assert found.text.startswith(passage.views[0].text, passage.target_start)
    view = found.passages[0].views[0]
    read = [view.source[word.start : word.end] for word in view.source_words]
    written = [view.text[word.start : word.end] for word in view.target_words]
    assert written == ["THE", "BLACK", "CAT", "SEES", "{x}", ".", ""]
    linked = [read[column] for column in view.heads[0].argmax(axis=1)]
    assert linked == ["LE", "NOIR", "CHAT", "VOIT", "{x}", ".", ""]
    assert np.allclose([word.probability for word in view.target_words], np.exp(-0.1))
    assert [len(passage.views) for passage in found.passages] == [2, 1, 2]


def test_a_chosen_start_is_kept_and_so_are_the_spans(bundled):
    view = retranslate(bundled._pipeline, "{name} A UN CHIEN 🙂 NOIR.", "{name} OWNS")
    assert view.text.startswith("{name} OWNS ")
    assert view.text[6:].isupper()
    assert view.text.count("{name}") == view.text.count("🙂") == 1


def test_next_words_are_real_text(bundled):
    assert "{name}" in dict(next_words(bundled._pipeline, "Je connais {name}.", "I know"))
    assert next_words(bundled._pipeline, "J'AI UN CHIEN.", "I HAVE A")[0][0] == "DOG"
    assert next_words(bundled._pipeline, "https://exemple.fr", "") == []


@pytest.fixture(scope="module")
def with_terms():
    return open_pipeline(
        None, threads=1, glossary={"voiture": "automobile", "disque dur": "hard drive"}
    )


@pytest.mark.parametrize("word", ["van", "a", "be", "in", "do", "man", "4", "I"])
def test_a_chosen_word_is_a_whole_word(with_terms, word):
    for source, start in [("Il voit le chat.", "He sees the "), ("Elle a trois ans.", "She is ")]:
        text = retranslate(with_terms, source, start + word).text
        assert WORD.match(text, len(start))[0] == word


@pytest.mark.parametrize(
    ("source", "prefix", "expected"),
    [
        ("J'ai 3 chiens.", "I have 4", "I have 4 dogs."),
        ("J'ai 25 chiens.", "I have twenty-five", "I have twenty-five dogs."),
        ("J'ai 4817 chiens.", "I own", "I own 4817 dogs."),
        ("J'ai 4817 chiens.", "I have only 4817", "I have only 4817 dogs."),
        ("Zbigniew a 4817 livres.", "Bob", "Bob has 4817 books."),
        ("Zbigniew a 4817 livres.", "Bob has 12 novels", "Bob has 12 novels."),
        ("Ma voiture est rouge.", "My car", "My car is red."),
        ("Je vois une voiture.", "I see a van", "I see a van."),
        ("Mon disque dur est plein.", "My hard disk", "My hard disk is full."),
    ],
)
def test_a_replaced_number_name_or_term_is_gone(with_terms, source, prefix, expected):
    view = retranslate(with_terms, source, prefix)
    assert view.text == expected
    assert [view.text[w.start : w.end] for w in view.target_words[:-1]] == WORD.findall(expected)
    assert [word.label for word in view.target_words[:-1]] == WORD.findall(expected)


@pytest.mark.parametrize("prefix", ["", "He ", "He bought a ", "He bought a house"])
def test_only_whole_words_are_offered(with_terms, prefix):
    offered = [word for word, _ in next_words(with_terms, "Il a acheté une maison.", prefix)]
    assert offered
    assert all(word[0].isalnum() and word not in ("s", "ing", "ed") for word in offered)
