import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rennet import Error
from rennet.cli.app import build

PAIR = "Le chat dort.\tPuss naps.\n"


def rennet(command):
    result = CliRunner().invoke(build(), command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, model_folder):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(model_folder, "model")
    texts = {
        "new.pot": 'msgid "Le chat dort."\nmsgstr ""\n',
        "old.po": 'msgid "Le chat dort."\nmsgstr "Puss naps."\n\nmsgid "Le loup."\nmsgstr ""\n',
        "g.tsv": PAIR,
        "s.txt": "Le chat dort.\n",
        "two.fr": "Le chat dort.\n",
        "two.en": "Puss naps.\n",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    Path("in").mkdir()
    Path("in/g.tsv").write_text(PAIR)
    Path("soft").symlink_to("g.tsv")
    os.link("g.tsv", "hard")
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("in/g.tsv", PAIR)


@pytest.mark.parametrize(
    "command",
    [
        "translate -i s.txt --memory in -o in/g.tsv",
        "translate a --glossary g.tsv -o g.tsv",
        "translate a --glossary old.po --glossary g.tsv -o model/../g.tsv",
        "translate a --memory g.tsv -o soft",
        "translate a --memory soft -o hard",
        "translate a --memory all.zip -o all.zip",
        "translate a --memory all.zip/in/g.tsv -o all.zip",
        "translate a --memory two -o two.en",
        "translate a -m model -o model/manifest.json",
        "translate a -m model -o {weights}",
        "attention a -m model -o model/report.html",
        "export model -o model",
        "train g.tsv -o g.tsv",
        "train g.tsv --init model -o model",
        "compare g.tsv --attention dot,luong -o .",
        "demo -o model",
    ],
)
def test_no_output_replaces_an_input(command):
    before = contents()
    with pytest.raises(Error, match="-o"):
        rennet(command.format(weights=next(Path("model").glob("weights-*"))))
    assert contents() == before


@pytest.mark.parametrize(("options", "appends"), [(["-o", "s.txt"], False), ([], True)])
def test_a_file_behind_a_standard_stream_is_spared(options, appends):
    with Path("s.txt").open() as stdin, Path("s.txt" if appends else "log").open("a") as stdout:
        command = [sys.executable, "-m", "rennet", "translate", *options]
        done = subprocess.run(
            command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, timeout=60
        )
    assert (done.returncode, b"would lose its source" in done.stderr) == (1, True)
    assert Path("s.txt").read_text() == "Le chat dort.\n"


@pytest.mark.parametrize("output", ["two.out", "model/test.out"])
def test_an_earlier_output_beside_the_inputs_is_replaced(output):
    Path(output).write_text("earlier")
    rennet(f"translate -m model -i s.txt --memory two -o {output}")
    assert Path(output).read_text() == "Puss naps.\n"


def test_a_catalogue_is_filled_in_place_even_as_its_own_memory():
    command = "translate -m model -i old.po --memory old.po -o old.po"
    assert "Translated 1 message." in rennet(command).stderr
    assert "Puss naps." in Path("old.po").read_text()
    assert "Translated 0 messages" in rennet(command).stderr


def test_repeated_memories_and_glossaries_merge_and_the_later_wins():
    Path("later.csv").write_text("en,fr\nKitty rests.,Le chat dort.\n")
    Path("other.tsv").write_text("Le loup.\tWolfie.\n")
    Path("s.txt").write_text("Le chat dort.\n\nLe loup.\n")
    for option in ("--memory", "--glossary"):
        files = f"{option} other.tsv {option} g.tsv {option} later.csv"
        result = rennet(f"translate -i s.txt {files}")
        assert [line.rstrip(".") for line in result.stdout.split("\n")] == [
            "Kitty rests", "", "Wolfie", ""
        ]  # fmt: skip
        assert result.stderr == "Translated 2 lines.\n"


def test_two_repeated_files_are_not_taken_for_two_sides():
    with pytest.raises(Error, match=r"s\.txt has only one column"):
        rennet("translate a --glossary s.txt --glossary two.en")


@pytest.mark.parametrize(
    "command",
    [
        "translate -i s.txt --input=two.fr",
        "translate a -o x -o y",
        "attention a -m model -m bundled",
        "align g.tsv -m model -m bundled",
        "train g.tsv -o x --config a.toml --config b.toml",
        "train g.tsv -o x --init model --init bundled",
        "export -o x -o y",
    ],
)
def test_a_repeated_path_is_refused_where_one_is_taken(command):
    with pytest.raises(Error, match="more than once"):
        rennet(command)
