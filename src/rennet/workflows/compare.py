"""Several variants, trained on the same split, seed and budget, and one page about them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from rennet.config import Text
from rennet.corpus.pairs import Corpus, Data, Reading
from rennet.corpus.profile import Profile
from rennet.errors import Error, require_torch
from rennet.folder import MANIFEST, Manifest
from rennet.plugins import Plugins, file_and_class, with_plugins
from rennet.presets import Layer
from rennet.report.comparison import FIGURES, PAGE, Comparison, Variant
from rennet.report.examples import short_to_long
from rennet.report.results import Results
from rennet.scoring.lengths import source_lengths
from rennet.training.checkpoints import claim
from rennet.training.progress import Progress
from rennet.translate.pipeline import open_pipeline
from rennet.workflows.evaluate import judge
from rennet.workflows.train.materials import Materials
from rennet.workflows.train.plan import budget_for
from rennet.workflows.train.request import (
    DEFAULT_SEED,
    Config,
    TrainingRequest,
    budget_of,
    describe,
    overrides_of,
)
from rennet.workflows.train.run import carry_out, load_split, open_init

_EXAMPLES = 3


Score = str | type


@with_plugins
def compare(
    data: Data,
    output: str | PathLike[str],
    *,
    attention: Score | Iterable[Score] | None = None,
    preset: str | Iterable[str] | None = None,
    config: Config | Iterable[Config] | None = None,
    dev: Data | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    epochs: float | None = None,
    init: str | PathLike[str] | None = None,
    plugin: Plugins | None = None,
    resume: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "auto",
    source_language: str | None = None,
    target_language: str | None = None,
    reverse: bool = False,
    encoding: str | None = None,
    columns: str | None = None,
    separator: str | None = None,
    quiet: bool = False,
) -> Results:
    """Train every combination of `attention`, `preset` and `config`. Gives a dict for each.

    Each of the three is one value or several. The rest are as for `rennet.train`.
    """
    reading = Reading(
        source_language=source_language,
        target_language=target_language,
        reverse=reverse,
        encoding=encoding,
        columns=columns,
        separator=separator,
    )
    variants, budget = variants_of(config, preset, attention), budget_of(minutes, steps, epochs)
    shared = TrainingRequest(data, dev, reading, {}, budget, seed, open_init(init))
    comparison = run_comparison(
        shared, variants, Path(output), resume=resume, threads=threads, device=device, quiet=quiet
    )
    return Results(comparison.results, comparison.figures, comparison.for_notebook())


def variants_of(config: object, preset: object, attention: object) -> dict[str, Layer]:
    """The overrides of every combination, named after what varies."""
    configs = [
        (f"config{number}" if isinstance(each, Mapping) else Path(each).stem, each)
        for number, each in enumerate(_several(config), 1)
    ]
    presets = [(each, each) for each in _listed(preset)]
    scores = [
        (getattr(each, "__name__", file_and_class(each)[1] or each), each)
        for each in _listed(attention)
    ]
    axes: list[list[tuple[str, Any]]] = [
        each or [("", None)] for each in (configs, presets, scores)
    ]
    variants: dict[str, Layer] = {}
    for chosen in product(*axes):
        overrides = overrides_of(*(value for _, value in chosen))
        name = "-".join(word for (word, _), axis in zip(chosen, axes, strict=True) if len(axis) > 1)
        if name.casefold() in map(str.casefold, variants):
            raise Error(f"Two variants are called {name}. Name each once, or rename one.")
        variants[name] = overrides
    if len(variants) < 2:
        raise Error(
            "There is nothing to compare. Name two variants or more, as in "
            "--attention none,luong,bahdanau or --config sgd.toml --config adam.toml."
        )
    return variants


def _several(values: Any) -> list[Any]:
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        return list(values)
    return [] if values is None else [values]


def _listed(values: object) -> list[Any]:
    """Commas and spaces separate names. The path of a plugin keeps its spaces and capitals."""
    found: list[Any] = []
    for value in _several(values):
        if not isinstance(value, str):
            found.append(value)
            continue
        for part in map(str.strip, value.split(",")):
            found += [part] if file_and_class(part)[1] else part.lower().split()
    return found


def run_comparison(
    shared: TrainingRequest,
    variants: Mapping[str, Layer],
    folder: Path,
    *,
    resume: bool,
    threads: int | None,
    device: str,
    quiet: bool = False,
) -> Comparison:
    """Train each variant in a folder of its name. `shared` lacks only the overrides."""
    require_torch("training")
    with Progress(quiet=quiet) as progress:
        texts = {name: _text(name, replace(shared, overrides=variants[name])) for name in variants}
        stored = _stored(folder, list(variants), resume)
        requests, dev = _settle(shared, variants, texts, stored, progress)
    import_module("rennet.training.loop")  # or the first variant would pay for loading torch
    for number, (name, request) in enumerate(requests.items(), 1):
        progress.say(f"Variant {number} of {len(requests)}: {name}", "bold")
        carry_out(
            request, folder / name, resume=resume, threads=threads, device=device, quiet=quiet
        )
    progress.say(f"Scoring the variants on {len(dev):,} dev pairs.", "bold")
    comparison = _write_page(folder, list(variants), dev, threads, progress)
    progress.say(f"Comparison: {folder / PAGE}")
    return comparison


def _text(name: str, request: TrainingRequest) -> Text:
    """Checks all of a variant's settings."""
    try:
        if request.settings.model.has_plugin:
            from rennet.model.trial import try_attention

            try_attention(request.settings.model)
        return request.settings.text
    except Error as error:
        raise Error(f"variant {name}: {error}") from error


