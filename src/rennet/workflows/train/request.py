"""What a user asks of a training run, checked before any long work."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rennet.config import SCORE_ALIASES, TUNED, Budget, Job, Settings, Text, explain
from rennet.corpus.pairs import Corpus, Data, Reading
from rennet.corpus.profile import Profile
from rennet.corpus.read import RawPairs, as_trained, read_pairs
from rennet.corpus.split import Split
from rennet.errors import Error
from rennet.folder import Manifest, SavedModel
from rennet.formats import languages
from rennet.plugins import admit
from rennet.presets import Layer, merge, read_config, resolve, validate
from rennet.text.access_keys import without_access_keys
from rennet.tokens.preparation import in_classic_subset, tutorial
from rennet.training.data.additions import Addition
from rennet.training.data.rehearsal import rehearsal_texts
from rennet.workflows.train.additions import AddedFiles, read_additions
from rennet.workflows.train.materials import Materials

DEFAULT_SEED = 1
_SCORES = ("none", "dot", "general", "additive", *SCORE_ALIASES)
_DATA_NAMES = {
    "training": "the training data",
    "dev": "the dev data",
    "init": "the --init model",
    "teachers": "the choice of --distil",
    "additions": "what --extra, --words or --monolingual give",
}

_ADAPTING: Layer = {
    "recipe": {"learning_rate": 0.003, "muon_rate": 0.004, "warmup_steps": 10, "primed": False}
}
_FEW_PAIRS, _FEWEST_REHEARSED = 200, 3000
# A few pairs are remembered whole, so the weights need only lean towards them.
_CORRECTING: Layer = {"recipe": {"learning_rate": 0.0005, "muon_rate": 0.0005}}
_ADAPTABLE = {"dropout", "dropout_on", "dropout_mask"}

Config = str | PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class TrainingRequest:
    """None, or a setting left out, is for rennet to choose, or for a resumed run to keep."""

    data: Data
    dev: Data | None
    reading: Reading
    overrides: Layer
    budget: Budget | None
    seed: int | None
    init: SavedModel | None
    teachers: Sequence[SavedModel] = ()
    split_seed: int = DEFAULT_SEED  # apart from `seed`, so that all seeds share their vocabularies
    added: AddedFiles | Sequence[Addition] = ()  # a stage is given its parent's
    both_ways: bool = False

    @cached_property
    def settings(self) -> Settings:
        """The preset and the overrides alone. Bad settings are refused before any data is read."""
        return self.settings_over({})

    def settings_over(self, recipe: Layer, *, correcting: bool = False) -> Settings:
        """The overrides, laid over the preset or the --init model, laid over `recipe`."""
        if self.init is None:
            return resolve(self.overrides, recipe)
        return _adapted(self.init.manifest.settings, self.overrides, recipe, correcting)

    def read(self, text: Text, progress: Callable[[int], None] | None = None) -> RawPairs:
        def as_in_tutorial(source: str, target: str) -> tuple[str, str] | None:
            pair = tutorial(source), tutorial(target)
            return None if text.classic_subset and not in_classic_subset(*pair) else pair

        rewrite = without_access_keys if text.access_keys else None
        model = self.init or next(iter(self.teachers), None)
        return read_pairs(
            self.data,
            self.dev,
            as_trained(self.reading, model.manifest.languages) if model else self.reading,
            rewrite=as_in_tutorial if text.preparation == "tutorial" else rewrite,
            progress=progress,
        )

    def base_for(self, corpus: Corpus) -> SavedModel | None:
        """The --init model, unless it only lends its start to other languages, and may forget."""
        if not self.init or self.init.manifest.job != "sentences":
            return None
        tags = zip(
            self.init.manifest.languages,
            (corpus.source_language, corpus.target_language),
            strict=True,
        )
        differs = any(
            old and new and languages.base(old) != languages.base(new) for old, new in tags
        )
        return None if differs else self.init

    def materials(self, split: Split, settings: Settings, job: Job | None) -> Materials:
        """`job` is None where the corpus is to say."""
        job = self.init.manifest.job if self.init else job
        rehearsal = []
        if settings.recipe.rehearsal and (base := self.base_for(split.train)):
            split = split.whole() if self.dev is None and len(split.train) < _FEW_PAIRS else split
            count = max(_FEWEST_REHEARSED, len(split.train) // 4)
            texts = rehearsal_texts(base, split.train.sources, count, self.split_seed)
            rehearsal = [Addition("What the model knew", "rehearsal", texts, [])] * bool(texts)
        if not self.added:
            return Materials(split, rehearsal=rehearsal)
        job = Profile.of(split.train, job).job
        if isinstance(self.added, AddedFiles):
            added = read_additions(self.added, split, self.reading, job)
            return Materials(split, *added, job, rehearsal)
        return Materials(split, self.added, (), job, rehearsal, is_prepared=True)

    def checksums(self, materials: Materials) -> dict[str, str]:
        split = materials.split
        sums = {"training": _checksum(split.train), "dev": _checksum(split.dev)}
        sums |= {"init": self.init.manifest.files["weights"].sha256} if self.init else {}
        teachers = " ".join(each.manifest.files["weights"].sha256 for each in self.teachers)
        sides = (side for each in materials.given for side in (each.sources, each.targets))
        additions = " ".join(_checksum(Corpus(side, side))[:16] for side in sides)
        return sums | {"teachers": teachers, "additions": additions}

    def require_same_settings(self, manifest: Manifest) -> None:
        run = manifest.run
        stored = dict(_flat(manifest.settings.model_dump(mode="json"))) | {"--seed": run.seed}
        asked = dict(_flat(self.overrides)) | ({} if self.seed is None else {"--seed": self.seed})
        if self.budget:
            stored["the budget"], asked["the budget"] = describe(run.budget), describe(self.budget)
        if run.finished and manifest.settings.recipe.tuned_search:
            for name in TUNED:  # they were only where tuning began
                asked.pop(f"search.{name}", None)
        for name, value in asked.items():
            if name not in stored:
                raise _changed(f"{name} is not a setting")
            if stored[name] != value and str(stored[name]) != str(value):
                raise _changed(f"{name} was {stored[name]}, and is now {value}")

    def require_same_data(self, manifest: Manifest, materials: Materials) -> None:
        split = materials.split
        if self.both_ways != manifest.both_ways:
            raise _changed(f"--both-ways was {'' if manifest.both_ways else 'not '}given")
        for name, checksum in self.checksums(materials).items():
            if manifest.run.data.get(name, "") != checksum:
                raise _changed(f"{_DATA_NAMES[name]} has changed")
        for option, before, now in (
            ("--from", manifest.source_language, split.train.source_language),
            ("--to", manifest.target_language, split.train.target_language),
        ):
            if now and now != before:
                raise _changed(f"{option} was {before or 'not given'}, and is now {now}")


def _adapted(old: Settings, overrides: Layer, ruled: Layer, correcting: bool) -> Settings:
    """The shape and the text settings of the --init model, with a gentler recipe."""
    own = {name: overrides.get(name, {}) for name in ("recipe", "search")}
    gentler = merge(
        {"recipe": ruled.get("recipe", {})}, _ADAPTING, _CORRECTING if correcting else {}
    )
    recipe = resolve({"preset": old.preset} | own, gentler).recipe
    kept = old.model_dump() | {"recipe": recipe.model_dump(exclude_unset=True)}
    asked = merge(kept, overrides)
    changed = ["preset"] if asked["preset"] != old.preset else []
    for section in ("model", "text"):
        if isinstance(asked[section], dict):
            differing = (n for n, value in kept[section].items() if asked[section][n] != value)
            changed += [f"{section}.{name}" for name in differing if name not in _ADAPTABLE]
    if recipe.primed:
        raise Error("--init keeps the model's embeddings, so recipe.primed cannot be true.")
    if changed:
        raise Error(
            f"--init keeps the model's shape and vocabulary, so {changed[0]} cannot change."
        )
    return validate(asked)


def overrides_of(config: Config | None, preset: str | None, attention: str | type | None) -> Layer:
    """The settings file, under the options that stand for settings."""
    score = None if attention is None else admit(attention) or str(attention).lower()
    if score is not None and score not in _SCORES and ":" not in score:
        choices = f"{', '.join(_SCORES)}, or give your own as FILE.py:CLASS"
        raise Error(f"there is no attention {attention!r}. Choose from {choices}.")
    from_file = {} if config is None else config
    given = merge(
        from_file if isinstance(from_file, Mapping) else read_config(Path(from_file)),
        {"preset": preset.lower()} if preset else {},
        {"model": {"attention": score}} if score else {},
    )
    overrides: Layer = json.loads(json.dumps(given, default=str))  # as a manifest gives them back
    if isinstance(overrides.get("preset"), str):
        overrides["preset"] = overrides["preset"].lower()
    if isinstance(model := overrides.get("model"), dict) and isinstance(
        model.get("attention"), str
    ):
        model["attention"] = SCORE_ALIASES.get(model["attention"], model["attention"])
    return overrides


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
