"""The length penalty that a finished run keeps."""

from types import SimpleNamespace

import pytest

import rennet
from rennet.folder import open_model, read_manifest
from rennet.workflows import finishing
from rennet.workflows.tuning import best_length_penalty

WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "more"]


class Wordy:
    """Writes two more words for each half of length penalty."""

    def __init__(self, saved, penalty=1):
        self.saved, self.text = saved, " ".join(WORDS[: round(2 + 4 * penalty)])

    def with_length_penalty(self, penalty):
        return Wordy(self.saved, penalty)

    def translate(self, sources):
        return [[SimpleNamespace(text=self.text)] for _ in sources]


@pytest.mark.parametrize(("length", "penalty"), [(4, 0.5), (6, 1), (10, 2)])
def test_the_penalty_that_fits_the_references_is_found(length, penalty, model_folder):
    references = [" ".join(WORDS[:length])]
    assert best_length_penalty(Wordy(open_model(model_folder)), ["x"], references) == penalty


@pytest.mark.parametrize(("search", "kept"), [({}, 2.5), ({"length_penalty": 0}, 0)])
def test_it_is_saved_unless_the_user_set_one(search, kept, train, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(finishing, "FEWEST_PAIRS", 1)
    monkeypatch.setattr(finishing, "best_length_penalty", lambda *_: 2.5)
    train(tmp_path, steps=2, config=tiny | {"search": search})
    assert read_manifest(tmp_path).settings.search.length_penalty == kept


def test_the_penalty_reaches_the_search(model_folder, pairs):
    raw, source = rennet.load(model_folder)._raw, [pairs[0][0]]
    ((plain,),), ((lenient,),) = (raw.with_length_penalty(a).translate(source) for a in (0, 1))
    assert plain.score == pytest.approx(plain.log_probs.sum(), abs=1e-4)
    assert plain.score < lenient.score
