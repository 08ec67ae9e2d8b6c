import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st


def sentences(translator, line):
    return [each.source for each in translator._pipeline.annotator.annotate(line).segments]


@pytest.mark.parametrize(
    "expected",
    [
        ["Il pleut.", "Où est le chat ?", "Merci !", "Je pars."],
        ["M. Dupont est ici.", "Il a 3,5 ans."],
        ["Il voit M. Le Chat et le Dr. Roux.", "Il dort."],
        ["J. K. Rowling a de la vitamine C.", "Il pleut."],
        ["Il a env. trois ans, soit 3.5 ans."],
        ["« Viens ! » dit-il.", "Ah... bon."],
        ["il dort.", "il pleut."],
        ["Le chat :", "%s, %d"],
        ["Il dit : {x} dort."],
        ["Il voit System.Console."],
        ["Il voit {x}.", "{y} dort."],
        ["Il voit www.exemple.fr/a.html.", "Il dort."],
    ],
)
def test_sentences(scripted, expected):
    assert sentences(scripted(), " ".join(expected)) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("  Il dort.   Il court.\u00a0Il pleut. ", "  He sleeps.   He runs.\u00a0He rains. "),
        ("Le chien court. 🙂 Le chat dort.", "The dog runs. 🙂 The cat sleeps."),
        ("<p>Il dort.</p><p>Il court</p>", "<p>He sleeps.</p><p>He runs</p>"),
        ("<b>Il dort.</b><i>Il court.</i>", "<b>He sleeps.</b><i>He runs.</i>"),
        ("Il dort\tIl court", "He sleeps\tHe runs"),
        ("- Il dort.", "- He sleeps."),
        ("Il dort.\r\n\nIl court.\n", "He sleeps.\r\n\nHe runs.\n"),
        ("Il dort.\u2028Il court.\rIl pleut.", "He sleeps. He runs. He rains."),
        ("Il dit : « Il dort. Il court. »", "He says: « He sleeps. He runs. »"),
        ("12:30", "12:30"),
        ("   ", ""),
    ],
)
def test_what_lies_between_sentences_is_kept(scripted, line, expected):
    assert scripted().translate(line).text == expected


def test_sentences_without_spaces_get_one_in_english(scripted):
    english = {"你好。": "Hello.", "再见！": "Goodbye!"}
    translator = scripted(list(english.items()), spoil=english.get)
    assert translator.translate("你好。再见！").text == "Hello. Goodbye!"


def test_a_long_sentence_is_cut_at_clause_marks_and_reads_as_one(scripted):
    translator, clause = scripted(), "le chien voit le chat et le chat voit Tom"
    found = translator.translate(f"Il dort et {clause}, {clause} ; il court et {clause}.").text
    english = "the dog sees the cat and the cat sees Tom"
    assert found == f"He sleeps and {english}, {english}; he runs and {english}."
    assert len(translator._pipeline.raw.read) == 3
    assert all(each[0].isupper() and each.endswith(".") for each in translator._pipeline.raw.read)


@given(st.text("ab ,;.é", min_size=100, max_size=600))
def test_cutting_loses_nothing(scripted, line):
    line = regex.sub(r"(?: ?\.){4,}", ".", line)  # a leader stays between the segments
    found = sentences(scripted(), line)
    assert "".join(found).replace(" ", "") == line.replace(" ", "")
    assert all(len(each) <= 120 for each in found)


def test_a_word_level_job_gets_no_sentence_handling(scripted):
    translator = scripted([("a.b", "a b"), ("ab", "A b")], job="words", spoil=lambda _: "A a a a")
    assert translator.translate(" Ab. {C} ").text == "A a a a"
    assert translator._pipeline.raw.read == ["ab. {c}"]


def test_a_forgotten_space_hides_no_sentence(scripted):
    assert sentences(scripted(), "Il dort.Chat noir !") == ["Il dort.", "Chat noir !"]
