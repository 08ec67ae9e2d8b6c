"""`rennet attention`."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from rennet.cli.options import Beam, Model, OtherDirection, Plugin
from rennet.errors import Error
from rennet.plugins import with_plugins

MAX_CHARACTERS = 2000


@with_plugins
def command(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="What to translate.")],
    model: Model = None,
    reverse: OtherDirection = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .png, .svg, .pdf or .html file.",
            show_default="the terminal",
        ),
    ] = None,
    pieces: Annotated[
        bool, typer.Option("--pieces", help="Show the model's pieces, not whole words.")
    ] = False,
    head: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="One head, from 0.", show_default="their mean"),
    ] = None,
    beam: Beam = None,
    plugin: Plugin = None,
) -> None:
    """Translate some text, and draw where the model looked for each word."""
    from rich.console import Console

    from rennet.cli.overwriting import spare_model
    from rennet.heatmap.grid import printable
    from rennet.heatmap.picture import kind_of
    from rennet.heatmap.terminal import draw
    from rennet.translate.pipeline import open_pipeline
    from rennet.translate.translator import Translator

    source = " ".join(" ".join(text).splitlines())
    _check(source)
    if output:
        kind_of(output)
    pipeline = open_pipeline(model, reverse=reverse)
    spare_model(output or sys.stdout, pipeline.saved)
    translation = Translator(pipeline).translate(source, beam=beam, attention=True)
    grid = translation.heatmap(pieces=pieces, head=head)
    print(printable(translation.text))
    if output is None:
        print()
        draw(grid, Console())
        return
    with warnings.catch_warnings(record=True) as caught:
        grid.save(output)
    for message in (*(warning.message for warning in caught), f"Wrote {output}"):
        print(message, file=sys.stderr)


def _check(source: str) -> None:
    if not source.strip():
        raise Error("The text is blank. Give a sentence to translate.")
    if len(source) > MAX_CHARACTERS:
        raise Error(
            f"The text has {len(source):,} characters, and a heat map takes {MAX_CHARACTERS:,} "
            "at most. Draw a sentence or two at a time."
        )
