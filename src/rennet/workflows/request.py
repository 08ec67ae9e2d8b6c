"""What a user asks of a training run, checked before any long work."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rennet.config import SCORE_ALIASES, Budget, Text, explain
from rennet.corpus import preparation
from rennet.corpus.pairs import Corpus, Data, Reading
from rennet.corpus.parts import as_trained
from rennet.corpus.split import Split, prepare
from rennet.errors import Error
from rennet.folder import Manifest, SavedModel
from rennet.presets import Layer, merge, read_config
from rennet.training.display import Display

DEFAULT_SEED = 1
_SCORES = ("none", "dot", "general", "additive", *SCORE_ALIASES)
_DATA_NAMES = {"training": "the training data", "dev": "the dev data", "init": "the --init model"}

Config = str | PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Request:
    """None, or a setting left out, is for rennet to choose, or for a resumed run to keep."""

    data: Data
    dev: Data | None
    reading: Reading
    wishes: Layer
    budget: Budget | None
    seed: int | None
    init: SavedModel | None

    def split(
        self, text: Text, seed: int, display: Display, watch: Callable[[int], None] | None = None
    ) -> Split:
        """`watch` is told how many pairs have been read so far."""

        def progress(count: int) -> None:
            display.status(f"Reading: {count:,} pairs")
            if watch:
                watch(count)

        def as_in_tutorial(source: str, target: str) -> tuple[str, str] | None:
            pair = preparation.tutorial(source), preparation.tutorial(target)
            return (
                None if text.classic_subset and not preparation.in_classic_subset(*pair) else pair
            )

        return prepare(
            self.data,
            self.dev,
            as_trained(self.reading, self.init.manifest.languages) if self.init else self.reading,
            seed=seed,
            rewrite=as_in_tutorial if text.preparation == "tutorial" else None,
            progress=progress,
        )

    def checksums(self, split: Split) -> dict[str, str]:
        sums = {"training": _checksum(split.train), "dev": _checksum(split.dev)}
        return sums | ({"init": self.init.manifest.files["weights"].sha256} if self.init else {})

    def require_same_settings(self, manifest: Manifest) -> None:
        run = manifest.run
        stored = dict(_flat(manifest.settings.model_dump(mode="json"))) | {"--seed": run.seed}
        asked = dict(_flat(self.wishes)) | ({} if self.seed is None else {"--seed": self.seed})
        if self.budget:
            stored["the budget"], asked["the budget"] = describe(run.budget), describe(self.budget)
        if run.finished and manifest.settings.recipe.tuned_search:
            asked.pop("search.length_penalty", None)  # it was only where tuning began
        for name, value in asked.items():
            if name not in stored:
                raise _changed(f"{name} is not a setting")
            if stored[name] != value and str(stored[name]) != str(value):
                raise _changed(f"{name} was {stored[name]}, and is now {value}")

    def require_same_data(self, manifest: Manifest, split: Split) -> None:
        for name, checksum in self.checksums(split).items():
            if manifest.run.data.get(name) != checksum:
                raise _changed(f"{_DATA_NAMES[name]} has changed")
        for option, before, now in (
            ("--from", manifest.source_language, split.train.source_language),
            ("--to", manifest.target_language, split.train.target_language),
        ):
            if now and now != before:
                raise _changed(f"{option} was {before or 'not given'}, and is now {now}")


def thinned(split: Split, pairs: int | None) -> Split:
    """With this many training pairs, evenly spread, or with all."""
    if pairs is None:
        return split
    corpus = split.train
    rows = [number * len(corpus) // pairs for number in range(pairs)]
    sources, targets = ([side[row] for row in rows] for side in (corpus.sources, corpus.targets))
    return replace(split, train=replace(corpus, sources=sources, targets=targets))


def wishes_of(config: Config | None, preset: str | None, attention: str | None) -> Layer:
    """The settings file, under the options that stand for settings."""
    if attention is not None and attention.lower() not in _SCORES:
        raise Error(f"there is no attention {attention!r}. Choose from {', '.join(_SCORES)}.")
    from_file = {} if config is None else config
    given = merge(
        from_file if isinstance(from_file, Mapping) else read_config(Path(from_file)),
        {"preset": preset.lower()} if preset else {},
        {"model": {"attention": attention.lower()}} if attention else {},
    )
    wishes: Layer = json.loads(json.dumps(given, default=str))  # as a manifest gives them back
    if isinstance(wishes.get("preset"), str):
        wishes["preset"] = wishes["preset"].lower()
    if isinstance(model := wishes.get("model"), dict) and isinstance(model.get("attention"), str):
        model["attention"] = SCORE_ALIASES.get(model["attention"], model["attention"])
    return wishes


def budget_of(minutes: float | None, steps: int | None, epochs: float | None) -> Budget | None:
    given = sum(amount is not None for amount in (minutes, steps, epochs))
    if given > 1:
        raise Error("give only one of --minutes, --steps and --epochs.")
    try:
        return Budget(minutes=minutes, steps=steps, epochs=epochs) if given else None
    except ValidationError as error:
        raise Error(f"--{explain(error)}.") from error


def describe(budget: Budget) -> str:
    unit, amount = next(item for item in budget if item[1] is not None)
    return f"{amount:,.10g} {unit.removesuffix('s') if amount == 1 else unit}"


def _checksum(corpus: Corpus) -> str:
    digest, lines = (
        hashlib.sha256(),
        map("\t".join, zip(corpus.sources, corpus.targets, strict=True)),
    )
    while chunk := list(islice(lines, 10_000)):
        digest.update("\n".join([*chunk, ""]).encode(errors="replace"))
    return digest.hexdigest()


def _flat(layer: Layer, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in layer.items():
        yield from _flat(value, f"{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _changed(what: str) -> Error:
    return Error(
        f"cannot resume: {what}. Repeat the run's own command, or start anew in another -o."
    )
