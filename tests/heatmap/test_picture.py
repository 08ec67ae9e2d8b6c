import warnings
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

from rennet import Error
from rennet.heatmap import figure
from rennet.heatmap.layout import lay_out
from rennet.heatmap.picture import Heatmap
from rennet.heatmap.svg import svg

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = Heatmap(
    ("$x^$", "<b>", "</s>"), ("a&b", "</s>"), np.array([[0, 0.25, 0.75], [1, 0, 0]], np.float32)
)


def test_svg_has_each_label_as_text_and_each_weight_in_its_place():
    root, layout = ElementTree.fromstring(svg(AWKWARD)), lay_out(AWKWARD)
    assert [text.text for text in root.iter(f"{SVG}text")][:5] == [*AWKWARD.source, *AWKWARD.target]
    cells = {
        (float(cell.get("x")), float(cell.get("y"))): float(cell.get("fill-opacity"))
        for cell in root.findall(f".//{SVG}rect[{SVG}title]")
    }
    x, y = layout.x, layout.y
    assert cells == {(x(1), y(0)): 0.25, (x(2), y(0)): 0.75, (x(0), y(1)): 1}


@given(st.text(st.characters(exclude_categories=())) | st.sampled_from(["\x00\x1b", "\uffff", '"']))
def test_any_label_gives_well_formed_svg_of_a_bounded_width(word):
    root = ElementTree.fromstring(svg(Heatmap((word * 9,), (word,), np.ones((1, 1)))).encode())
    assert len(list(root.iter(f"{SVG}text"))) == 4
    assert int(root.get("width")) < 2000


def test_punctuation_stays_at_the_end_of_a_right_to_left_word():
    assert "\u200fשלום.\u200f</text>" in svg(Heatmap(("a",), ("שלום.",), np.ones((1, 1))))


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<svg"), ("a.html", b"<!doctype")],
)
def test_the_suffix_picks_the_kind_and_labels_are_no_markup(tmp_path, name, start):
    with matplotlib.rc_context({"text.usetex": True}), warnings.catch_warnings(action="error"):
        AWKWARD.save(str(tmp_path / name))
    written = (tmp_path / name).read_bytes()
    assert written.startswith(start)
    assert name.endswith("PNG") or b"<b>" not in written


def test_png_is_dark_where_the_weight_is(tmp_path):
    Heatmap(("a", "b"), ("c", "d"), np.array([[0, 1], [0, 0]], float)).save(tmp_path / "a.png")
    red, _, blue, _ = imread(tmp_path / "a.png").transpose(2, 0, 1)
    rows, columns = np.nonzero(blue - red > 0.55)
    assert np.median(rows) < red.shape[0] / 2
    assert np.median(columns) > red.shape[1] / 3


@pytest.mark.parametrize(("word", "font"), [("早上", "Noto Sans CJK"), ("किताब", "Devanagari")])
def test_a_missing_font_is_named_once(tmp_path, monkeypatch, word, font):
    monkeypatch.setattr(figure, "_installed", list)
    with pytest.warns(UserWarning, match=font) as caught:
        Heatmap((word,), ("a",), np.ones((1, 1))).save(tmp_path / "a.png")
    assert len(caught) == 1
    assert (tmp_path / "a.png").exists()


def test_another_font_fills_in():
    families, missing = figure.families_for("a𝒜")  # Matplotlib's STIX fonts have the second
    assert len(families) == 2
    assert not missing


@pytest.mark.parametrize(("name", "message"), [("a.jpg", ".png, .svg"), ("no/a.png", "no folder")])
def test_a_bad_path_is_refused(tmp_path, name, message):
    with pytest.raises(Error, match=message):
        AWKWARD.save(tmp_path / name)
    assert not list(tmp_path.iterdir())
