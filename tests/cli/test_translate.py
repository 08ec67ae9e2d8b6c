import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from rennet import Error
from rennet.cli.app import build
from rennet.documents.dispatch import SUFFIXES
from rennet.translate.pipeline import Pipeline

FRENCH, ENGLISH = "Le chat noir voit un loup gris.", "The black cat sees a grey wolf."


@pytest.fixture
def translate(model_folder):
    def run(*arguments, stdin=None):
        words = ["translate", "-m", model_folder, "--threads", "1", *arguments]
        result = CliRunner().invoke(
            build(("translate",)), list(map(str, words)), input=stdin, catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.mark.parametrize("blank", ["", "   "])
def test_a_blank_line_stays_a_line(translate, blank):
    assert translate(stdin=f"{FRENCH}\n{blank}\r\n{FRENCH}") == f"{ENGLISH}\n\n{ENGLISH}\n"


def test_jsonl(translate, tmp_path):
    memory = tmp_path / "memory.tsv"
    memory.write_text("Le chat noir voit un loup.\tPuss sees a wolf.\n")
    out = translate("--attention", "--n-best", 2, "--memory", memory, f"{FRENCH}\u2028", "")
    row, blank = map(json.loads, out.splitlines())
    assert (row["source"], row["text"].strip()) == (f"{FRENCH}\u2028", ENGLISH)
    assert row["source_tokens"][-1] == row["target_tokens"][-1] == "</s>"
    assert [len(line) for line in row["attention"]] == [len(row["source_tokens"])] * len(
        row["target_tokens"]
    )
    assert row["alternatives"][0]["score"] < row["score"]
    assert row["match"]["text"] == "Puss sees a wolf."
    assert (blank["text"], blank["attention"]) == ("", [])


def test_n_best_lists(translate):
    moses = translate("--format", "moses", "--n-best", 2, FRENCH, "", FRENCH)
    rows = [line.split(" ||| ") for line in moses.splitlines()]
    assert [row[0] for row in rows] == ["0", "0", "1", "2", "2"]
    assert rows[0][1] == ENGLISH
    assert float(rows[0][3]) > float(rows[1][3])
    assert translate("--n-best", 2, "", FRENCH).splitlines() == ["", "", ENGLISH, rows[1][1]]


def test_a_file_keeps_its_line_endings(translate, tmp_path):
    source, output = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_bytes(f"{FRENCH}\r\n\r\n".encode("utf-16"))
    assert translate("-i", source, "-o", output) == ""
    assert output.read_bytes() == f"{ENGLISH}\r\n\r\n".encode()


def test_a_broken_file_leaves_the_output_alone(translate, tmp_path):
    source, output = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_bytes(b"\n" * 70_000 + b"\xe9t\xe9\n")
    output.write_text("before")
    with pytest.raises(Error, match="line 70001"):
        translate("-i", source, "-o", output)
    assert output.read_text() == "before"


def test_a_document_and_a_glossary(translate, tmp_path):
    page, terms = tmp_path / "page.html", tmp_path / "terms.tsv"
    page.write_text(f"<p class='chat'>{FRENCH}</p>")
    terms.write_text("loup\tjackal\n")
    assert translate("-i", page) == f"<p class='chat'>{ENGLISH}</p>"
    assert "jackal" in translate("-i", page, "--glossary", terms)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a", "-i", "a.txt"], "not both"),
        (["a", "--raw", "--memory", "m.tmx"], "takes no --glossary"),
        (["a", "--attention", "--format", "moses"], "jsonl"),
        (["a", "--n-best", "3", "--beam", "2"], "--beam 2"),
        (["-i", "a.po", "--format", "jsonl"], "as a document"),
        (["-i", "a.PDF"], "not a kind of file"),
        (["-i", "a.html", "-o", "a.docx"], "ends in .html"),
        (["\udce9"], "not UTF-8"),
    ],
)
def test_mistakes(translate, arguments, message):
    with pytest.raises(Error, match=message):
        translate(*arguments)


def test_a_pipe_is_answered_line_by_line_and_without_torch(model_folder):
    script = "import sys; sys.modules['torch'] = None; from rennet.cli.app import main; main()"
    command = [sys.executable, "-c", script, "translate", "-m", str(model_folder)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        for line, expected in (("", ""), (FRENCH, ENGLISH)):
            print(line, file=child.stdin, flush=True)
            assert child.stdout.readline() == expected + "\n"
        child.stdin.close()
    assert child.returncode == 0


def test_only_a_file_that_keeps_its_source_is_translated_in_place(translate, tmp_path):
    text, catalogue = tmp_path / "a.txt", tmp_path / "a.po"
    text.write_text(FRENCH)
    with pytest.raises(Error, match="would lose its source"):
        translate("-i", text, "-o", text)
    assert text.read_text() == FRENCH
    catalogue.write_text(f'msgid "{FRENCH}"\nmsgstr ""\n')
    translate("-i", catalogue, "-o", catalogue)
    assert f'msgstr "{ENGLISH}"' in catalogue.read_text()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_broken_input_leaves_the_output_untouched(translate, tmp_path, suffix):
    source, output = tmp_path / f"in{suffix}", tmp_path / "out"
    source.write_bytes(b"\n\xff\xff\0\n")
    output.write_text("earlier work")
    with pytest.raises(Error, match=f"in{suffix}"):
        translate("-i", source, "-o", output)
    assert output.read_text() == "earlier work"
    assert set(tmp_path.iterdir()) == {source, output}


def test_an_interruption_leaves_a_file_translated_in_place_untouched(translate, tmp_path):
    def interrupted(*_):
        raise KeyboardInterrupt

    path, catalogue = tmp_path / "a.po", f'msgid "{FRENCH}"\nmsgstr ""\n'
    path.write_text(catalogue)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(AssertionError, match="130 == 0"):
        patch.setattr(Pipeline, "run", interrupted)
        translate("-i", path, "-o", path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (catalogue, [path])
    translate("-i", path, "-o", path)
    assert ENGLISH in path.read_text()
