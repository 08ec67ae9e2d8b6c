"""`rennet export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rennet.cli.options import ModelArgument


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    model: ModelArgument = None,
) -> None:
    """Write a model as ONNX graphs that other programs can run."""
    from rennet.folder import open_model
    from rennet.workflows.export import DESCRIPTION, export

    export(open_model(model), output)
    print(f"Exported. {output / DESCRIPTION} describes the files.", file=sys.stderr)
