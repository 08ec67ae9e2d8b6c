import io

import numpy as np
import pytest
from rich.cells import cell_len
from rich.console import Console

from rennet.heatmap.grid import Grid
from rennet.heatmap.terminal import draw


def drawn(source, target, *, encoding="utf-8", width=80, **options):
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    grid = Grid(tuple(source), tuple(target), np.eye(len(target), len(source)))
    options = {"force_terminal": False, "color_system": None, "no_color": False} | options
    draw(grid, Console(file=file, width=width, **options))
    file.seek(0)
    return file.read()


def places(text, word):
    """The terminal columns at which the word starts."""
    return [cell_len(line.split(word)[0]) for line in text.splitlines() if word in line]


@pytest.mark.parametrize("width", [30, 80, 120, 500])
@pytest.mark.parametrize("stem", ["word", "猫が", "e\u0301té", "שלום"])
def test_forty_words_fit_and_each_cell_is_under_its_label(width, stem):
    source, target = [f"{stem}{at:02}" for at in range(40)], [f"行{at:02}" for at in range(40)]
    text = drawn(source, target, width=width)
    *lines, _key = text.splitlines()
    assert max(map(cell_len, lines)) <= width
    for column, row in zip(source, target, strict=True):
        (line,) = [line for line in lines if row in line]
        assert places(line, "█") == places(text, column)


def test_labels_are_neither_markup_nor_escape_codes():
    text = drawn(["[red]x", ":cat:", "\x1b[2J", "\u202ea"], ["[/b]"])
    assert all(word in text for word in ("[red]x", ":cat:", "[/b]"))
    assert not {"\x1b", "\u202e"} & set(text)


def test_colours_replace_shades_unless_they_are_turned_off():
    terminal = {"force_terminal": True, "color_system": "truecolor"}
    coloured = drawn("ab", "cd", **terminal)
    assert "48;2;" in coloured
    assert "100" in coloured
    assert "█" not in coloured
    assert "█" in drawn("ab", "cd", **terminal, no_color=True)


def test_an_output_that_is_not_unicode_gets_plain_shades():
    text = drawn(["été", "猫"], "cd", encoding="cp1252")
    assert "été" in text
    assert "###" in text
