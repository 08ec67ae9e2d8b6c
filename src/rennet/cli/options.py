"""Options that several commands share. Those for reading data come as one:

@reads_data
def command(data: Data, reading: Reading, ...) -> None: ...
"""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from rennet.corpus.pairs import Reading


def _model(about: str) -> Any:
    return typer.Option("--model", "-m", metavar="MODEL", help=about, show_default=_BUNDLED)


_BUNDLED = "French to English"
Model = Annotated[Path | None, _model("A model folder.")]
ComparedModels = Annotated[
    list[Path] | None, _model("A model folder. Repeat it to compare others with the first.")
]
JoinedModels = Annotated[
    list[Path] | None, _model("A model folder. Repeat it, and the models translate as one.")
]
ServedModels = Annotated[list[Path] | None, _model("A model folder. Repeat it to serve several.")]
ModelArgument = Annotated[
    Path | None, typer.Argument(metavar="MODEL", help="A model folder.", show_default=_BUNDLED)
]
Plugin = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE.py",
        help="Run this file, for a model whose attention is a class in it. May be repeated.",
        rich_help_panel="More options",
    ),
]

OtherDirection = Annotated[
    bool, typer.Option("--reverse", help="The other direction of a model that has both.")
]
Beam = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=64,
        metavar="N",
        help="Beam width, up to 64; 1 is greedy.",
        show_default="the model's",
    ),
]
Threads = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Processor threads.", show_default="one a core, up to 8"),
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
    typer.Option(
        metavar="N", help="Fixes every random choice.", show_default="1", rich_help_panel=_MORE
    ),
]


def _option(flag: str, about: str, metavar: str | None = None) -> Any:
    return typer.Option(flag, help=about, metavar=metavar, rich_help_panel="Reading the data")


Data = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA",
        help="Bilingual files (TSV, CSV, XLSX, JSON Lines, TMX, XLIFF, PO, MO, Qt), a folder of "
        "them, two catalogues (en.json de.json), two line-aligned files, or their prefix.",
    ),
]
From = Annotated[str | None, _option("--from", "The source language, such as fr.", "LANGUAGE")]
To = Annotated[str | None, _option("--to", "The target language, such as en.", "LANGUAGE")]
Reverse = Annotated[bool, _option("--reverse", "Swap the two sides.")]
Encoding = Annotated[
    str | None, _option("--encoding", "Of text that is not UTF-8, such as windows-1252.", "NAME")
]
Columns = Annotated[
    str | None, _option("--columns", "The source and target columns, by number or heading.", "S,T")
]
Separator = Annotated[
    str | None, _option("--separator", "Between columns: tab, comma or semicolon.", "NAME")
]

_OPTIONS = {
    "source_language": From,
    "target_language": To,
    "reverse": Reverse,
    "encoding": Encoding,
    "columns": Columns,
    "separator": Separator,
}


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the reading options, which reach it as its parameter `reading`."""

    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        reading = Reading(**{name: arguments.pop(name) for name in _OPTIONS})
        command(**arguments, reading=reading)

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [each.replace(kind=keyword) for each in own if each.name != "reading"] + [
        inspect.Parameter(name, keyword, default=getattr(Reading(), name), annotation=option)
        for name, option in _OPTIONS.items()
    ]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_options
