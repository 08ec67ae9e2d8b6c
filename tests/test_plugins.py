import runpy
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rennet
from rennet.cli.app import build
from rennet.folder import open_model

COSINE = Path(__file__).parents[1] / "examples/cosine.py"
TRAP = "open('ran', 'w').close()\n"


def run(name, *arguments):
    return CliRunner().invoke(build((name,)), [name, *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, pairs, tiny):
    folder = tmp_path_factory.mktemp("own") / "model"
    rennet.train(pairs, folder, attention=f"{COSINE}:Cosine", steps=60, config=tiny, quiet=True)
    return folder


@pytest.fixture(autouse=True)
def here(trained, pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(trained, "model")
    Path("pairs.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in pairs[:30]))


def test_the_class_is_trained_and_its_folder_is_not_named():
    saved = open_model("model")
    assert saved.manifest.settings.model.attention == "cosine.py:Cosine"
    assert saved.weights["decoder.attention.gain"] != 8
    assert saved.manifest.scores["source_gain_low"] > 0


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["translate", "Le chat voit un loup.", "-m"], "The "),
        (["attention", "Le chat voit un loup.", "-m"], "</s>"),
        (["evaluate", "pairs.tsv", "-m"], "chrF"),
        (["align", "pairs.tsv", "-m"], "0-0"),
        (["train", "pairs.tsv", "-o", "new", "--steps", 1, "--init"], "Done"),
    ],
)
def test_it_opens_only_when_the_user_names_the_file(arguments, expected):
    for place in ("cosine.py", "model/cosine.py"):
        Path(place).write_text(TRAP + COSINE.read_text())
    with pytest.raises(rennet.Error, match=r"--plugin cosine\.py"):
        run(*arguments, "model")
    assert not Path("ran").exists()
    assert expected in run(*arguments, "model", "--plugin", "cosine.py").output
    assert Path("ran").exists()


def test_a_settings_file_runs_nothing_either():
    Path("cosine.py").write_text(TRAP)
    Path("own.toml").write_text('[model]\nattention = "cosine.py:Cosine"')
    with pytest.raises(rennet.Error, match="--plugin"):
        rennet.train("pairs.tsv", "new", config="own.toml", quiet=True)
    assert not Path("ran").exists()
    assert not Path("new").exists()


def test_a_class_or_a_renamed_file_serves_but_only_for_one_call():
    kind = runpy.run_path(COSINE)["Cosine"]
    first, second = (
        rennet.load("model", plugin=plugin).translate("Le chat voit un loup.")
        for plugin in (kind, shutil.copy(COSINE, "renamed.py"))
    )
    assert first == second
    assert type(rennet.model.Seq2Seq.from_folder("model", plugin=kind).decoder.attention) is kind
    with pytest.raises(rennet.Error, match="runs no code"):
        rennet.load("model")


def test_it_can_be_described_but_not_exported():
    assert "cosine.py:Cosine" in run("info", "model").output
    with pytest.raises(rennet.Error, match="no ONNX graph"):
        run("export", "model", "-o", "out")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("class Sine: pass", "a class Cosine, and there is none in own.py"),
        ("\nimport nowhere", "own.py failed, at `import nowhere` in line 2. ModuleNotFoundError"),
        ("class (", "SyntaxError.*line 1"),
        (COSINE.read_text().replace("self.gain", "self.g"), "as it was in training"),
    ],
    ids=range(4),
)
def test_a_wrong_file_is_named(code, message):
    Path("own.py").write_text(code)
    with pytest.raises(rennet.Error, match=message):
        rennet.load("model", plugin="own.py")


@pytest.mark.parametrize(
    ("attention", "message"),
    [
        ("absent.py:Cosine", "no file absent.py"),
        (str(COSINE), "name the class as well"),
        (rennet.model.DotAttention(), "not an instance"),
        (rennet.model.Attention, "needs a method score"),
    ],
    ids=range(4),
)
def test_a_wrong_attention_is_refused_before_anything_is_saved(attention, message):
    with pytest.raises(rennet.Error, match=message):
        rennet.train("pairs.tsv", "new", attention=attention, quiet=True)
    assert not Path("new").exists()
