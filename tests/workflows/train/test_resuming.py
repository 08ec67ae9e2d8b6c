"""A run that is stopped or killed, and resumed."""

import json
import os
import shlex
import shutil
import signal
import threading

import pytest

import rennet
from rennet.folder import read_manifest
from rennet.training.step import Trainer
from rennet.workflows.train import finish, run

STEP = "rennet.training.step:Trainer.step"


def logged_steps(path):
    return [json.loads(line)["step"] for line in (path / "metrics.jsonl").read_text().splitlines()]


def test_ten_steps_and_ten_more_equal_twenty(
    train, stop_after, outcome, tmp_path, monkeypatch, capsys
):
    order, step = [], Trainer.step

    def noting(trainer, rows, *rest):
        order.append(rows.tolist())
        return step(trainer, rows, *rest)

    monkeypatch.setattr(Trainer, "step", noting)
    train(tmp_path / "straight")
    stop = stop_after(10, lambda: train(tmp_path / "broken"))
    assert "saved at step 10" in str(stop)
    train(tmp_path / "broken", resume=True)
    assert "Resuming at step 10" in capsys.readouterr().err
    assert order[:20] == order[20:]
    assert outcome(tmp_path / "broken") == outcome(tmp_path / "straight")
    assert outcome(tmp_path / "broken")["run"]["best_step"] == 20
    assert logged_steps(tmp_path / "broken") == list(range(1, 21))


@pytest.mark.parametrize("preset", ["textbook", "tutorial"])  # Adam and SGD, on whole words
def test_epochs_resume_exactly(preset, train, few_pairs, stop_after, outcome, tmp_path):
    config = {"model": {"embedding_size": 16, "hidden_size": 16}, "recipe": {"batch_size": 16}}
    options = {"data": few_pairs[:50], "epochs": 3, "preset": preset, "config": config}
    train(tmp_path / "straight", **options)
    for steps in (3, 2):  # at the end of an epoch, and within one
        stop_after(steps, lambda: train(tmp_path / "broken", resume=True, **options))
    train(tmp_path / "broken", resume=True, **options)
    assert outcome(tmp_path / "broken") == outcome(tmp_path / "straight")


def test_the_average_of_the_weights_resumes_exactly(train, stop_after, outcome, tmp_path):
    def run(name, averaged):
        recipe = {"batch_size": 100, "averaged": averaged, "joined": True, "subword_sampling": 0.2}
        config = {"model": {"embedding_size": 16, "hidden_size": 16}, "recipe": recipe}
        train(tmp_path / name, steps=36, config=config, resume=True)
        return outcome(tmp_path / name)

    stop_after(30, lambda: run("broken", True))
    straight, last = run("straight", True), run("last", False)
    assert run("broken", True) == straight
    assert straight["run"]["best_step"] == last["run"]["best_step"] == 36
    assert straight["files"]["weights"] != last["files"]["weights"]


def test_a_run_in_bfloat16_resumes_exactly(
    train, stop_after, outcome, tmp_path, monkeypatch, capsys
):
    def run(name, native):
        monkeypatch.setattr("rennet.training.step.has_bfloat16", lambda device: native)
        config = {"model": {"hidden_size": 192, "encoder_layers": 1, "decoder_layers": 1}}
        config["recipe"] = {"batch_size": 60, "primed": False}
        train(tmp_path / name, steps=3, config=config, resume=True)
        assert ("with bfloat16 products" in capsys.readouterr().err) == native
        return outcome(tmp_path / name)["files"]

    stop_after(2, lambda: run("broken", True))
    assert run("broken", True) == run("straight", True) != run("float32", False)


def test_resuming_needs_no_option_repeated(stopped, few_pairs, unbroken, outcome):
    assert rennet.load(stopped).translate("Le chat voit un loup.").source
    rennet.train(few_pairs, stopped, resume=True, threads=1)
    assert outcome(stopped) == outcome(unbroken)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "--seed was 1, and is now 2"),
        ({"steps": 30}, "the budget was 20 steps, and is now 30 steps"),
        ({"config": {"model": {"hidden_size": 32}}}, "model.hidden_size was 16, and is now 32"),
        ({"config": {"model": {"size": 32}}}, "model.size is not a setting"),
        ({"attention": "bahdanau"}, "model.attention was dot, and is now additive"),
        ({"preset": "luong"}, "preset was fast"),
        ({"reverse": True}, "the training data has changed"),
        ({"source_language": "fr"}, "--from was not given, and is now fr"),
    ],
)
def test_a_changed_option_is_refused_by_name(change, named, train, stopped, contents):
    before = contents(stopped)
    with pytest.raises(rennet.Error, match=named):
        train(stopped, resume=True, **change)
    assert contents(stopped) == before


