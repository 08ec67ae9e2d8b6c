from rennet.translate.learn import learn_habits


def learn(*sources, **options):
    return learn_habits(sources, sources, "sentences", **options)


def test_abbreviations_are_words_that_seldom_lack_their_dot():
    habits = learn("Voici M. Roux.", "M'as-tu vu ?", "M'aimes-tu ?", "Il a vu. Il a vu ça.")
    assert habits.abbreviations == ("M",)


def test_ordinal_numbers(scripted):
    corpus = [("Er kommt am 3. Mai.", "He comes on 3 May."), ("Der 2. Hund.", "The second dog.")]
    assert len(scripted(corpus)._pipeline.segments("Am 14. Juli kommt er. Er geht.")) == 2


def test_case_and_full_stop():
    assert (learn("un chat .").source_case, learn("un chat .").stop) == ("lower", " .")
    assert (learn("Un chat").source_case, learn("Un chat").stop) == ("usual", "")
    assert (learn("你好。").source_case, learn("你好。").stop) == ("kept", "。")


def test_an_adapted_model_keeps_what_it_knew():
    habits = learn("Voici Привет.", earlier=learn("Voici M. Roux."))
    assert habits.abbreviations == ("M",)
    assert {"П", "R"} <= set(habits.characters)


def test_a_list_of_terms_does_not_take_an_adapted_models_capitals():
    earlier = learn("Voici le fromage.")
    assert learn("fromage", "présure", earlier=earlier).source_case == "usual"
    assert learn("voici le fromage .", earlier=earlier).source_case == "lower"


def test_a_corpus_of_passages_is_not_split(scripted):
    line = "Le chat dort. Il pleut."
    assert len(scripted([(line, "So.")])._pipeline.segments(line)) == 1


def test_a_corpus_of_numbers_has_them_translated(scripted):
    assert scripted([("1 2", "one two")], spoil=lambda _: "three").translate("3").text == "three"
