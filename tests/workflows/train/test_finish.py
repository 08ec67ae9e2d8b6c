"""The search settings that a finished run keeps."""

import json
from types import SimpleNamespace

import pytest

import rennet
from rennet.config import Search
from rennet.folder import read_manifest
from rennet.translate.confidence import PRIOR
from rennet.workflows.train import finish
from rennet.workflows.train.finish import best_search

WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "more"]


class Wordy:
    """Writes two more words for each half of length penalty, and one for each unit of floor."""

    def __init__(self, length_penalty=1, length_floor=0, words=WORDS):
        self.search, self.words = Search(length_penalty=length_penalty), words
        self.text = " ".join(words[: round(2 + 4 * length_penalty + length_floor)])

    def with_search(self, **changes):
        return Wordy(**changes, words=self.words)

    def translate(self, sources):
        return [[SimpleNamespace(text=self.text)] for _ in sources]


@pytest.mark.parametrize(("length", "penalty", "floor"), [(4, 0.5, 0), (6, 1, 0), (10, 2, 0)])
def test_the_penalty_and_floor_that_fit_the_references_are_found(length, penalty, floor):
    found = best_search(Wordy(), ["x"], [" ".join(WORDS[:length])], "en", 2)
    assert (found.length_penalty, found.length_floor) == (penalty, floor)


def test_a_weak_model_gets_a_floor_unless_it_only_pads(monkeypatch):
    monkeypatch.setattr(finish, "_WEAK", 100)
    found = best_search(Wordy(), ["x"], [" ".join(WORDS[:10])], "en", 2)
    assert (found.length_penalty, found.length_floor) == (1.5, 2)
    padding = Wordy(words=WORDS[:6] + ["er"] * 9)
    assert best_search(padding, ["x"], [" ".join(WORDS[:7])], "en", 5).length_floor == 0


@pytest.mark.parametrize(
    ("search", "kept"),
    [({}, (2.5, 3)), ({"length_penalty": 0}, (0, 0)), ({"length_floor": 0.5}, (1, 0.5))],
)
def test_they_are_saved_unless_the_user_set_one(search, kept, train, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(finish, "FEWEST_TUNING_PAIRS", 1)
    monkeypatch.setattr(
        finish, "best_search", lambda *_: Search(length_penalty=2.5, length_floor=3)
    )
    train(tmp_path, steps=2, config=tiny | {"search": search})
    saved = read_manifest(tmp_path).settings.search
    assert (saved.length_penalty, saved.length_floor) == kept


def test_the_penalty_reaches_the_search(model_folder, pairs):
    raw, source = rennet.load(model_folder)._pipeline.raw, [pairs[0][0]]
    ((plain,),), ((lenient,),) = (
        raw.with_search(length_penalty=a).translate(source) for a in (0, 1)
    )
    assert plain.score == pytest.approx(plain.log_probs.sum(), abs=1e-4)
    assert plain.score < lenient.score


def test_the_confidence_is_calibrated_and_stored_under_its_key_of_format_1(model_folder):
    weights = json.loads((model_folder / "manifest.json").read_text())["habits"]["confidence"]
    assert len(weights) == len(PRIOR)
    assert tuple(weights) != PRIOR
