import pytest

import rennet
from rennet.folder import open_model
from rennet.text.conventions import learn_conventions
from rennet.text.lexicon import NUMERAL, Lexicon, words_of
from rennet.training.data.linked import LinkedCorpus
from rennet.training.data.phrase_examples import phrase_examples
from rennet.translate.strangeness import NOTE

WORDS = {"chat": "cat", "cheval": "horse", "noir": "black", "triste": "sad", "voit": "sees"}


@pytest.fixture(scope="module")
def linked(pairs):
    return LinkedCorpus(*zip(*pairs, strict=True), seed=1)


def test_counting_finds_each_words_translation_whatever_the_order(linked):
    lexicon = Lexicon.from_bytes(bytes(linked.lexicon))
    assert {word: lexicon.look_up(word).translation for word in WORDS} == WORDS


@pytest.mark.parametrize(
    ("output", "dropped", "invented"),
    [
        ("The black cat sees a Rex.", 0, 0),
        ("The cat sees a Rex.", 1, 0),
        ("The sad black cat sees a Rex.", 0, 1),
        ("The black cat sees a cat Rex.", 0, 1),
        ("The black dog sees a Rex.", 1, 1),
    ],
)
def test_a_dropped_or_invented_word_shows(linked, output, dropped, invented):
    found = linked.lexicon.faults(words_of("Le chat noir voit un Rex."), words_of(output))
    assert found[:2] == pytest.approx((dropped, invented), abs=0.1)


def test_phrase_examples_are_true_and_written_as_the_model_will_read_them(linked, pairs):
    conventions = learn_conventions(*zip(*pairs, strict=True), "sentences")
    examples = dict(phrase_examples(linked, conventions, seed=1))
    assert examples["chat"] == "cat"
    phrases = {source: target for source, target in examples.items() if " " in source}
    assert phrases
    for source, target in phrases.items():
        assert source[0].isupper() and source[-1] == target[-1] == "."
        assert linked.lexicon.faults(words_of(source), words_of(target)) == (0, 0, False)
        assert len(source.split()) == len(target.split())


def test_an_adapted_lexicon_keeps_the_old_words(linked):
    newer = LinkedCorpus(["Un ours.", "Un chat.", "ours"] * 9, ["A bear.", "A cat.", "bear"] * 9, 1)
    both = linked.lexicon.adapted(newer.lexicon)
    assert [both.look_up(word).translation for word in ("ours", "loup")] == ["bear", "wolf"]
    assert both.look_up("chat").seen == linked.lexicon.look_up("chat").seen + 9


def test_the_pairs_that_a_model_is_adapted_to_overrule_its_dictionary(linked):
    entries = [("meule", "millstone"), ("meule de foin", "haystack"), ("orge", "barley")]
    newer = LinkedCorpus(["Une meule.", "Un chat."] * 2, ["A wheel.", "A cat."] * 2, 1)
    both = linked.lexicon.with_dictionary(entries).adapted(newer.lexicon)
    assert sorted(both.terms_in("meule orge")) == entries[1:]
    assert both.look_up("meule").translation != "millstone"


def test_a_word_whose_translation_is_two_keeps_both_even_in_a_sample(pairs):
    thanks = [(f"Merci, {s.lower()}", f"Thank you, {t.lower()}") for s, t in pairs[:60]]
    others = [(f"Toi, {s.lower()}", f"You, {t.lower()}") for s, t in pairs[60:200]]
    sides = zip(*thanks, *others, ("Merci.", "Thank you."), strict=True)
    lexicon = LinkedCorpus(*sides, seed=1, most=3000).lexicon
    assert lexicon.look_up("merci").translation.lower() == "thank you"


def test_a_word_alone_gets_a_word(model_folder):
    assert open_model(model_folder).lexicon.words
    found = rennet.load(model_folder).translate(["cheval", "Triste", "LOUP", "Chat :", "Lapin."])
    assert [each.text for each in found] == ["horse", "Sad", "WOLF", "Cat:", "Rabbit."]
    assert found[0].heatmap().target == ("horse", "</s>")


@pytest.mark.parametrize("line", ["qsdfghjklm", "x", "Where is the station?", "zxqv wkkp hhgt"])
def test_junk_and_another_language_come_through_unchanged(bundled, line):
    found = bundled.translate(line, n_best=2)
    assert (found.text, found.confidence, found._draft.note) == (line, 0, NOTE)


@pytest.mark.parametrize("line", ["Anticonstitutionnellement.", "Tom a un ornithorynque.", "y"])
def test_rare_words_of_the_source_language_are_not_junk(bundled, line):
    assert not bundled.translate(line)._draft.note


def test_a_word_that_is_like_none_in_the_corpus_is_not_made_up_anew(scripted):
    stems = {stem: (0.9, stem) for stem in ("tom", "il", "voit", "he", "sees")}
    lexicon = Lexicon({"il": ("il", 9, "he", 0.9)}, stems, stems)
    translator = scripted(lexicon=lexicon, spoil=lambda text: text.replace("ffprobe", "flrob"))
    assert translator.translate("Il voit ffprobe.").text == "He sees ffprobe."


def test_a_dropped_number_word_is_among_the_first_to_check(scripted):
    lexicon = Lexicon({"il": ("il", 9, "he", 0.9)}, {"sept": (NUMERAL, "seven")}, {})
    for written, doubtful in (("seven", False), ("", True)):
        translator = scripted(
            lexicon=lexicon, spoil=lambda text, w=written: text.replace("sept", w)
        )
        assert translator.translate("Il voit sept chat.")._draft.doubtful == doubtful
