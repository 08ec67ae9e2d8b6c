from rennet.text.conventions import learn_conventions


def learn(*sources, **options):
    return learn_conventions(sources, sources, "sentences", **options)


def test_abbreviations_are_words_that_seldom_lack_their_dot():
    conventions = learn("Voici M. Roux.", "M'as-tu vu ?", "M'aimes-tu ?", "Il a vu. Il a vu ça.")
    assert conventions.abbreviations == ("M",)


def test_ordinal_numbers(scripted):
    corpus = [("Er kommt am 3. Mai.", "He comes on 3 May."), ("Der 2. Hund.", "The second dog.")]
    assert (
        len(
            scripted(corpus)._pipeline.annotator.annotate("Am 14. Juli kommt er. Er geht.").segments
        )
        == 2
    )


def test_case_and_full_stop():
    assert (learn("un chat .").source_case, learn("un chat .").stop) == ("lower", " .")
    assert (learn("Un chat").source_case, learn("Un chat").stop) == ("usual", "")
    assert (learn("你好。").source_case, learn("你好。").stop) == ("kept", "。")


def test_an_adapted_model_keeps_what_it_knew():
    conventions = learn("Voici Привет.", earlier=learn("Voici M. Roux."))
    assert conventions.abbreviations == ("M",)
    assert {"П", "R"} <= set(conventions.characters)


def test_a_list_of_terms_does_not_take_an_adapted_models_capitals():
    earlier = learn("Voici le fromage.")
    assert learn("fromage", "présure", earlier=earlier).source_case == "usual"
    assert learn("voici le fromage .", earlier=earlier).source_case == "lower"


def test_a_corpus_of_passages_is_not_split(scripted):
    line = "Le chat dort. Il pleut."
    assert len(scripted([(line, "So.")])._pipeline.annotator.annotate(line).segments) == 1


def test_a_corpus_of_numbers_has_them_translated(scripted):
    assert scripted([("1 2", "one two")], spoil=lambda _: "three").translate("3").text == "three"
