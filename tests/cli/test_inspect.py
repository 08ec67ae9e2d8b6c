import re

import pytest
from typer.testing import CliRunner

from rennet.cli.app import build
from rennet.corpus import inspection
from rennet.corpus.pairs import Reading
from rennet.corpus.profile import Profile
from rennet.training.recipe import default_budget


@pytest.fixture
def inspect(tmp_path):
    def run(text, *options, name="a.tsv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        arguments = ["inspect", str(tmp_path / name), *options]
        return CliRunner().invoke(build(("inspect",)), arguments, catch_exceptions=False)

    return run


def test_pairs_are_printed_as_read(inspect):
    text = 'en;fr\nYes.;Oui.\nYes.;Oui.\nNo.;\n"[b]A\nB";"é\tè"\n'
    result = inspect(text, "--pairs", "--from", "fr", "--to", "en", name="a.csv")
    assert result.stdout == "Oui.\tYes.\nOui.\tYes.\né è\t[b]A B\n"


def test_the_account_and_the_choices_are_those_of_training(prepare, inspect, tmp_path, monkeypatch):
    monkeypatch.setattr(inspection, "SAMPLE", 100)
    lines = [
        f"Voici la phrase {n % 2900:04}.\tHere is sentence {n % 2900:04}." for n in range(3000)
    ]
    output = inspect("\n".join(["fr\ten", *lines, "Seul.\t"])).stdout
    split = prepare(tmp_path / "a.tsv", None, Reading(), seed=1)
    for label, count in split.report.counts().items():
        assert re.search(rf"^  {label} +{count:,}\b", output, re.MULTILINE)
    assert f"about {default_budget(Profile.of(split.train)).steps:,} steps" in output
    assert "Languages: fr to en" in output
    assert re.search(r"empty side: .*a\.tsv, line 3002", output)
    assert re.search(r"source +21 +21 +21 +21", output)
    assert "→ Here is sentence" in output


def test_text_cannot_steer_the_terminal(inspect):
    output = inspect("[red]un\x1b[2J\tone\ndeux\ttwo\n").stdout
    assert r"[red]un\x1b[2J" in output
    assert "\x1b" not in output


def test_a_catalogue_without_translations_is_accounted_for(inspect):
    text = 'msgid "Yes"\nmsgstr ""\n'
    output = inspect(text, name="a.po").stdout
    assert re.search(r"untranslated +1", output)
    assert "too little to train on" in output
    result = inspect(text, "--pairs", name="a.po")
    assert result.stdout == ""
    assert "untranslated" in result.stderr
