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
    int | None, typer.Option(min=1, help="Processor threads.", show_default="one a core, up to 8")
]
Device = Annotated[str, typer.Option(metavar="auto|cpu|cuda|mps", help="Where PyTorch runs.")]

_BUDGET = "Budget (one at most; without one, it is chosen from the corpus)"
_MORE = "More options"

Minutes = Annotated[
    float | None,
    typer.Option(metavar="N", help="Wall-clock time for the whole run.", rich_help_panel=_BUDGET),
]
Steps = Annotated[int | None, typer.Option(metavar="N", help="Batches.", rich_help_panel=_BUDGET)]
Epochs = Annotated[
    float | None, typer.Option(metavar="N", help="Passes over the data.", rich_help_panel=_BUDGET)
]
Dev = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="DATA",
        help="Pairs to choose and score the model on; give it twice for two line-aligned files.",
        show_default="held out of DATA",
    ),
]
Preset = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="fast, tutorial, textbook, bahdanau, luong or gnmt.",
        show_default="fast",
        rich_help_panel=_MORE,
    ),
]
Init = Annotated[
    Path | None,
    typer.Option(metavar="MODEL", help="Adapt this model; `bundled` is the French-English one."),
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on with a run that was stopped.")]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="For all chance.", show_default="1", rich_help_panel=_MORE),
]
