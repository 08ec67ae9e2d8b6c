import itertools
import json
import multiprocessing
import os
import shutil
import signal
import socket
from pathlib import Path

import pytest

import rennet
from rennet.corpus.pairs import Corpus
from rennet.corpus.split import Split
from rennet.folder import read_manifest
from rennet.training.step import Trainer

CHILD = Path(__file__).with_name("child.py")
SETTINGS = {
    "model": {"embedding_size": 16, "hidden_size": 16, "dropout": 0.1},
    "recipe": {"batch_size": 150, "warmup_steps": 4, "joined": False},
}
_AS_A_COMMAND = """
import os, sys
from pathlib import Path
os.setsid()
os.environ.update(environment)
os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
os.fsync = lambda descriptor: None
sys.argv = ["rennet", *arguments]
exec(Path(child).read_text())
"""


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(scope="session")
def few_pairs(pairs):
    return pairs[:120]


@pytest.fixture(scope="session")
def train(few_pairs):
    """20 steps of a tiny model, with dev checks after 10 and 20."""

    def run(output, data=few_pairs, **options):
        budget = {} if options.keys() & {"minutes", "epochs"} else {"steps": 20}
        return rennet.train(data, output, **budget | {"config": SETTINGS, "threads": 1} | options)

    return run


@pytest.fixture(scope="session")
def unbroken(train, tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken") / "model"
    train(path, quiet=True)
    assert read_manifest(path).run.best_step == 20  # or its weights would not be the last ones
    return path


@pytest.fixture(scope="session")
def before_step():
    """Have something done as the nth step from now begins."""

    def arrange(patch, number, action):
        step, calls = Trainer.step, itertools.count(1)

        def watched(trainer, *arguments):
            if next(calls) == number:
                action(trainer)
            return step(trainer, *arguments)

        patch.setattr(Trainer, "step", watched)

    return arrange


@pytest.fixture(scope="session")
def stop_after(before_step):
    def run(steps, training, number=signal.SIGINT):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt) as stop:
            before_step(patch, steps, lambda _: signal.raise_signal(number))
            training()
        return stop.value

    return run


@pytest.fixture(scope="session")
def _stopped(train, stop_after, tmp_path_factory):
    path = tmp_path_factory.mktemp("stopped") / "model"
    stop_after(13, lambda: train(path, quiet=True))
    return path


@pytest.fixture
def stopped(_stopped, tmp_path):
    """The unbroken run, stopped after 13 steps."""
    return shutil.copytree(_stopped, tmp_path / "model")


@pytest.fixture(scope="session")
def outcome():
    """All that a folder says of its run, but for timings. The checksums stand for the weights."""
    timings = {"run": {"seconds", "check_seconds"}}
    return lambda path: read_manifest(path).model_dump(exclude=timings)


@pytest.fixture(scope="session")
def contents():
    return lambda path: {file.name: file.read_bytes() for file in path.iterdir()}


@pytest.fixture(scope="session")
def arguments(few_pairs, tmp_path_factory):
    """The command line of the unbroken run, but for its -o."""
    path = tmp_path_factory.mktemp("my data")
    data, config = path / "pairs.tsv", path / "tiny.toml"
    data.write_text("".join(f"{source}\t{target}\n" for source, target in few_pairs))
    lines = (f"{t}.{n} = {json.dumps(v)}\n" for t in SETTINGS for n, v in SETTINGS[t].items())
    config.write_text("".join(lines))
    return ["train", str(data), "--config", str(config), "--steps", "20", "--threads", "1"]


class Command:
    """A real process in a group of its own, forked from one that has loaded torch already."""

    def __init__(self, arguments, log, signal_at, environment):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(
            ["rennet.cli.train", "rennet.training.loop", "rennet.workflows.train.run"]
        )
        names = {
            "arguments": [str(word) for word in arguments],
            "environment": environment | {"SIGNAL_AT": json.dumps(signal_at) if signal_at else ""},
            "log": str(log),
            "child": str(CHILD),
        }
        self.log, self.process = log, context.Process(target=exec, args=(_AS_A_COMMAND, names))
        self.process.start()

    def wait(self):
        self.process.join(120)
        return self.process.exitcode

    @property
    def said(self):
        return self.log.read_text()


@pytest.fixture
def start(tmp_path):
    if os.name != "posix":
        pytest.skip("needs fork and process groups")
    commands = []

    def run(*arguments, signal_at=None, log=None, **environment):
        log = log or tmp_path / f"{len(commands)}.log"
        commands.append(Command(arguments, log, signal_at, environment))
        return commands[-1]

    yield run
    for command in commands:
        command.process.kill()


@pytest.fixture
def loopback():
    """Gives the settings for a job that stays on this machine."""

    def settings():
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        interface = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
        return {
            "MASTER_ADDR": "127.0.0.1",
            "MASTER_PORT": str(port),
            "GLOO_SOCKET_IFNAME": interface,
        }

    return settings


@pytest.fixture(scope="session")
def split_of():
    def make(*parts):
        return Split(*(Corpus(*map(list, zip(*pairs, strict=True))) for pairs in parts), None)

    return make
