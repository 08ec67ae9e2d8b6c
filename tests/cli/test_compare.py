import json
import os
import shutil
from contextlib import chdir
from itertools import product
from pathlib import Path

import lxml.html
import pytest
from typer.testing import CliRunner

import rennet
from rennet.cli.app import build
from rennet.folder import read_manifest

SIZE = "[model]\nhidden_size = 16\nembedding_size = 16\n"
USUAL = "pairs.tsv -o out --config tiny.toml --threads 1 "


def run(name, arguments):
    return CliRunner().invoke(build((name,)), [name, *arguments.split()], catch_exceptions=False)


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    words = {"un": "one", "deux": "two", "trois": "three", "été": "<i>summer"}
    rows = (
        f"{' '.join(source).capitalize()}.\t{' '.join(map(words.get, source))}.\n"
        for source in product(words, repeat=4)
    )
    with chdir(folder):
        Path("pairs.tsv").write_text("".join(rows), encoding="utf-8")
        Path("tiny.toml").write_text(SIZE)
        result = run("compare", USUAL + "--attention none,Luong --steps 3 --seed 7")
    return folder, result


@pytest.fixture
def out(compared, tmp_path, monkeypatch):
    """A copy of a finished comparison, with its data beside it."""
    shutil.copytree(compared[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Path("out")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_variants_share_the_split_the_seed_and_the_budget(out, compared):
    blind, luong = read_manifest(out / "none"), read_manifest(out / "luong")
    assert (blind.settings.model.attention, luong.settings.model.attention) == ("none", "general")
    assert blind.run.data == luong.run.data
    assert [(each.run.seed, each.run.steps) for each in (blind, luong)] == [(7, 3), (7, 3)]
    figures = json.loads((out / "results.json").read_text())["variants"]
    assert [row["chrf"] for row in figures] == [blind.scores["chrf"], luong.scores["chrf"]]
    assert sum(band["pairs"] for band in figures[0]["by_length"]) == blind.pair_counts["dev"]
    assert "luong against none" in compared[1].stdout


def test_the_page_puts_the_variants_side_by_side(out):
    page = lxml.html.parse(out / "report.html").getroot()
    assert page.xpath("//a/@href") == ["none/report.html", "luong/report.html"]
    assert [len(chart.findall("g")) for chart in page.find_class("chart")] == [2] * 5
    examples = page.find_class("example")
    assert [len(example.find_class("heatmap")) for example in examples] == [1] * 3
    assert "No attention" in examples[0].text_content()
    assert "model.attention" in page.text_content()
    assert "model.hidden_size" not in page.text_content()
    assert not page.findall(".//i")


def test_the_curves_show_the_tables_scores_as_rings(out):
    page = lxml.html.parse(out / "report.html").getroot()
    table = page.xpath("//td[@data-label='chrF']/span/text()")
    rings = page.find_class("chart")[0].xpath(".//circle[@class='ring']/title/text()")
    assert rings == [f"none, as saved: {table[0]}", f"luong, as saved: {table[1]}"]
    assert "greedy search" in page.text_content()


def test_python_compares_pairs_that_can_be_read_only_once(pairs, tiny, tmp_path, capsys):
    class Nearest(rennet.model.Attention):
        def score(self, query, keys):
            return -(query.unsqueeze(2) - keys.unsqueeze(1)).square().mean(-1)

    results = rennet.compare(
        iter(pairs[:60]), tmp_path, attention=["none", Nearest], config=tiny, steps=1, quiet=True
    )
    assert capsys.readouterr() == ("", "")
    assert results == json.loads((tmp_path / "results.json").read_text())["variants"]
    assert "Nearest against none" in repr(results)
    drawn = lxml.html.fragment_fromstring(results._repr_html_())
    assert (len(drawn.find_class("chart")), len(drawn.find_class("heatmap"))) == (2, 1)
    assert ":root" not in drawn.findtext("style")
    assert "&amp;" not in results._repr_html_()


def test_resume_keeps_finished_variants_and_adds_new_ones(out):
    before = contents(out / "luong")
    run("compare", USUAL + "--attention luong,bahdanau --resume")
    assert contents(out / "luong") == before
    added = read_manifest(out / "bahdanau").run
    assert (added.seed, added.steps) == (7, 3)
    assert "bahdanau/report.html" in (out / "report.html").read_text(encoding="utf-8")


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="needs pipes that have a path")
def test_data_from_a_pipe_reaches_every_variant(out):
    reader, writer = os.pipe()
    with os.fdopen(reader), os.fdopen(writer, "wb") as pipe:
        pipe.write(b"".join(Path("pairs.tsv").read_bytes().splitlines(keepends=True)[:60]))
        pipe.close()
        run(
            "compare",
            f"/dev/fd/{reader} -o piped --config tiny.toml --attention dot,luong --steps 1",
        )
    assert read_manifest(Path("piped/luong")).pair_counts["read"] == 60


def test_presets_that_write_differently_are_scored_on_the_same_terms(out):
    Path("classic.toml").write_text('preset = "tutorial"\n' + SIZE)
    arguments = "pairs.tsv -o two --config tiny.toml classic.toml --steps 2 --threads 1"
    assert "classic writes in lower case" in run("compare", arguments).stderr
    tiny, classic = (read_manifest(Path("two", name)) for name in ("tiny", "classic"))
    assert tiny.pair_counts["training"] == classic.pair_counts["training"]
    assert "already" in run("compare", arguments + " --resume").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--attention none,luong", "holds a comparison"),
        ("--attention dot,luong --resume --steps 4", "budget was 3 steps"),
        ("--attention dot,luong --resume --seed 8", "--seed was 7"),
        ("--attention dot,luong --resume --reverse", "data has changed"),
        ("--attention none,dot --resume -o out/none", "not empty"),
        ("--attention none,dot --resume -o .", "not empty"),
        ("--attention none,dot -o tiny.toml", "is a file"),
        ("--attention luong -o new", "nothing to compare"),
        ("--attention luong,luong -o new", "Two variants are called luong"),
        ("--attention none,Own.py:Lazy -o new", "variant Lazy: Lazy needs a method score"),
        ("--attention none,bahdanu -o new", "no attention 'bahdanu'"),
        ("--config typo.toml -o new", "variant typo: .*model.hiden is not a setting"),
        ("--config subset.toml -o new", "same pairs"),
        ("--attention none,dot -o new --steps 1 --epochs 1", "only one of"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(out, arguments, message):
    Path("typo.toml").write_text("[model]\nhiden = 3\n")
    Path("subset.toml").write_text('preset = "tutorial"\n[text]\nclassic_subset = true\n')
    Path("Own.py").write_text("import rennet\nclass Lazy(rennet.model.Attention): pass")
    before = contents(Path())
    with pytest.raises(rennet.Error, match=message):
        run("compare", (USUAL.replace("-o out", "") if " -o " in arguments else USUAL) + arguments)
    assert contents(Path()) == before


def test_attention_says_when_a_model_has_none(out):
    with pytest.raises(rennet.Error, match="no attention"):
        run("attention", "Un deux. -m out/none")
