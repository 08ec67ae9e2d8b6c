import runpy
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from typer.testing import CliRunner

import rennet
from rennet.cli.app import build

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "command",
    [
        "train a.tsv -o model",
        "compare a.tsv -o models --attention dot,luong",
        "demo",
        "translate Oui. --engine torch",
        "translate Oui. --device mps",
    ],
)
def test_a_command_that_needs_pytorch_says_so_before_any_work(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(rennet.Error, match="needs PyTorch"):
        CliRunner().invoke(build(), command.split(), catch_exceptions=False)
    assert list(tmp_path.iterdir()) == []


def test_a_call_that_needs_pytorch_says_so(tmp_path, monkeypatch, pairs):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(rennet.Error, match="training needs PyTorch"):
        rennet.train(pairs, tmp_path)
    with pytest.raises(ImportError, match=r"rennet\.model needs PyTorch"):
        runpy.run_path(ROOT / "src/rennet/model/__init__.py")


@pytest.mark.parametrize(
    ("system", "machine", "trains"),
    [
        ("linux", "x86_64", True),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
    ],
)
def test_pytorch_is_required_only_where_it_has_a_build(system, machine, trains):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    computer = {"sys_platform": system, "platform_machine": machine}
    needs = map(Requirement, project["dependencies"])
    names = [each.name for each in needs if not each.marker or each.marker.evaluate(computer)]
    assert (names.count("torch"), names.count("sentencex")) == (trains, 1)
