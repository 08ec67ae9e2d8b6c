import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rennet import Error
from rennet.cli.app import build

GERMAN = 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Le chat dort."\nmsgstr ""\n'


def translate(arguments):
    words = ["translate", "--threads", "1", *arguments.split()]
    return CliRunner().invoke(build(("translate",)), words, catch_exceptions=False)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "in/app.json": '{"a": "Le chat dort.", "b": "Il pleut."}',
        "in/broken.yml": "a: [",
        "in/deep/page.md": "# Le chat dort.\n",
        "in/deep/code.ts": "let a;",
        "in/.git/a.txt": "Oui.",
        "in/out/app.json": '{"b": "Mine."}',
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_a_folder_is_mirrored_and_a_bad_file_does_not_stop_the_rest():
    result = translate("-i in -o in/out")
    written = {path.relative_to("in/out").as_posix() for path in Path("in/out").rglob("*.*")}
    assert written == {"app.json", "deep/page.md", "deep/code.ts"}
    app = json.loads(Path("in/out/app.json").read_text())
    assert ("cat" in app["a"], app["b"]) == (True, "Mine.")
    assert result.exit_code == 1
    assert "broken.yml, line 1" in result.stderr
    assert "Translated 2 entries. Kept 1, skipped 0" in result.stderr
    assert "2 translated, 1 copied, 1 failed" in result.stderr


def test_no_source_in_a_folder_is_written_over():
    Path("in/deep/deep").mkdir()
    Path("in/deep/deep/page.md").write_text("Il pleut.")
    for arguments in ("-i in/deep -o in/deep", "-i in/deep -o in"):
        assert translate(arguments).exit_code == 1
        assert Path("in/deep/page.md").read_text() == "# Le chat dort.\n"
    with pytest.raises(Error, match="Give -o a folder"):
        translate("-i in")


def test_the_flag_that_insists():
    Path("de.po").write_text(GERMAN)
    with pytest.raises(Error, match="--any-language"):
        translate("-i de.po -o de.po")
    assert "cat" in translate("-i de.po --any-language").stdout


def test_two_catalogues_are_one_memory_and_may_be_filled():
    Path("en.json").write_text('{\n"b": "Mine."}')
    Path("fr.json").write_text('{\n"b": "Il pleut.",\n"c": "Il pleut."}')
    translate("-i fr.json -o en.json --memory fr.json --memory en.json")
    assert json.loads(Path("en.json").read_text()) == {"b": "Mine.", "c": "Mine."}


def test_a_plain_line_has_its_branches_translated():
    Path("a.txt").write_text("{n, plural, one {Il a # chat.} other {Il a # chats.}}")
    pattern = r"\{n, plural, one \{He[^#]*# cat\.\} other \{He[^#]*# cats\.\}\}\n"
    assert re.fullmatch(pattern, translate("-i a.txt").stdout)
