"""`rennet export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rennet.cli.options import ModelArgument, Plugin
from rennet.plugins import with_plugins


@with_plugins
def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    model: ModelArgument = None,
    plugin: Plugin = None,
) -> None:
    """Write a model as ONNX graphs that other programs can run."""
    from rennet.folder import open_model
    from rennet.workflows.export import DESCRIPTION, export

    saved = open_model(model)
    export(saved, output)
    if (count := len(saved.members)) > 1:
        print(
            f"This is the first of the model's {count} members, which scores lower than all of "
            f"them. For a better single one, train with --distil {saved.path}.",
            file=sys.stderr,
        )
    print(f"Exported. {output / DESCRIPTION} describes the files.", file=sys.stderr)
