MEMORY = [("Le chat dort.", "Old."), ("Le chat dort.", "Puss naps."), ("Où ? L'été.", "In summer.")]


def test_an_exact_match_wins(scripted):
    translator = scripted(memory=MEMORY, glossary={"chat": "tomcat"})
    found = translator.translate(" Où\u00a0? L’e\u0301té.")
    assert (found.text, found.confidence, found.match.similarity) == (" In summer.", 1, 1)
    assert translator.translate("Il court. Le chat dort.").text == "He runs. Puss naps."
    assert translator._pipeline.raw.read == ["Il court."]


def test_a_near_match_is_shown_beside_the_models_output(scripted):
    near, far = scripted(memory=MEMORY).translate(["Le chien dort.", "Il pleut et Tom court."])
    assert near.text == "The dog sleeps."
    assert near.match[:2] == ("Le chat dort.", "Puss naps.")
    assert 0.7 < near.match.similarity < 1
    assert far.match is None


def test_raw_output_ignores_the_memory(scripted):
    assert scripted(memory=MEMORY).translate("Le chat dort.", raw=True).text == "The cat sleeps."
