import errno
import io
import itertools
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from rennet import folder
from rennet.errors import Error
from rennet.training.checkpoints import CheckpointWriter, claim


@pytest.fixture
def path(model_folder, tmp_path):
    """An unfinished run whose weights and checkpoint are all ones, at step 1."""
    path = shutil.copytree(model_folder, tmp_path / "model")
    save(CheckpointWriter(path, folder.read_manifest(path)), 1)
    return path


def save(writer, step):
    arrays = {"w": np.full(1000, step, np.float32)}
    run = writer.manifest.run.model_copy(update={"steps": step, "finished": False})
    writer.save({"weights": arrays, "checkpoint": arrays}, run=run)


def step_of(path):
    saved = folder.open_model(path)
    checkpoint = folder.read_arrays(path, saved.manifest, "checkpoint")
    (step,) = {saved.manifest.run.steps, *saved.weights["w"], *checkpoint["w"]}
    return step


def watch_the_disk(patch, before):
    """Call `before(name)` ahead of each change to the disk, and in the middle of each write."""

    def watched(name, function):
        def call(*arguments, **options):
            before(name)
            return function(*arguments, **options)

        return call

    class Halting(io.FileIO):
        def write(self, data):
            half = super().write(data[: len(data) // 2])
            before("write")
            return half + super().write(data[half:])

    plain, create = Path.open, watched("create", lambda path: Halting(path, "x"))
    patch.setattr(
        Path,
        "open",
        lambda p, mode="r", *a, **o: create(p) if mode == "xb" else plain(p, mode, *a, **o),
    )
    patch.setattr(os, "fsync", watched("fsync", lambda descriptor: None))
    for name in ("replace", "unlink"):
        patch.setattr(Path, name, watched(name, getattr(Path, name)))


def test_at_every_moment_of_a_save_the_folder_is_old_or_new(path, monkeypatch):
    moments = []
    watch_the_disk(monkeypatch, lambda name: moments.append((name, step_of(path))))
    save(CheckpointWriter(path, folder.read_manifest(path)), 2)
    steps = [step for _, step in moments]
    assert steps == sorted(steps) and set(steps) == {1, 2}
    # For a power cut: a file is on the disk before its name is, and its name before the next.
    names = [name for name, _ in moments if name != "unlink"]
    assert names == ["create", "write", "fsync", "replace", "fsync"] * 3


def test_a_failure_at_any_moment_of_a_save_leaves_the_old_or_the_new(path, tmp_path, monkeypatch):
    outcomes = set()
    for failing in itertools.count():
        copy, calls = shutil.copytree(path, tmp_path / str(failing)), []

        def fail(name, calls=calls, failing=failing):
            calls.append(name)
            if len(calls) == failing + 1:
                raise OSError(errno.EIO, os.strerror(errno.EIO))

        with claim(copy, resume=True) as manifest, monkeypatch.context() as patch:
            watch_the_disk(patch, fail)
            try:
                save(CheckpointWriter(copy, manifest), 2)
                assert step_of(copy) == 2
            except Error as error:
                assert "Input/output error" in str(error)
        if len(calls) <= failing:
            break
        outcomes.add((calls[failing], step_of(copy)))
        assert len(list(copy.iterdir())) == len(list(path.iterdir()))
    assert outcomes >= {("create", 1), ("write", 1), ("replace", 1), ("fsync", 2), ("unlink", 2)}


def test_metrics_after_the_last_commit_are_forgotten(path):
    (path / folder.METRICS).write_bytes(b'{"step": 1}\n{"step": 2}\n\0\0\0\n{"step": 1')
    CheckpointWriter(path, folder.read_manifest(path)).forget_uncommitted()
    assert (path / folder.METRICS).read_bytes() == b'{"step": 1}\n'


def test_metrics_are_not_written_through_a_link(path, tmp_path):
    (tmp_path / "notes").write_text("mine\n")
    (path / folder.METRICS).unlink()
    (path / folder.METRICS).symlink_to(tmp_path / "notes")
    writer = CheckpointWriter(path, folder.read_manifest(path))
    writer.forget_uncommitted()
    writer.log({"step": 2})
    assert (tmp_path / "notes").read_text() == "mine\n"


def test_a_users_files_in_the_folder_are_kept(path):
    names = [".lock", ".notes.partial", "weights-best.safetensors"]
    for name in names:
        (path / name).write_text("mine")
    with claim(path, resume=True) as manifest:
        save(CheckpointWriter(path, manifest), 2)
    assert [(path / name).read_text() for name in names] == ["mine"] * 3


def test_a_model_that_has_lost_its_manifest_is_not_taken_for_rubbish(path):
    (path / folder.MANIFEST).unlink()
    before = sorted(path.iterdir())
    with pytest.raises(Error, match="not empty"), claim(path, resume=True):
        pass
    assert sorted(path.iterdir()) == before
