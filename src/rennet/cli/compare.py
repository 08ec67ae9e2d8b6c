"""`rennet compare`."""

from pathlib import Path
from typing import Annotated

import typer

from rennet.cli import options
from rennet.cli.heap import tuned_heap
from rennet.cli.options import Data, reads_data
from rennet.cli.stopping import resumable
from rennet.corpus.pairs import Reading
from rennet.plugins import with_plugins

_VARIANTS = "Variants (every combination is trained, each with the whole budget)"

Output = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="DIR", help="A new folder for the models and the page."),
]
Attention = Annotated[
    list[str] | None,
    typer.Option(
        metavar="A,B",
        help="Scores: none, dot, luong, bahdanau, or your FILE.py:CLASS.",
        rich_help_panel=_VARIANTS,
    ),
]
Presets = Annotated[
    list[str] | None,
    typer.Option(metavar="A,B", help="One preset for all, or several.", rich_help_panel=_VARIANTS),
]
Configs = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="TOML...", help="One settings file for all, or several.", rich_help_panel=_VARIANTS
    ),
]


@reads_data
@with_plugins
def command(
    data: Data,
    output: Output,
    reading: Reading,
    attention: Attention = None,
    preset: Presets = None,
    config: Configs = None,
    dev: options.Dev = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    epochs: options.Epochs = None,
    init: options.Init = None,
    resume: options.Resume = False,
    plugin: options.Plugin = None,
    seed: options.Seed = None,
    threads: options.Threads = None,
    device: options.Device = "auto",
) -> None:
    """Train several variants on the same split, seed and budget, and write a page about them."""
    from rennet.report.results import as_text
    from rennet.workflows.compare import run_comparison, variants_of
    from rennet.workflows.train.request import TrainingRequest, budget_of
    from rennet.workflows.train.run import open_init

    # In `--config a.toml b.toml`, the parser takes all but the first file for DATA.
    further = [path for path in data if path.suffix.lower() == ".toml"]
    data = [path for path in data if path not in further]
    variants = variants_of([*(config or ()), *further], preset, attention)
    budget = budget_of(minutes, steps, epochs)
    shared = TrainingRequest(data, dev or None, reading, {}, budget, seed, open_init(init))
    with resumable(), tuned_heap():
        comparison = run_comparison(
            shared, variants, output, resume=resume, threads=threads, device=device
        )
    print(as_text(comparison.results))
