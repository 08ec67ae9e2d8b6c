"""What a training command says when it is stopped."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from rennet.training.signals import Stopped


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except Stopped as stop:
        arguments = [word for word in sys.argv[1:] if word != "--resume"]
        if os.environ.get("RANK", "0") == "0":
            command = shlex.join(["rennet", *arguments, "--resume"])
            print(f"{stop} To go on:\n  {command}", file=sys.stderr)
        raise typer.Exit(128 + stop.signal_number) from None
