"""`rennet train`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from rennet.cli import options
from rennet.cli.heap import tuned_heap
from rennet.cli.options import Data, reads_data
from rennet.cli.stopping import resumable
from rennet.corpus.pairs import Reading
from rennet.plugins import with_plugins

_MOST_START_SECONDS = 5  # any more was sleep, or the work of a program that called this one

Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="MODEL", help="A new folder for the model.")
]
Attention = Annotated[
    str | None,
    typer.Option(
        metavar="SCORE",
        help="Swap the preset's score: none, dot, luong, bahdanau, or your FILE.py:CLASS.",
        rich_help_panel="More options",
    ),
]
Teachers = Annotated[
    list[Path] | None,
    typer.Option(
        "--distil",
        metavar="MODEL",
        help="Also learn from this model's translations. Repeat it for an ensemble.",
        rich_help_panel="More options",
    ),
]
Extra = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="DATA",
        help="Pairs of another kind, spelling or sister language to learn from. May be repeated.",
    ),
]
Words = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="A dictionary: any bilingual file, LIFT or Toolbox. May be repeated."
    ),
]
Monolingual = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="Text in either language, with no translation. May be repeated."
    ),
]
BothWays = Annotated[
    bool, typer.Option("--both-ways", help="Also learn the other direction, in the same folder.")
]
Config = Annotated[
    Path | None,
    typer.Option(metavar="TOML", help="A file of rarer settings.", rich_help_panel="More options"),
]


@reads_data
@with_plugins
def command(
    data: Data,
    output: Output,
    reading: Reading,
    dev: options.Dev = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    epochs: options.Epochs = None,
    extra: Extra = None,
    words: Words = None,
    monolingual: Monolingual = None,
    both_ways: BothWays = False,
    init: options.Init = None,
    resume: options.Resume = False,
    preset: options.Preset = None,
    attention: Attention = None,
    plugin: options.Plugin = None,
    teachers: Teachers = None,
    config: Config = None,
    seed: options.Seed = None,
    threads: options.Threads = None,
    device: options.Device = "auto",
) -> None:
    """Train a translator on parallel text."""
    started = time.monotonic() - time.process_time()  # near enough to the start of the process
    with resumable(), tuned_heap():
        from rennet.workflows.train.additions import AddedFiles
        from rennet.workflows.train.request import TrainingRequest, budget_of, overrides_of
        from rennet.workflows.train.run import carry_out, open_init, open_teachers

        overrides, budget = (
            overrides_of(config, preset, attention),
            budget_of(minutes, steps, epochs),
        )
        request = TrainingRequest(
            data,
            dev or None,
            reading,
            overrides,
            budget,
            seed,
            open_init(init),
            open_teachers(teachers),
            added=AddedFiles(extra or None, words or None, monolingual or None),
            both_ways=both_ways,
        )
        spent = min(time.monotonic() - started, _MOST_START_SECONDS)
        carry_out(
            request, output, resume=resume, threads=threads, device=device, quiet=False, spent=spent
        )
