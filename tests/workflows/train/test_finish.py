"""The length penalty that a finished run keeps."""

import json
from types import SimpleNamespace

import pytest

import rennet
from rennet.config import Search
from rennet.folder import read_manifest
from rennet.translate.confidence import PRIOR
from rennet.workflows.train import finish
from rennet.workflows.train.finish import best_length_penalty

WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "more"]


class Wordy:
    """Writes two more words for each half of length penalty."""

    def __init__(self, penalty=1):
        self.search = Search(length_penalty=penalty)
        self.text = " ".join(WORDS[: round(2 + 4 * penalty)])

    def with_search(self, length_penalty):
        return Wordy(length_penalty)

    def translate(self, sources):
        return [[SimpleNamespace(text=self.text)] for _ in sources]


@pytest.mark.parametrize(("length", "penalty"), [(4, 0.5), (6, 1), (10, 2)])
def test_the_penalty_that_fits_the_references_is_found(length, penalty):
    references = [" ".join(WORDS[:length])]
    assert best_length_penalty(Wordy(), ["x"], references, "en") == penalty


@pytest.mark.parametrize(("search", "kept"), [({}, 2.5), ({"length_penalty": 0}, 0)])
def test_it_is_saved_unless_the_user_set_one(search, kept, train, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(finish, "FEWEST_TUNING_PAIRS", 1)
    monkeypatch.setattr(finish, "best_length_penalty", lambda *_: 2.5)
    train(tmp_path, steps=2, config=tiny | {"search": search})
    assert read_manifest(tmp_path).settings.search.length_penalty == kept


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
