import json
import subprocess
import sys
from pathlib import Path

import onnx
import pytest

import rennet
from rennet.folder import open_model
from rennet.workflows.export import export

EXAMPLE = Path(__file__).parents[2] / "examples" / "run_export.py"
WITHOUT_US = (
    "import runpy, sys; sys.modules.update(rennet=None, torch=None, onnx=None);"
    "del sys.argv[0]; runpy.run_path(sys.argv[0])"
)


def test_an_export_translates_with_onnx_runtime_and_sentencepiece_alone(tmp_path):
    export(open_model(), tmp_path)
    lines = ["Le chat dort dans le jardin.", "Je m’appelle Zbigniew et j'ai 4817 livres."]
    command = [sys.executable, "-X", "utf8", "-c", WITHOUT_US, EXAMPLE, tmp_path, *lines]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    expected = rennet.load(exact=True).translate(lines, beam=1, raw=True)
    assert printed.splitlines() == [each.text for each in expected]


def test_the_graphs_are_valid_and_as_described(model_folder, tmp_path):
    export(open_model(model_folder), tmp_path)
    about = json.loads((tmp_path / "description.json").read_text())
    assert (about["version"], about["source_language"]) == (1, "fr")
    assert about["step"]["inputs"]["state"]["shape"] == ["rows", 2, 32]
    assert set(about["step"]["inputs"]) == {
        "previous", "wanted", "state", "sentence", "keys", "values", "padding", "position", "k",
    }  # fmt: skip
    for name in ("start", "step"):
        onnx.checker.check_model(tmp_path / about[name]["file"], full_check=True)


def test_nothing_is_overwritten(model_folder, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(rennet.Error, match="already holds"):
        export(open_model(model_folder), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
