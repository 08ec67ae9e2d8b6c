"""`rennet export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rennet.cli.options import ModelArgument, Plugin
from rennet.plugins import with_plugins

if TYPE_CHECKING:
    from rennet.folder import SavedModel


@with_plugins
def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    model: ModelArgument = None,
    web: Annotated[
        bool, typer.Option("--web", help="Write a page that translates on a phone, offline.")
    ] = False,
    plugin: Plugin = None,
) -> None:
    """Write a model as ONNX graphs that other programs can run, or as a web page."""
    from rennet.folder import open_model
    from rennet.workflows.export import DESCRIPTION, export

    saved = open_model(model)
    if web:
        back = [open_model(model, reverse=True)] if saved.manifest.both_ways else []
        _export_web([saved, *back], output)
        return
    export(saved, output)
    if (count := len(saved.members)) > 1:
        print(
            f"This is the first of the model's {count} members, which scores lower than all of "
            f"them. For a better single one, train with --distil {saved.path}.",
            file=sys.stderr,
        )
    print(f"Exported. {output / DESCRIPTION} describes the files.", file=sys.stderr)


def _export_web(directions: "list[SavedModel]", output: Path) -> None:
    from rennet.folder import CARD
    from rennet.web.site import SINGLE_FILE
    from rennet.workflows.export import export_web

    export_web(directions, output)
    single = output / SINGLE_FILE
    print(
        f"Exported. Put {output} on any static host with HTTPS, or pass on {single} "
        f"({single.stat().st_size / 1e6:.1f} MB), which works on its own.",
        file=sys.stderr,
    )
    if not (card := directions[0].path / CARD).is_file():
        print(f"The page credits nobody. To change that, write {card}.", file=sys.stderr)
