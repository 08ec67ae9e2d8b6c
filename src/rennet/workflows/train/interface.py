"""`rennet.train`."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from rennet import folder
from rennet.corpus.pairs import Data, Reading
from rennet.plugins import Plugins, with_plugins
from rennet.translate.translator import Translator, load
from rennet.workflows.train.additions import AddedFiles, Texts
from rennet.workflows.train.request import (
    Config,
    TrainingRequest,
    budget_of,
    overrides_of,
)
from rennet.workflows.train.run import carry_out, open_init, open_teachers


@with_plugins
def train(
    data: Data,
    output: str | PathLike[str],
    *,
    dev: Data | None = None,
    extra: Data | None = None,
    words: Data | Mapping[str, str] | None = None,
    monolingual: Texts | None = None,
    both_ways: bool = False,
    minutes: float | None = None,
    steps: int | None = None,
    epochs: float | None = None,
    preset: str | None = None,
    attention: str | type | None = None,
    plugin: Plugins | None = None,
    init: str | PathLike[str] | None = None,
    distil: folder.Paths | None = None,
    resume: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "auto",
    config: Config | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
    reverse: bool = False,
    encoding: str | None = None,
    columns: str | None = None,
    separator: str | None = None,
    quiet: bool = False,
) -> Translator:
    """Train a model in the folder `output`, and open it.

    `data` and `dev` are a path, several paths, or any iterable of (source, target) pairs. `config`
    is a TOML file or a dictionary of the same shape. The rest are the options of `rennet train`.
    Ctrl-C saves, and then raises KeyboardInterrupt; the same call with `resume=True` goes on.
    """
    reading = Reading(
        source_language=source_language,
        target_language=target_language,
        reverse=reverse,
        encoding=encoding,
        columns=columns,
        separator=separator,
    )
    overrides, budget = overrides_of(config, preset, attention), budget_of(minutes, steps, epochs)
    request = TrainingRequest(
        data,
        dev,
        reading,
        overrides,
        budget,
        seed,
        open_init(init),
        open_teachers(distil),
        added=AddedFiles(extra, words, monolingual),
        both_ways=both_ways,
    )
    carry_out(request, Path(output), resume=resume, threads=threads, device=device, quiet=quiet)
    return load(output, threads=threads)
