"""From a request and its corpus to the settings, vocabularies and manifest of a new run."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rennet.config import Budget, Settings
from rennet.corpus import copy_examples
from rennet.corpus.choices import Rule, batch_size, default_budget
from rennet.corpus.encoded import Encoder
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import Profile, sample
from rennet.corpus.split import Split
from rennet.corpus.vocabulary import Vocabulary, learn_vocabulary
from rennet.errors import Error
from rennet.folder import Manifest, Run, SavedModel
from rennet.presets import Layer, leaves_shape_free, merge, recipe_steps, resolve, validate
from rennet.translate.decoding import EXTRA_PIECES
from rennet.translate.learn import learn_habits
from rennet.workflows.request import Request

_VOCABULARY_SAMPLE = 150_000
_ADAPTING: Layer = {
    "recipe": {"learning_rate": 0.003, "muon_rate": 0.004, "warmup_steps": 10, "primed": False}
}
_ADAPTABLE = {"dropout", "dropout_on", "dropout_mask"}
_FEWEST_COPY_EXAMPLES = 100


def settings_for(request: Request, suggested: Layer | None = None) -> Settings:
    if request.init is None:
        return resolve(request.wishes, suggested)
    old = request.init.manifest.settings
    own = {name: request.wishes.get(name, {}) for name in ("recipe", "search")}
    ruled = {"recipe": (suggested or {}).get("recipe", {})}
    recipe = resolve({"preset": old.preset} | own, merge(ruled, _ADAPTING)).recipe
    kept = old.model_dump() | {"recipe": recipe.model_dump()}
    asked = merge(kept, request.wishes)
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


def budget_for(request: Request, profile: Profile) -> Budget:
    """Where the user gave none: the recipe's own, or else one that suits the corpus."""
    steps = recipe_steps(settings_for(request))
    return Budget(steps=steps) if steps else default_budget(profile)


def rule_for(request: Request, corpus: Corpus, power: float) -> Rule:
    job = request.init.manifest.job if request.init else settings_for(request).text.job
    profile = Profile.of(corpus, job)
    budget = request.budget or budget_for(request, profile)
    recipe = settings_for(request, {"recipe": {"batch_size": batch_size(profile)}}).recipe
    unit = 1 if recipe.batch_unit == "tokens" else profile.target_pieces / profile.pairs
    free_shape = not request.init and leaves_shape_free(request.wishes)
    return Rule(profile, budget, power, free_shape, recipe.batch_size * unit)


def plan(request: Request, split: Split, rule: Rule, seed: int) -> tuple[Manifest, Encoder]:
    corpus, init = split.train, request.init
    earlier = init.manifest if init else None
    settings = settings_for(request, rule.settings)
    encoder = Encoder(*_vocabularies(corpus, settings, init), settings.text.copying)
    if "length_ratio" not in request.wishes.get("search", {}):
        ratio = max(_length_ratio(corpus, encoder), settings.search.length_ratio if init else 0)
        settings = validate(merge(settings.model_dump(), {"search": {"length_ratio": ratio}}))
    job = rule.profile.job
    longest = int(np.quantile([len(source) for source in sample(corpus.sources)], 0.999))
    enough_examples = copy_examples.SHARE * len(corpus) >= _FEWEST_COPY_EXAMPLES
    manifest = Manifest(
        settings=settings,
        source_language=corpus.source_language or (earlier.source_language if earlier else None),
        target_language=corpus.target_language or (earlier.target_language if earlier else None),
        job=job,
        max_characters=max(longest, earlier.max_characters if earlier else 80),
        knows_slots=encoder.copying and (enough_examples or bool(earlier and earlier.knows_slots)),
        habits=learn_habits(
            corpus.sources, corpus.targets, job, earlier=earlier.habits if earlier else None
        ),
        account=split.account.counts(),
        run=Run(
            seed=seed,
            budget=rule.budget,
            data=request.checksums(split),
            metric="chrf" if job == "sentences" else "wer",
        ),
    )
    return manifest, encoder


def _vocabularies(
    corpus: Corpus, settings: Settings, init: SavedModel | None
) -> tuple[Vocabulary, Vocabulary]:
    sources, targets = (sample(s, _VOCABULARY_SAMPLE) for s in (corpus.sources, corpus.targets))
    if init is None:
        with ThreadPoolExecutor(1) as pool:
            source = pool.submit(learn_vocabulary, sources, settings.text, "source")
            target = learn_vocabulary(targets, settings.text, "target")
        return source.result(), target
    return init.source.extended(sources), init.target.extended(targets)


def _length_ratio(corpus: Corpus, encoder: Encoder) -> float:
    """The limit on an output's length under which nearly all of the corpus's targets fall."""
    data = encoder.encode(sample(corpus.sources, 3000), sample(corpus.targets, 3000))
    ratios = (data.target.lengths - EXTRA_PIECES) / np.maximum(data.source.lengths - 1, 1)
    return round(float(np.clip(1.2 * np.quantile(ratios, 0.995), 1.5, 100)), 2)
