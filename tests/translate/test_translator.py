"""The bundled model, on inputs that break other translators."""

import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rennet


def test_six_sentences_on_a_line(bundled):
    six = ["Il pleut.", "Je suis fatigué.", "Tom dort.", "Où est le chat ?", "Merci.", "Je pars."]
    found = bundled.translate(" ".join(six)).text
    assert found == " ".join(each.text for each in bundled.translate(six))
    assert all(word in found for word in ("rain", "tired", "Tom", "cat", "Thank"))


def test_an_emoji_between_sentences(bundled):
    first, second = bundled.translate("Le chien court. 🙂 Un homme dort.").text.split(" 🙂 ")
    assert "dog" in first
    assert "man" in second


def test_placeholders(bundled):
    found = bundled.translate("Bonjour {{user.name}}, vous avez %1$d messages.").text
    assert found.count("{{user.name}}") == found.count("%1$d") == 1


def test_capitals(bundled):
    loud, quiet = bundled.translate(["LE CHIEN COURT.", "Le chien court."])
    assert loud.text == quiet.text.upper()


@pytest.mark.parametrize("line", ["chat", "la la la la"])
def test_no_loop(bundled, line):
    assert 0 < len(bundled.translate(line).text.split()) <= 2 * len(line.split()) + 1


def test_a_name_and_a_number(bundled):
    found = bundled.translate("Je m'appelle Zbigniew Przybylski et j'ai 4817 livres.").text
    assert "Zbigniew Przybylski" in found
    assert "4817" in found


def test_an_abbreviation_ends_no_sentence(bundled):
    assert bundled.translate("M. Dupont est ici. Il a 3,5 ans.").source_tokens.count("</s>") == 2


def test_typography_changes_nothing(bundled):
    plain = "L'été est déjà là ?"
    typed = [
        unicodedata.normalize("NFD", plain),
        "L’été est déjà là\u202f?",
        "L'été  est déjà là\u00a0?",
    ]
    assert {each.text for each in bundled.translate(typed)} == {bundled.translate(plain).text}


def test_batch_size_and_n_best_change_nothing(model_folder, pairs):
    translator, chance = rennet.load(model_folder, threads=1), random.Random(0)
    lines = [" ".join(source.split()[: chance.randint(1, 7)]) for source, _ in pairs[:50]]

    def lists(**options):
        found = translator.translate(lines, beam=5, **options)
        return [[each.text for each in (best, *best.alternatives)] for best in found]

    five = lists(n_best=5, batch_size=50)
    assert five == lists(n_best=5, batch_size=1) == lists(n_best=5, batch_size=7)
    assert [texts[:1] for texts in five] == lists(n_best=1)


@given(line=st.text(st.characters(exclude_characters="\n"), max_size=12), raw=st.booleans())
def test_any_line_gives_one_line(bundled, line, raw):
    found = bundled.translate(line, beam=1, raw=raw, attention=True)
    assert len(f"{found.text}.".splitlines()) == 1
    assert found.attention.shape == (len(found.target_tokens), len(found.source_tokens))


def test_raw_refuses_an_endless_line(bundled):
    with pytest.raises(rennet.Error, match="without --raw"):
        bundled.translate("Il pleut. " * 5000, raw=True)


def test_a_list_may_be_short_where_no_other_hypothesis_ends_behind_the_best(bundled, monkeypatch):
    monkeypatch.setattr("rennet.search.pruning._ROUNDING", -1e9)
    found = bundled.translate("Le chat dort.", n_best=5)
    assert (found.text, found.alternatives) == (bundled.translate("Le chat dort.").text, ())