def _stored(folder: Path, names: Sequence[str], resume: bool) -> dict[str, Manifest]:
    """The last commits of the variants that have begun."""
    if folder.exists() and not folder.is_dir():
        raise Error(f"{folder} is a file. Give -o a new or empty folder.")
    begun = [name for name in names if (folder / name).exists()]
    if folder.exists() and any(folder.iterdir()):
        if (folder / MANIFEST).exists() or not (begun or (folder / FIGURES).exists()):
            raise Error(f"{folder} is not empty. Give -o a new or empty folder.")
        if not resume:
            raise Error(f"{folder} holds a comparison. Use another -o, or --resume to go on.")
    stored: dict[str, Manifest] = {}
    for name in begun:
        with claim(folder / name, resume=True) as manifest:
            stored |= {name: manifest} if manifest else {}
    return stored


def _settle(
    shared: TrainingRequest,
    variants: Mapping[str, Layer],
    texts: Mapping[str, Text],
    stored: Mapping[str, Manifest],
    progress: Progress,
) -> tuple[dict[str, TrainingRequest], Corpus]:
    """One seed, split and budget for all, which those that have begun must agree with."""
    if len({text.classic_subset for text in texts.values()}) > 1:
        raise Error(
            "The variants must learn from the same pairs. Set classic_subset in all or none."
        )
    earlier = next((manifest.run for manifest in stored.values()), None)
    seed = (earlier.seed if earlier else DEFAULT_SEED) if shared.seed is None else shared.seed
    mixed = len({text.preparation for text in texts.values()}) > 1
    shared = replace(shared, split_seed=earlier.split_seed) if earlier else shared
    split = load_split(shared, Text() if mixed else next(iter(texts.values())), progress)
    budget = shared.budget or (earlier.budget if earlier else None)
    if budget is None:
        first = replace(shared, overrides=next(iter(variants.values())))
        budget = budget_for(first, Profile.of(split.train))
    shared = replace(shared, seed=seed, budget=budget)
    # Each variant reads the data as `rennet train` would, unless that gave it other pairs: a pipe
    # is empty by then, and another preparation finds other duplicates.
    handed_over = mixed or _has_pipe(shared.data) or _has_pipe(shared.dev)
    if handed_over:
        shared = _on_pairs(shared, split.train, split.dev)
    requests = {name: replace(shared, overrides=overrides) for name, overrides in variants.items()}
    for name, manifest in stored.items():
        request = requests[name]
        request.require_same_settings(manifest)
        own = load_split(request, texts[name], progress) if handed_over else split
        request.require_same_data(manifest, Materials(own))
    progress.say(f"Comparing {', '.join(variants)}: {describe(budget)} each.")
    return requests, split.dev


def _has_pipe(data: Data | None) -> bool:
    """Or an iterator, which can also be read only once."""
    if isinstance(data, Iterator):
        return True
    paths = data if isinstance(data, list | tuple) else [data]
    return any(isinstance(path, str | PathLike) and Path(path).is_fifo() for path in paths)


def _on_pairs(request: TrainingRequest, train: Corpus, dev: Corpus) -> TrainingRequest:
    data, held_out = (list(zip(c.sources, c.targets, strict=True)) for c in (train, dev))
    reading = Reading(source_language=train.source_language, target_language=train.target_language)
    return replace(request, data=data, dev=held_out, reading=reading)


def _write_page(
    folder: Path, names: Sequence[str], dev: Corpus, threads: int | None, progress: Progress
) -> Comparison:
    """From the saved folders alone."""
    shown = short_to_long(source_lengths(dev.sources)[0], _EXAMPLES)
    outputs, variants, models = {}, [], []
    for name in names:
        pipeline = open_pipeline(folder / name, threads=threads)
        outputs[name] = pipeline.translate(dev.sources)
        found = pipeline.raw.translate([dev.sources[row] for row in shown], attention=True)
        models.append(pipeline.saved)
        variants.append(Variant(name, models[-1].manifest, [best for best, *_ in found]))
    notes: list[str] = []
    results = judge(outputs, dev, models, note=notes.append)
    for note in notes:
        progress.say(note, "yellow")
    comparison = Comparison(folder, variants, results, dev.sources, shown, notes)
    comparison.write()
    return comparison
