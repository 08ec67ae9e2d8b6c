import pytest

from rennet import Error

TERMS = {"chat": "tomcat", "chat noir": "panther", "l'été": "summertime", "IL": "Illinois"}


@pytest.mark.parametrize("conventions", [{}, {"slots": ""}, {"slots": "", "attends": False}])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Le chat voit le chat noir.", "The tomcat sees the panther."),
        ("Il voit l’e\u0301te\u0301.", "He sees summertime."),
        ("LE CHAT DORT.", "THE TOMCAT SLEEPS."),
        ("Le chaton voit {chat}.", "The chaton sees {chat}."),
        ("Chat", "Tomcat"),
    ],
)
def test_terms_appear(scripted, conventions, line, expected):
    assert scripted(glossary=TERMS, **conventions).translate(line).text == expected


def test_a_term_that_the_model_writes_anyway_is_not_hidden_from_it(scripted):
    translator = scripted(glossary={"chien": "dog"})
    assert translator.translate("Le chien dort.").text == "The dog sleeps."
    assert translator._pipeline.raw.read == ["Le chien dort."]


def test_every_alternative_has_the_term(scripted):
    def spoil(text):
        return text.replace("dog", "hound") if text.count("Oh") == 1 else text

    found = scripted(glossary={"chien": "dog"}, spoil=spoil).translate("Le chien dort.", n_best=3)
    assert [each.text for each in found.alternatives] == ["Oh Oh The dog sleeps."]


def test_a_file_is_read_in_the_models_direction(scripted, tmp_path):
    path = tmp_path / "terms.csv"
    path.write_bytes("English;French\r\nsummertime;été\r\ntomcat;chat\r\n".encode("utf-8-sig"))
    assert (
        scripted(glossary=path).translate("Le chat voit été.").text == "The tomcat sees summertime."
    )


@pytest.mark.parametrize("content", ["chat = tomcat\nchien = hound\n", "de,it\nKatze,gatto\n"])
def test_a_refusal_names_no_option_that_only_training_has(scripted, tmp_path, content):
    path = tmp_path / "terms.csv"
    path.write_text(content)
    with pytest.raises(Error, match=r"terms\.csv.* a tab") as refusal:
        scripted(glossary=path)
    assert "--" not in str(refusal.value)
