"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Model = Annotated[
    Path | None,
    typer.Option(
        "--model", "-m", metavar="MODEL", help="A model folder.", show_default="French to English"
    ),
]
Beam = Annotated[
    int | None,
    typer.Option(min=1, max=64, help="Beam width; 1 is greedy.", show_default="the model's"),
]
Threads = Annotated[
    int | None, typer.Option(min=1, help="Processor threads.", show_default="one for each core")
]
Device = Annotated[str, typer.Option(metavar="auto|cpu|cuda|mps", help="Where PyTorch runs.")]
