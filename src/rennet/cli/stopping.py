"""What a training command says when it is stopped."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from rennet.cli.shells import command_line, users_shell
from rennet.training.signals import Stopped, stop_signals
from rennet.training.torchrun import rank_info, torchrun_options

_NETWORK_SETTINGS = ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME")


@contextmanager
def resumable() -> Iterator[None]:
    try:
        with stop_signals():
            yield
    except Stopped as stop:
        from rennet.training.progress import reader_may_leave

        if rank_info().local_rank == 0:  # once on each machine
            with reader_may_leave():
                print(f"{stop} To go on:\n  {resume_command()}", file=sys.stderr, flush=True)
        raise typer.Exit(128 + stop.signal_number) from None


def resume_command() -> str:
    """The command as it was started, with --resume."""
    words = [word for word in sys.argv[1:] if word != "--resume"]
    words.insert(words.index("--") if "--" in words else len(words), "--resume")
    environment = {}
    if options := torchrun_options():
        environment = {name: os.environ[name] for name in _NETWORK_SETTINGS if name in os.environ}
        program = [*_torchrun(), *options, "-m", "rennet"]
    elif Path(sys.argv[0]).name == "__main__.py":
        program = [_short(sys.executable), "-m", "rennet"]
    else:
        program = [_short(sys.argv[0])]
    return command_line([*program, *words], environment, users_shell())


def _torchrun() -> list[str]:
    script = shutil.which("torchrun", path=Path(sys.executable).parent)
    return [_short(script)] if script else [_short(sys.executable), "-m", "torch.distributed.run"]


def _short(program: str) -> str:
    """Its name alone, if the shell finds it by that."""
    name = Path(program).name
    return name if shutil.which(name) == program else program
