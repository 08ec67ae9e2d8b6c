"""`rennet demo`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="A new folder.", show_default="rennet-demo"
        ),
    ] = None,
) -> None:
    """Take a one-minute tour: translate, see the attention, and train."""
    from rennet.workflows.demo import demo

    demo(output)