def test_changed_data_is_refused_by_name(train, pairs, stop_after, unbroken, tmp_path):
    path, data, dev = tmp_path / "model", pairs[:40], [("Bonjour.", "Hello.")]
    stop_after(1, lambda: train(path, data, dev=dev))
    with pytest.raises(rennet.Error, match="the training data has changed"):
        train(path, [*data[:-1], (data[-1][0], "The end.")], dev=dev, resume=True)
    with pytest.raises(rennet.Error, match="the dev data has changed"):
        train(path, data, dev=[("Bonjour.", "Good day.")], resume=True)
    with pytest.raises(rennet.Error, match="the --init model has changed"):
        train(path, data, dev=dev, init=unbroken, resume=True)


def test_a_finished_run_is_left_as_it_is(train, unbroken, tmp_path, capsys):
    path = shutil.copytree(unbroken, tmp_path / "model")

    def stamps():
        return {file: file.stat().st_mtime_ns for file in (path, *path.iterdir())}

    before = stamps()
    train(path, resume=True)
    assert stamps() == before
    assert "finished already" in capsys.readouterr().err


def test_a_finished_folder_holds_the_model_and_its_report(unbroken):
    kinds = sorted(file.name.partition("-")[0] for file in unbroken.iterdir())
    assert kinds[:4] == ["lexicon", "manifest.json", "metrics.jsonl", "report.html"]
    assert kinds[4:] == ["seen", "source", "target", "weights"]


def interrupted(function):
    def wrapped(*arguments, **options):
        signal.raise_signal(signal.SIGTERM)
        return function(*arguments, **options)

    return wrapped


def test_a_signal_while_preparing_leaves_nothing(train, tmp_path, monkeypatch):
    handler = signal.getsignal(signal.SIGTERM)
    monkeypatch.setattr(run, "choose_recipe", interrupted(run.choose_recipe))
    with pytest.raises(KeyboardInterrupt, match="before anything was saved"):
        train(tmp_path / "new" / "model")
    assert not list(tmp_path.iterdir())
    assert signal.getsignal(signal.SIGTERM) == handler


def test_a_signal_while_finishing_loses_no_step(train, stopped, unbroken, outcome, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt, match="at step 20"):
        patch.setattr(finish, "write_report", interrupted(finish.write_report))
        train(stopped, resume=True)
    monkeypatch.delattr(Trainer, "step")
    train(stopped, resume=True)
    assert outcome(stopped) == outcome(unbroken)
    assert (stopped / "report.html").exists()


@pytest.mark.parametrize(("name", "to"), [("SIGINT", "group"), ("SIGTERM", "group")])
def test_a_signal_saves_and_prints_the_command(name, to, start, arguments, tmp_path):
    words = [*arguments, "-o", str(tmp_path / "my model")]
    command = start(*words, signal_at=(STEP, 3, name, to))
    assert command.wait() == 128 + signal.Signals[name]
    assert read_manifest(tmp_path / "my model").run.steps == 3
    assert shlex.split(command.said.splitlines()[-1]) == ["rennet", *words, "--resume"]
    assert "Traceback" not in command.said


def test_it_saves_although_the_reader_of_its_progress_has_gone(start, arguments, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=lambda: pipe.open().close(), daemon=True).start()
    command = start(
        *arguments, "-o", tmp_path / "m", signal_at=(STEP, 10, "SIGHUP", "self"), log=pipe
    )
    assert command.wait() == 128 + signal.SIGHUP
    assert read_manifest(tmp_path / "m").run.steps == 10


@pytest.mark.parametrize(
    ("where", "call", "saved"),
    [
        ("rennet.folder:commit", 1, None),
        (STEP, 15, 10),
        ("pathlib:Path.replace", 10, 0),  # the manifest of the second save
        ("rennet.folder:sweep", 5, 20),  # after the last weights are committed
    ],
)
def test_after_a_kill_it_resumes_from_its_last_commit(
    where, call, saved, start, arguments, train, unbroken, outcome, tmp_path
):
    path = tmp_path / "model"
    command = start(*arguments, "-o", path, signal_at=(where, call, "SIGKILL", "self"))
    assert command.wait() == -signal.SIGKILL
    if saved is None:
        assert not (path / "manifest.json").exists()
    else:
        assert rennet.load(path).translate("Le chat voit un loup.").source
        assert read_manifest(path).run.steps == saved
    train(path, resume=True)
    assert outcome(path) == outcome(unbroken)
    assert logged_steps(path) == logged_steps(unbroken)
    assert {file.name for file in path.iterdir()} == {file.name for file in unbroken.iterdir()}
