import numpy as np
import pytest
from typer.testing import CliRunner

import rennet
from rennet.cli.app import build
from rennet.heatmap import figure
from rennet.heatmap.svg import svg

TEXT = "Le chat dort."


def attention(*arguments):
    arguments = ["attention", *map(str, arguments)]
    return CliRunner().invoke(build(("attention",)), arguments, catch_exceptions=False)


def test_the_translation_comes_with_a_map_in_the_terminal(model_folder):
    first, _, header, *rows = attention(*TEXT.split(), "-m", model_folder).stdout.splitlines()
    translation = rennet.load(model_folder).translate(TEXT)
    assert first == translation.text
    assert tuple(header.split()) == translation.heatmap().source
    assert [row.split()[0] for row in rows[:-1]] == list(translation.heatmap().target)


def test_pieces_of_one_head_go_to_a_file(model_folder, tmp_path):
    attention(TEXT, "-m", model_folder, "--pieces", "--head", 1, "-o", tmp_path / "map.svg")
    translation = rennet.load(model_folder).translate(TEXT)
    grid = translation.heatmap(pieces=True, head=1)
    assert not np.allclose(grid.weights, translation.attention)
    assert (tmp_path / "map.svg").read_text(encoding="utf-8").strip() == svg(grid)


def test_a_missing_font_is_a_plain_note(model_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(figure, "_covered", lambda family, characters: set())
    notes = attention(TEXT, "-m", model_folder, "-o", tmp_path / "map.png").stderr
    assert notes.startswith("No installed font has")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "blank"),
        (["chat " * 500], "2,000 at most"),
        ([TEXT, "--head", 99], "no head 99"),
        ([TEXT, "-o", "map.gif"], "no kind of picture"),
    ],
)
def test_mistakes_are_named(model_folder, arguments, message):
    with pytest.raises(rennet.Error, match=message):
        attention(*arguments, "-m", model_folder)
