import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import onnx
import pytest
from typer.testing import CliRunner

import rennet
from rennet.cli.app import build
from rennet.files import atomic_write
from rennet.folder import open_model
from rennet.workflows.export import export, export_web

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


WORDS = Path(__file__).parents[1] / "fixtures" / "format-2" / "words"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_command_writes_a_page(model_folder, tmp_path):
    result = CliRunner().invoke(
        build(), ["export", str(model_folder), "-o", str(tmp_path), "--web"]
    )
    assert result.exit_code == 0
    assert str(tmp_path / "translator.html") in result.stderr
    assert str(model_folder / "CARD.md") in result.stderr
    assert (tmp_path / "index.html").is_file()


def test_directions_share_their_equal_files(tmp_path):
    one = open_model(WORDS)
    other = replace(one, manifest=one.manifest.model_copy(update={"max_characters": 500}))
    export_web([one, other], tmp_path)
    assert len(list(tmp_path.glob("text-*"))) == 2
    assert len(list(tmp_path.glob("step-*"))) == len(one.members)


def test_a_web_export_replaces_only_its_own_files(model_folder, tmp_path):
    site, toy, words = tmp_path / "site", open_model(model_folder), open_model(WORDS)
    export_web([words], tmp_path / "fresh")
    export_web([toy], site)
    (site / "CNAME").write_text("mine")
    export_web([words], site)
    assert contents(site) == contents(tmp_path / "fresh") | {"CNAME": b"mine"}

    (site / "icon.png").write_text("my own")
    before = contents(site)
    with pytest.raises(rennet.Error, match=r"icon\.png is not as an export left it"):
        export_web([toy], site)
    assert contents(site) == before
    with pytest.raises(rennet.Error, match="already holds"):
        export_web([toy], tmp_path)


def test_a_web_export_that_was_cut_short_can_be_run_again(model_folder, tmp_path, monkeypatch):
    def fails_at_the_page(path):
        if path.name == "index.html":
            raise KeyboardInterrupt
        return atomic_write(path)

    export_web([open_model(WORDS)], tmp_path)
    before = contents(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("rennet.workflows.export.atomic_write", fails_at_the_page)
        export_web([open_model(model_folder)], tmp_path)
    export_web([open_model(WORDS)], tmp_path)
    assert contents(tmp_path) == before


def test_a_card_that_is_too_long_or_leads_elsewhere_is_not_published(tmp_path):
    saved = open_model(shutil.copytree(WORDS, tmp_path / "model"))
    (saved.path / "CARD.md").write_text("x" * 100_001)
    with pytest.raises(rennet.Error, match="past the limit"):
        export_web([saved], tmp_path / "site")
    (saved.path / "CARD.md").replace(tmp_path / "private")
    (saved.path / "CARD.md").symlink_to(tmp_path / "private")
    with pytest.raises(rennet.Error, match="leads outside"):
        export_web([saved], tmp_path / "site")
    assert not (tmp_path / "site").exists()
