"""The `rennet` command: finds the subcommand, and turns a user's mistake into one message."""

import os
import sys
from importlib import import_module
from typing import Annotated

import typer

import rennet
from rennet.errors import Error

COMMANDS = (
    "demo", "train", "translate", "evaluate", "attention", "align", "compare", "inspect", "serve",
    "info", "export",
)  # fmt: skip


def _show_version(asked: bool) -> None:
    if asked:
        print(f"rennet {rennet.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Train a translator on your own parallel text, and see where it looks."""


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    """The application, with the named commands."""
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        app.command(name)(import_module(f"rennet.cli.{name}").command)
    return app


def main() -> None:
    called = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        try:
            build(called or COMMANDS)(prog_name="rennet")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Error as error:
        sys.exit(f"rennet: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"rennet: {place}{error.strerror or error}")
