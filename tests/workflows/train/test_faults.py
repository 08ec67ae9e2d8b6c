"""What goes wrong while a run is under way."""

import errno
import math
import os
import threading

import pytest

import rennet
from rennet.folder import open_model, read_manifest

TINY = {"embedding_size": 16, "hidden_size": 16}


def fill_the_disk(patch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    patch.setattr(os, "fsync", full)


def test_a_full_disk_leaves_the_last_save(
    train, stopped, before_step, unbroken, outcome, monkeypatch
):
    before = outcome(stopped), sorted(stopped.iterdir())
    with monkeypatch.context() as patch:
        before_step(patch, 1, lambda _: fill_the_disk(patch))
        with pytest.raises(rennet.Error, match=r"No space left on device.*intact.*--resume"):
            train(stopped, resume=True)
    assert (outcome(stopped), sorted(stopped.iterdir())) == before
    train(stopped, resume=True)
    assert outcome(stopped) == outcome(unbroken)


def test_a_disk_that_is_full_from_the_start_is_left_clean(train, tmp_path, monkeypatch):
    fill_the_disk(monkeypatch)
    with pytest.raises(rennet.Error, match=r"No space left on device. Nothing was saved"):
        train(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_a_second_trainer_is_refused(
    train, stopped, start, arguments, before_step, unbroken, outcome, monkeypatch
):
    others = []

    def intrude(_):
        for more in ([], ["--resume"]):
            other = start(*arguments, "-o", stopped, *more)
            others.append((other.wait(), other.said))

    before_step(monkeypatch, 2, intrude)
    train(stopped, resume=True)
    refusal = f"rennet: another rennet is training in {stopped}. Stop it, or use another -o.\n"
    assert others == [(1, refusal)] * 2
    assert outcome(stopped) == outcome(unbroken)


def test_a_loss_that_is_not_finite_leaves_the_last_save(
    train, stopped, before_step, outcome, monkeypatch
):
    before = outcome(stopped)
    before_step(monkeypatch, 3, lambda it: it.kept[0].decoder.output.bias.data.fill_(math.inf))
    with pytest.raises(rennet.Error, match=r"stopped being finite at step 16.*learning_rate"):
        train(stopped, resume=True)
    assert outcome(stopped) == before


def test_weights_that_are_not_finite_are_never_saved(train, tmp_path):
    recipe = {"optimizer": "sgd", "learning_rate": 3e38, "clip_norm": 0, "checkpoint_seconds": 0}
    with pytest.raises(rennet.Error, match="stopped being finite"):
        train(tmp_path, config={"model": TINY, "recipe": recipe | {"loss_per": "sentence"}})
    assert all(math.isfinite(abs(array).max()) for array in open_model(tmp_path).weights.values())


def test_a_model_loads_while_it_is_trained(train, before_step, tmp_path, monkeypatch):
    seen, faults, done = set(), [], threading.Event()

    def keep_loading():
        while not done.wait(0.005):
            try:
                seen.add(open_model(tmp_path).manifest.run.steps)
            except rennet.Error as error:
                faults.append(error)

    reader = threading.Thread(target=keep_loading, daemon=True)
    before_step(monkeypatch, 1, lambda _: reader.start())
    try:
        train(tmp_path, config={"model": TINY, "recipe": {"checkpoint_seconds": 0}})
    finally:
        done.set()
    reader.join()
    assert not faults
    assert len(seen) > 2
    assert read_manifest(tmp_path).run.finished
