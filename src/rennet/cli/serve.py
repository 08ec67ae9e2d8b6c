"""`rennet serve`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rennet.cli import options
from rennet.errors import Error
from rennet.plugins import with_plugins

if TYPE_CHECKING:
    from rennet.server.models import Models


def _for_clients(*flags: str, **about: Any) -> Any:
    return typer.Option(*flags, **about, rich_help_panel="For other programs")


Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets other machines in.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")]
Glossary = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Terms that translations must use. May be repeated."),
]
Memory = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Earlier translations, exact or near. May be repeated."),
]
CorrectionsFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE.tsv", help="Learn corrections at once, and keep them in this file."),
]
Key = Annotated[
    str | None,
    _for_clients(
        envvar="RENNET_API_KEY", metavar="KEY", help="Translate only for those who send it."
    ),
]
Origins = Annotated[
    list[str] | None,
    _for_clients(metavar="URL", help="A site whose pages may call the server. May be repeated."),
]
Empty = Annotated[
    bool,
    _for_clients(
        "--empty-if-unsupported",
        help="Answer an unsupported pair of languages with empty text. Weblate needs this.",
    ),
]
From = Annotated[
    str | None,
    _for_clients("--from", metavar="LANGUAGE", help="The source language, if a model names none."),
]
To = Annotated[
    str | None,
    _for_clients("--to", metavar="LANGUAGE", help="The target language, if a model names none."),
]


@with_plugins
def command(
    model: options.ServedModels = None,
    host: Host = "127.0.0.1",
    port: Port = 5000,
    glossary: Glossary = None,
    memory: Memory = None,
    corrections: CorrectionsFile = None,
    threads: options.Threads = None,
    plugin: options.Plugin = None,
    api_key: Key = None,
    allow_origin: Origins = None,
    empty_if_unsupported: Empty = False,
    source: From = None,
    target: To = None,
) -> None:
    """Serve models to a browser, Weblate, OmegaT and LibreTranslate's clients."""
    from rennet.server.corrections import Corrections
    from rennet.server.guard import Access, parse_origin
    from rennet.server.listen import HttpServer, is_loopback, listen, url_of
    from rennet.server.models import open_models
    from rennet.server.service import Service
    from rennet.translate.entries import merged

    if api_key is not None and not api_key.strip():
        raise Error("--api-key is empty. Give a key, or leave the option out.")
    access = Access(host, api_key, tuple(map(parse_origin, allow_origin or ())))
    with listen(host, port) as listener:
        models = open_models(
            model or [None],
            source=source,
            target=target,
            glossary=merged(glossary),
            memory=merged(memory),
            threads=threads,
        )
        kept = Corrections(corrections, models) if corrections else None
        server = HttpServer(Service(models, access, empty_if_unsupported, kept))
        server.stop_on_signals()
        _announce(models, url_of(listener), api_key is None and not is_loopback(listener))
        server.run([listener])
    server.end_process()


def _announce(models: "Models", url: str, open_to_all: bool) -> None:
    from rennet.formats.languages import UNDETERMINED

    notes = [f"Model {each.name!r}: {each.source} to {each.target}" for each in models.all]
    if UNDETERMINED in models.targets():
        notes.append(
            f"A language that is not named ({UNDETERMINED}) fits any. See --from and --to."
        )
    if open_to_all:
        notes.append("Anyone who can reach this machine can use the server. See --api-key.")
    notes.append(f"Serving at {url} (Ctrl-C stops it)")
    print(*notes, sep="\n", file=sys.stderr, flush=True)
