import re

import pytest

import rennet
from rennet.corpus.read import read
from rennet.workflows.demo import SAMPLES, demo


def test_the_demo_draws_and_really_trains(tmp_path, capsys):
    demo(tmp_path, steps=25)
    shown = capsys.readouterr().out
    before, after = map(int, re.search(r"(\d+) before, (\d+) after", shown).groups())
    assert after > before + 10
    assert shown.rstrip().endswith("rennet train pairs.tsv -o my-model")
    assert (tmp_path / "attention-1.png").read_bytes().startswith(b"\x89PNG")
    assert rennet.load(tmp_path / "cheese").source_language == "fr"


def test_the_shown_sentences_are_held_out():
    train, dev, test = (read(SAMPLES / f"cheese.{part}.tsv") for part in ("train", "dev", "test"))
    assert not {*test.sources, *test.targets} & {
        *train.sources,
        *train.targets,
        *dev.sources,
        *dev.targets,
    }


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "mine").touch()
    with pytest.raises(rennet.Error, match="already holds"):
        demo(tmp_path)
