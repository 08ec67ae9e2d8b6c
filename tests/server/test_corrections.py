from dataclasses import replace

import pytest

from rennet.corpus.read import read
from rennet.errors import Error
from rennet.server.corrections import Corrections
from rennet.server.guard import Access
from rennet.server.models import Models, open_models

PAIR = {"q": "Le chat dort sur le lit.", "s": "The moggy naps on the bed.", "source": "fr"}
PAIR |= {"target": "en"}


@pytest.fixture
def learning(start, tmp_path):
    """A client of a server that has a model of its own, and keeps corrections in a file."""

    def begin(**options):
        models = open_models([None])
        own = {"translator": models.all[0].translator, "pipeline": models.all[0].pipeline}
        return start(own, corrections=Corrections(tmp_path / "fixes.tsv", models), **options)

    return begin


def test_a_correction_is_on_the_disk_and_used_at_once_and_after_a_restart(learning, ask, tmp_path):
    first = learning()
    assert first.post("/suggest", json=PAIR).json() == {"success": True}
    assert (tmp_path / "fixes.tsv").read_text() == f"fr\ten\n{PAIR['q']}\t{PAIR['s']}\n"
    for server in (first, learning()):
        found = ask([PAIR["q"], "Le chat dort sur la table."], server).json()["translatedText"]
        assert found == [PAIR["s"], "The moggy naps on the table."]


def test_the_route_needs_the_flag_and_the_key(learning, client):
    assert "--corrections" in client.post("/suggest", json=PAIR).json()["error"]
    locked = learning(access=Access(key="sesame"))
    asked = [PAIR, PAIR | {"api_key": "sesame", "s": " "}, PAIR | {"api_key": "sesame"}]
    assert [locked.post("/suggest", json=each).status_code for each in asked] == [403, 400, 200]


def test_any_text_comes_back_from_the_file_and_is_no_formula(tmp_path):
    models, path = open_models([None]), tmp_path / "fixes.tsv"
    pairs = [("=1+1", "@SUM(A1)"), ('"Oui', '"Yes", he said'), ("a\tb\nc", "d, e; f")]
    corrections = Corrections(path, models)
    for pair in pairs:
        corrections.add(models.all[0], *pair)
    found = read(path)
    assert list(zip(found.sources, found.targets, strict=True)) == [
        *pairs[:2],
        ("a b c", "d, e; f"),
    ]
    assert not any(line[0] in '=@"' for line in path.read_text().splitlines())


def test_a_file_in_the_other_direction_stays_so(tmp_path):
    models, path = open_models([None]), tmp_path / "fixes.tsv"
    path.write_text("en\tfr\nPuss.\tChat.")
    Corrections(path, models).add(models.all[0], "Chien.", "Hound.")
    assert path.read_text() == "en\tfr\nPuss.\tChat.\nHound.\tChien.\n"
    assert models.all[0].translator.translate("Chat. Chien.").text == "Puss. Hound."


def test_a_file_of_another_kind_or_two_pairs_of_languages_are_refused(tmp_path, model):
    (path := tmp_path / "fixes.tsv").write_text("a,b\n")
    with pytest.raises(Error, match="a source, a tab"):
        Corrections(path, Models([model]))
    with pytest.raises(Error, match="one pair of languages"):
        Corrections(tmp_path / "new.tsv", Models([model, replace(model, target="de")]))
    assert path.read_text() == "a,b\n"
