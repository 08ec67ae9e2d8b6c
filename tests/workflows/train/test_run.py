"""What `train` refuses, says and makes of unusual corpora and budgets."""

import itertools
import json
import random
import sys

import pytest
import torch

import rennet
from rennet.cli.app import main
from rennet.folder import read_manifest
from rennet.scoring import score
from rennet.training.schedule import Clock
from rennet.training.step import Trainer
from rennet.workflows.train import run

NO_GPU = pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")


def tree(path):
    return {file: file.is_file() and file.read_bytes() for file in path.rglob("*")}


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("missing.tsv -o new/model", "missing.tsv"),
        ("empty.tsv -o new/model", "empty.tsv"),
        ("column.txt -o new/model", "column.txt"),
        ("good.tsv --dev missing.tsv -o model", "missing.tsv"),
        ("good.tsv -o mine", "mine is not empty"),
        ("good.tsv -o mine --resume", "mine is not empty"),
        ("good.tsv -o good.tsv", "good.tsv is a file"),
        ("good.tsv -o good.tsv/model", "cannot write in good.tsv/model"),
        ("good.tsv -o model --init mine", "mine is not a model"),
        ("good.tsv -o model --config typo.toml", "model.hiden_size is not a setting"),
        ("good.tsv -o model --config missing.toml", "missing.toml"),
        ("good.tsv -o model --config good.tsv", "not a TOML file"),
        ("good.tsv -o model --preset slow", "no preset 'slow'"),
        ("good.tsv -o model --attention all", "no attention 'all'"),
        ("good.tsv -o model --minutes 1 --steps 1", "only one of"),
        ("good.tsv -o model --minutes 0", "--minutes"),
        ("good.tsv -o model --epochs nan", "--epochs"),
        ("good.tsv -o model --seed -1", "--seed"),
        ("good.tsv -o model --threads 100000", "--threads"),
        ("missing.tsv -o model --device tpu", "no device 'tpu'"),
        pytest.param("missing.tsv -o model --device cuda", "no cuda device", marks=NO_GPU),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(
    words, named, tmp_path, monkeypatch, capsys
):
    (tmp_path / "mine").mkdir()
    for name, text in {
        "good.tsv": "Un chat.\tA cat.\nUn chien.\tA dog.\nUn loup.\tA wolf.\n",
        "empty.tsv": "",
        "column.txt": "Un chat.\nUn chien.\n",
        "typo.toml": "[model]\nhiden_size = 16\n",
        "mine/report.html": "my own",
    }.items():
        (tmp_path / name).write_text(text)
    before = tree(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(run, "choose_recipe")  # the first long work
    monkeypatch.setattr(sys, "argv", ["rennet", "train", *words.split()])
    with pytest.raises(SystemExit) as exit:
        main()
    assert named in exit.value.code
    assert capsys.readouterr() == ("", "")
    assert tree(tmp_path) == before


def test_a_model_is_not_overwritten(train, stopped, contents):
    before = contents(stopped)
    with pytest.raises(rennet.Error, match=r"already holds a model.*--resume"):
        train(stopped)
    assert contents(stopped) == before


def test_twenty_pairs_train_with_no_options(pairs, stop_after, tmp_path, capsys):
    stop_after(12, lambda: rennet.train(pairs[:20], tmp_path))  # the default model is slow to test
    lines = capsys.readouterr().err.splitlines()
    assert lines[1].startswith("20 pairs are too few to trust")
    assert "chosen for this corpus" in lines[2]
    assert "subwords: up to 600" in lines[3]
    assert any("it will take" in line for line in lines)
    saved = rennet.load(tmp_path)._pipeline.saved
    assert len(saved.target) < saved.manifest.settings.text.target_pieces
    rows = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    assert rows[-1]["loss"] < rows[0]["loss"]


def test_short_dev_entries_are_judged_by_a_measure_that_works(train, tmp_path):
    dev = [("un chat noir", "a black cat"), ("Le loup", "The wolf"), ("chien", "dog")]
    sources, targets = zip(*dev, strict=True)
    assert score(targets, targets).bleu == 0
    config = {"model": {"embedding_size": 16, "hidden_size": 16}, "recipe": {"warmup_steps": 0}}
    translator = train(tmp_path, dev=dev, steps=40, config=config)
    manifest = read_manifest(tmp_path)
    assert manifest.run.metric == "chrf"
    assert manifest.run.best_score > 0
    assert "weights chosen by chrF" in (tmp_path / "report.html").read_text()
    texts = [each.text for each in translator.translate(sources)]
    assert manifest.scores["chrf"] == score(texts, targets).chrf


def test_an_adapted_model_learns_new_letters_in_its_own_budget(
    train, pairs, model_folder, contents, tmp_path
):
    before = contents(model_folder)
    data = [(source, target.replace("The", "Þe")) for source, target in pairs[:120]]
    config = {"recipe": {"learning_rate": 0.02, "batch_size": 150}}
    adapted = train(tmp_path, data, init=model_folder, steps=60, config=config)
    assert adapted.translate(pairs[200][0]).text.startswith("Þe ")
    assert read_manifest(tmp_path).run.steps == 60
    assert (adapted.source_language, adapted.target_language) == ("fr", "en")
    assert contents(model_folder) == before


def test_progress_in_a_pipe_is_plain_lines(train, tmp_path, capsys):
    data = [(f"[red]Le chat {n}[/] \x1b[2J dort.", f"The cat {n} sleeps.") for n in range(40)]
    train(tmp_path, data, steps=10)
    out, err = capsys.readouterr()
    assert out == ""
    assert "\x1b" not in err and "\r" not in err
    assert all(part in err for part in (" loss ", " chrF ", " left", "[red]Le chat", "Report: "))


@pytest.fixture
def slow_steps(monkeypatch):
    """Time passes in steps alone: two seconds in each."""
    clocks, step = [], Trainer.step

    def read(clock):
        clocks.append(clock)
        return clock._seconds

    def slow(*arguments):
        clocks[-1].add(2)
        return step(*arguments)

    monkeypatch.setattr(Clock, "read", read)
    monkeypatch.setattr(Clock, "_tick", lambda clock: None)
    monkeypatch.setattr(Trainer, "step", slow)


def test_resumed_minutes_spend_what_is_left(train, stop_after, slow_steps, tmp_path):
    stop_after(20, lambda: train(tmp_path, minutes=1))
    assert read_manifest(tmp_path).run.seconds == 40
    train(tmp_path, minutes=1, resume=True)
    run = read_manifest(tmp_path).run
    assert 50 < run.seconds < 58
    assert run.steps == run.seconds / 2
    rows = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    assert rows[-1]["learning_rate"] < max(row["learning_rate"] for row in rows) / 3


def test_a_short_budget_prepares_what_it_can_reach(train, stop_after, slow_steps, tmp_path, capsys):
    chance, words = random.Random(0), ["alpha", "beta", "gamma", "delta", "epsilon", "zeta"]
    data = [tuple(" ".join(chance.choices(words, k=12)) + "." for _ in "st") for _ in range(3000)]
    stop_after(1, lambda: train(tmp_path, data, minutes=0.13))
    assert 1000 <= (sample := read_manifest(tmp_path).run.sample) < 2000
    assert f"time for about {sample:,} of the pairs" in capsys.readouterr().err
    with pytest.raises(rennet.Error, match="the training data has changed"):
        train(tmp_path, [data[0], ("New.", "Neu."), *data[2:]], resume=True, minutes=0.13)
    train(tmp_path, data, resume=True, minutes=0.13)
    assert read_manifest(tmp_path).run.seconds < 0.13 * 60


def test_data_that_cannot_be_read_in_the_budget_is_refused(train, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "_MANY_PAIRS", 100)
    with pytest.raises(rennet.Error, match=r"too short for this data.*more --minutes"):
        train(tmp_path / "model", minutes=1e-9)
    assert not list(tmp_path.iterdir())


def test_saves_come_twice_a_minute_between_checks(train, before_step, slow_steps, tmp_path):
    saved = []

    def look(_):
        saved.append(read_manifest(tmp_path).run.steps)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        before_step(patch, 17, look)
        train(tmp_path, steps=1000)
    assert saved == [15]


def test_an_adapted_model_is_never_primed(pairs, tmp_path):
    with pytest.raises(rennet.Error, match="primed cannot be true"):
        rennet.train(pairs, tmp_path, init="bundled", config={"recipe": {"primed": True}})


def test_a_word_list_is_chosen_and_reported_by_error_rates(train, tiny, tmp_path, capsys):
    sounds = {"가": "k a", "나": "n a", "군": "k u n", "차": "t͡ɕʰ a", "눈": "n u n"}
    words = ["".join(syllables) for syllables in itertools.product(sounds, repeat=3)]
    data = [(word, " ".join(map(sounds.get, word))) for word in words]
    translator = train(tmp_path, data, steps=120, config=tiny)
    said = capsys.readouterr().err
    assert "the best by dev word error rate" in said
    assert "symbol error rate" in said
    assert "More data" in said or "Neither" in said
    found = translator.translate("나차군")
    assert found.text == "n a t͡ɕʰ a k u n"
    assert found.source_tokens[:-1] == ["나", "차", "군"]


def test_the_job_can_be_set(train, tiny, tmp_path):
    names = [(f"Ali {number} ben Omar", f"Али {number} бен Омар") for number in range(30)]
    train(tmp_path, names, steps=1, config=tiny | {"text": {"job": "words"}})
    manifest = read_manifest(tmp_path)
    assert (manifest.job, manifest.settings.text.units) == ("words", "symbols")


def test_adapting_reads_data_in_the_models_direction(model_folder, few_pairs, tmp_path):
    data = tmp_path / "eng-fra.txt"
    data.write_text("".join(f"{target}\t{source}\n" for source, target in few_pairs))
    adapted = rennet.train(data, tmp_path / "adapted", init=model_folder, steps=1, quiet=True)
    assert (adapted.source_language, adapted.target_language) == ("fr", "en")
