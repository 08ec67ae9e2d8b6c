import numpy as np

from rennet.translate.explore import explore, next_words, retranslate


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
