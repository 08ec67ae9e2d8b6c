"""Several processes on gloo, over loopback."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rennet.folder import read_manifest

STEP = "rennet.training.step:Trainer.step"


@pytest.fixture
def job(start, loopback):
    """Each rank as if on a machine of its own: only the first has the folder."""

    def run(size, arguments, path, faults=None):
        shared = loopback() | {"WORLD_SIZE": str(size)}
        return [
            start(
                *arguments,
                *("-o", path.with_name("elsewhere") if rank else path),
                signal_at=(faults or {}).get(rank),
                RANK=str(rank),
                **shared,
            )
            for rank in range(size)
        ]

    return run


def statuses(ranks):
    return [rank.wait() for rank in ranks]


def losses(path):
    return [json.loads(line)["loss"] for line in (path / "metrics.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("cell", ["lstm", "qrnn"])
def test_two_ranks_have_the_loss_of_one(cell, job, arguments, train, tmp_path):
    config = tmp_path / "no dropout.toml"  # with some batches too small to share
    config.write_text(
        f"model = {{cell = '{cell}', encoder_layers = 1, embedding_size = 16, hidden_size = 16, "
        "dropout = 0}\n"
        "recipe = {batch_size = 25, warmup_steps = 0}"
    )
    words = list(arguments)
    words[words.index("--config") + 1] = config
    first, second = job(2, words, tmp_path / "two")
    train(tmp_path / "one", config=config)
    assert statuses([first, second]) == [0, 0]
    assert losses(tmp_path / "two") == pytest.approx(losses(tmp_path / "one"), abs=1e-3)
    assert losses(tmp_path / "one")[-1] < losses(tmp_path / "one")[0] - 1
    assert "in each of 2 processes" in first.said
    assert second.said == ""
    assert not (tmp_path / "elsewhere").exists()


def test_three_ranks_stop_die_and_resume_together(job, arguments, outcome, tmp_path):
    path, again = tmp_path / "model", [*arguments, "--resume"]
    assert statuses(job(3, arguments, tmp_path / "unbroken")) == [0, 0, 0]

    ranks = job(3, arguments, path, {2: (STEP, 4, "SIGTERM", "self")})
    assert statuses(ranks) == [128 + signal.SIGTERM] * 3
    assert read_manifest(path).run.steps == 4

    ranks = job(3, again, path, {1: (STEP, 8, "SIGKILL", "self")})
    assert statuses(ranks) == [1, -signal.SIGKILL, 1]
    assert "has lost touch" in ranks[0].said
    assert "Traceback" not in ranks[0].said + ranks[2].said
    assert read_manifest(path).run.steps == 10

    assert statuses(job(3, again, path)) == [0, 0, 0]
    assert outcome(path) == outcome(tmp_path / "unbroken")
    assert read_manifest(path).run.best_step == 20
    assert statuses(job(2, again, path)) == [0, 0]  # with nothing left to do


def test_a_refusal_on_the_first_rank_ends_the_others(job, arguments, stopped):
    first, second = ranks = job(2, arguments, stopped)
    assert statuses(ranks) == [1, 1]
    assert "already holds a model" in first.said
    assert "has lost touch" in second.said


def test_the_command_printed_under_torchrun_resumes(arguments, loopback, tmp_path):
    network, path = loopback(), tmp_path / "my model"
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    launcher += ["--master-addr", network["MASTER_ADDR"], "--master-port", network["MASTER_PORT"]]
    fault = {"SIGNAL_AT": json.dumps([STEP, 5, "SIGINT", "parent"])}
    said = subprocess.run(
        [*launcher, Path(__file__).with_name("child.py"), *arguments, "-o", path],
        env=os.environ | network | fault,
        capture_output=True,
        text=True,
    ).stderr
    assert read_manifest(path).run.steps == 5
    _, printed = said.split("To go on:\n")
    command = printed.splitlines()[0]
    assert shlex.split(command)[-3:] == ["-o", str(path), "--resume"]
    said = subprocess.run(command, shell=True, capture_output=True, text=True, check=True).stderr
    assert "Resuming at step 5" in said
    assert "in each of 2 processes" in said
    assert read_manifest(path).run.finished
