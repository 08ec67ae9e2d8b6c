import pytest


@pytest.mark.parametrize(
    ("line", "read", "expected"),
    [
        ("LE CHIEN VOIT TOM.", "Le chien voit Tom.", "THE DOG SEES TOM."),
        ("Le Chien Court", "Le chien court.", "The dog runs"),
        ("le chien court", "Le chien court.", "the dog runs"),
        ("Il est TRÈS fatigué.", "Il est très fatigué.", "He is VERY tired."),
        ("Il voit la NASA.", "Il voit la NASA.", "He sees la NASA."),
        ("Zbigniew Przybylski", "Zbigniew Przybylski.", "Zbigniew Przybylski"),
        ("Le chien :", "Le chien.", "The dog:"),
        ("Il court...", "Il court.", "He runs..."),
    ],
)
def test_the_model_reads_what_it_knows_and_the_output_follows_the_input(
    scripted, line, read, expected
):
    translator = scripted()
    assert translator.translate(line).text == expected
    assert translator._pipeline.raw.read == [read]


def test_a_name_keeps_its_capital(scripted):
    assert scripted(spoil=lambda _: "Tom runs.").translate("il court").text == "Tom runs"


def test_case_is_left_alone_where_it_carries_meaning(scripted):
    translator = scripted([("qaStaH nuq", "What is up"), ("jIyaj", "I see")], spoil=lambda _: "So")
    assert translator.translate("QI").text == "So"
    assert translator._pipeline.raw.read == ["QI"]


def test_a_target_whose_case_carries_meaning_is_not_put_in_capitals(scripted):
    translator = scripted(
        [("Il voit.", "jIyaj."), ("Le chat.", "vIghro.")], spoil=lambda _: "jIyaj."
    )
    assert translator.translate("IL VOIT.").text == "jIyaj."


def test_a_lone_word_is_read_in_lower_case_unless_it_is_a_name(scripted):
    translator = scripted(spoil=lambda text: text.replace("Dog", "Chien"))
    assert [each.text for each in translator.translate(["Chien", "Tom"])] == ["Dog", "Tom"]


def test_title_case_passes_only_to_a_target_whose_corpus_has_it(scripted):
    corpus = [("Le chien court.", "The dog runs."), ("Il court.", "Open Sleeps")] * 2
    corpus += [("Le chien dort et court.", "The hound sleeps.")] * 2
    assert scripted(corpus).translate("Le Chien Court").text == "The dog Runs"
