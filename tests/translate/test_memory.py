import os
import random

import pytest

import rennet
from rennet.corpus.pairs import Corpus
from rennet.translate import entries
from rennet.translate.memory import TranslationMemory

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


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Couper", "Ausschneiden"),
        ("_Couper", "Auss_chneiden"),
        ("Renommer…", "Umbenennen…"),
        ("Renommer :", "Umbenennen:"),
        ("Renommer", "Umbenennen"),
        ("Ouvrir", "打开"),
        ("Voir nom_de_champ", "Siehe nom_de_champ"),
    ],
)
def test_access_keys_and_endings_do_not_hide_an_entry(scripted, line, expected):
    memory = {"Cou_per": "A_usschneiden", "&Renommer...": "&Umbenennen...", "_Ouvrir": "打开(_O)"}
    translator = scripted(memory=memory | {"Voir nom_de_champ": "Siehe nom_de_champ"})
    assert translator.translate(line).text == expected
    assert not translator._pipeline.raw.read


def test_a_context_picks_between_two_entries_until_a_correction_settles_it():
    memory = TranslationMemory(
        Corpus(["Open"] * 2, ["Öffnen", "Offen"], contexts=["menu", "state"])
    )
    texts = [memory.recall("Open", context).text for context in ("menu", "state", "other")]
    assert texts == ["Öffnen", "Offen", "Offen"]
    memory.add("Open", "Auf")
    assert memory.recall("Open", "menu").text == "Auf"


def test_the_index_finds_what_comparing_every_entry_would():
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghij", k=5)) for _ in range(500)]
    sources = [" ".join(chance.choices(words, k=6)) for _ in range(40_000)]
    memory = TranslationMemory(Corpus(sources, sources, contexts=[""] * len(sources)))
    for source in sources[::2000]:
        assert memory.nearest(source[:-5] + "xyz").source == source


SOFA = {"Le chat dort sur le canapé.": "The moggy is dozing on the settee."}
APPLES = {"J'ai acheté 3 pommes et %s hier.": "I purchased 3 apples and %s yesterday."}


@pytest.fixture(scope="module", params=[{}, {"exact": True}, {"engine": "torch"}])
def steered(request):
    return rennet.load(threads=1, memory=SOFA | APPLES, **request.param)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Le chat dort sur le lit.", "The moggy is dozing on the bed."),
        ("J'ai acheté 75 pommes et {n} hier.", "I purchased 75 apples and {n} yesterday."),
        ("J'ai vendu 3 pommes et %s hier.", "I sold 3 apples and %s yesterday."),
        ("Il pleut.", "It's raining."),
    ],
)
def test_a_near_match_lends_what_fits_and_no_more(steered, line, expected):
    assert steered.translate(line).text == expected


def test_a_negation_is_not_lost_to_a_match_that_lacks_it(steered):
    text = steered.translate("Le chat ne dort pas sur le canapé.").text
    assert "settee" in text and ("n't" in text or " not " in text)


def test_steered_output_does_not_depend_on_the_batch_or_the_list(steered):
    lines = ["Le chien dort sur le canapé.", "Il pleut.", "J'ai acheté 9 poires et %s hier."]
    alone = [steered.translate(line).text for line in lines]
    assert [each.text for each in steered.translate(lines, n_best=3)] == alone


def test_what_is_remembered_counts_at_once():
    translator = rennet.load(threads=1)
    assert "moggy" not in translator.translate("Le chat dort sur le lit.").text
    translator.remember(*next(iter(SOFA.items())))
    exact, near = translator.translate([*SOFA, "Il pleut. Le chat dort sur le lit."])
    assert (exact.text, exact._draft.origin) == (*SOFA.values(), "memory")
    assert near.text == "It's raining. The moggy is dozing on the bed."
    with pytest.raises(rennet.Error, match="not empty"):
        translator.remember("Oui.", " ")


def test_scores_are_given_by_band_of_similarity():
    test = [("Le chat dort sur le lit.", "The moggy is dozing on the bed."), ("Il pleut.", "Rain.")]
    chrf = {row["name"]: row["chrf"] for row in rennet.evaluate(test, memory=SOFA, quiet=True)}
    assert chrf["bundled + memory, matches from 75%"] == 100 > chrf["bundled, matches from 75%"]
    assert chrf["bundled + memory, no near match"] == chrf["bundled, no near match"]


def test_a_large_memory_is_cached_until_it_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(entries, "_CACHED_BYTES", 0)
    monkeypatch.setattr(entries, "_CACHED_SECONDS", -1)
    (path := tmp_path / "memory.tsv").write_text("un\tone\ndeux\ttwo\n")
    first = entries.read_entries(path, ("fr", "en"))
    with monkeypatch.context() as patched:
        patched.delattr(entries, "_read")
        assert entries.read_entries(path, ("fr", "en")).targets == first.targets == ["one", "two"]
    path.write_text("un\tONE\ndeux\ttwo\n")
    os.utime(path, (1, 1))
    assert entries.read_entries(path, ("fr", "en")).targets == ["ONE", "two"]


def test_an_output_that_only_repeats_a_misleading_match_is_among_the_first_to_check(scripted):
    memory = {"Le chat dort.": "The cat sleeps."}
    careless = scripted(memory=memory, spoil=lambda text: text.replace(" pas", ""))
    assert careless.translate("Le chat dort pas.")._draft.doubtful
    assert not scripted(memory=memory).translate("Le chat dort pas.")._draft.doubtful
