"""`rennet evaluate`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rennet.cli.options import Beam, ComparedModels, Data, Plugin, Threads, reads_data
from rennet.corpus.pairs import Reading
from rennet.plugins import with_plugins

Hypotheses = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Another system's translations, one on each line."),
]
Memory = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Score with this memory too, by how near its matches are."),
]
Tokenize = Annotated[
    str | None,
    typer.Option(
        metavar="13a|intl|zh|char|none",
        help="How BLEU cuts text into words.",
        show_default="by the language",
    ),
]


@reads_data
@with_plugins
def command(
    data: Data,
    reading: Reading,
    models: ComparedModels = None,
    ensemble: Annotated[
        bool, typer.Option("--ensemble", help="Score the models as one, in place of each.")
    ] = False,
    hypotheses: Hypotheses = None,
    memory: Memory = None,
    tokenize: Tokenize = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write a line of JSON for each system.")
    ] = False,
    beam: Beam = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Give each source to the model as it stands.")
    ] = False,
    threads: Threads = None,
    plugin: Plugin = None,
) -> None:
    """Score translations against references, with confidence intervals."""
    from rennet.report.results import as_text
    from rennet.translate.entries import merged
    from rennet.workflows.evaluate import score_systems

    results = score_systems(
        data,
        reading,
        models=models or (),
        ensemble=ensemble,
        hypotheses=hypotheses or (),
        memory=merged(memory),
        tokenize=tokenize,
        beam=beam,
        raw=raw,
        threads=threads,
        note=partial(print, file=sys.stderr),
    )
    if as_json:
        print("\n".join(json.dumps(result.as_json()) for result in results))
    else:
        print(as_text(results))
