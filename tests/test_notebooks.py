"""The notebooks, on a tiny budget. They share one kernel, since loading torch is the slow part."""

from itertools import product
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[1] / "examples"
# Model-written, and of the form that the tutorial keeps.
SUBJECTS = {"Je suis": "I am", "Il est": "He is", "Elle est": "She is", "Tu es": "You are"}
DEGREES = {"très": "very", "trop": "too", "si": "so", "assez": "quite"}
STATES = {"calme": "calm", "riche": "rich", "triste": "sad", "jeune": "young"}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    folder, english = tmp_path_factory.mktemp("notebooks"), SUBJECTS | DEGREES | STATES
    pairs = [
        (" ".join(words), " ".join(map(english.get, words)))
        for words in product(SUBJECTS, DEGREES, STATES)
    ]
    tiny = f"\nDATA, STEPS, PAIRS, SIZE = {pairs!r}, 2, 60, 8"
    tiny += f"\nimport tempfile; tempfile.tempdir = {str(folder)!r}"
    notebooks = {path.stem: nbformat.read(path, 4) for path in sorted(EXAMPLES.glob("*.ipynb"))}
    cells = []
    for notebook in notebooks.values():
        (parameters,) = (c for c in notebook.cells if "parameters" in c.metadata.get("tags", ()))
        parameters.source += tiny
        cells += [nbformat.v4.new_code_cell("%reset -f"), *notebook.cells]
    whole = nbformat.v4.new_notebook()
    whole.cells = cells
    NotebookClient(whole, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return {
        name: [output for cell in notebook.cells for output in cell.get("outputs", ())]
        for name, notebook in notebooks.items()
    }


def drawn(outputs, kind):
    return [output.data[kind] for output in outputs if kind in output.get("data", ())]


def test_the_tutorial_draws_its_curve_heat_maps_and_scores(outputs):
    kinds = ("image/png", "image/svg+xml", "text/html")
    assert [len(drawn(outputs["tutorial"], kind)) for kind in kinds] == [1, 2, 1]


def test_the_textbook_compares_three_scores_and_then_its_own(outputs):
    comparison, scores = drawn(outputs["textbook"], "text/html")
    assert "bahdanau" in comparison
    assert "Distance" in scores


def test_progress_is_one_line_that_is_replaced_and_nothing_looks_like_an_error(outputs):
    streams = [each for each in outputs["tutorial"] if each.output_type == "stream"]
    assert {each.name for each in streams} == {"stdout"}
    text = "".join(each.text for each in streams)
    visible = [line.rpartition("\r")[2] for line in text.split("\n")]
    assert "Scoring the saved model" in text
    assert not any("Scoring the saved model" in line for line in visible)
    assert any(line.startswith("Done in") for line in visible)
