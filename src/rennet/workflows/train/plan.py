"""Planning a new run: its recipe, its vocabularies and its manifest."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from rennet.config import Budget, Settings
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import Profile, sample
from rennet.folder import Contribution, Manifest, Run, SavedModel
from rennet.presets import leaves_shape_free, merge, recipe_steps, validate
from rennet.text.conventions import learn_conventions
from rennet.tokens.reserved import BACK_TRANSLATED, EXTRA_ORIGINS
from rennet.tokens.tokenizer import Tokenizer
from rennet.tokens.vocabulary import learn_vocabulary
from rennet.training.data.copy_examples import COPY_SHARE
from rennet.training.distillation import TEXTS_A_MINUTE
from rennet.training.recipe import Rule, Speed, batch_size, default_budget
from rennet.training.schedule import working_seconds
from rennet.translate.raw import EXTRA_PIECES
from rennet.workflows.train.materials import Materials
from rennet.workflows.train.request import TrainingRequest
from rennet.workflows.train.stages import Stage, first_stage

_VOCABULARY_SAMPLE = 150_000
_FEWEST_COPY_EXAMPLES = 100
_FEWEST_PAIRS = 1000  # any budget is taken to afford this many
_MOST_HEADROOM = 6  # for a machine or a model that is this many times faster than the usual


@dataclass(frozen=True)
class Plan:
    rule: Rule
    settings: Settings
    budget: Budget  # of all stages; the rule has this model's share
    opening_seconds: float = 0.0  # of a budget in minutes, gone before the plan was made
    sample: int | None = None  # the training pairs to use, where time is too short for all
    additions: tuple[Contribution, ...] = ()


def choose_recipe(
    request: TrainingRequest,
    materials: Materials,
    measure: Callable[[Profile, Budget], Speed],
    spent: float,
) -> Plan:
    """`spent` is the seconds so far."""
    job = request.init.manifest.job if request.init else request.settings.text.job
    split, main = materials.split, Profile.of(materials.split.train, job)
    profile = _grown(main, materials.contributions())
    whole = request.budget or budget_for(request, profile)
    budget = own_share(whole, first_stage(request, materials))
    speed = measure(profile, budget)
    additions = materials.contributions(Rule(main, budget, speed).room)
    profile = _grown(main, additions)
    if pairs := _affordable_pairs(budget, profile, speed, spent):
        profile = _grown(Profile.of(split.thinned(pairs).train, job), additions)
    model, recipe = request.settings.model, request.settings.recipe
    batch = recipe.batch_size if "batch_size" in recipe.model_fields_set else batch_size(profile)
    unit = 1 if recipe.batch_unit == "tokens" else profile.target_pieces / profile.pairs
    free_shape = not request.init and leaves_shape_free(request.overrides)
    chosen = request.init or "members" in model.model_fields_set
    consistent = bool(recipe.consistency) if "consistency" in recipe.model_fields_set else None
    rule = Rule(
        profile,
        budget,
        speed,
        free_shape,
        batch * unit,
        model.members if chosen else None,
        consistent,
    )
    used = tuple(
        _within_reach(each, rule, (pairs or len(split.train)) / len(split.train))
        for each in additions
    )
    settings = request.settings_over(rule.settings, correcting=not split.holds_out)
    return Plan(rule, settings, whole, spent if budget.minutes else 0.0, pairs, used)


def _grown(main: Profile, additions: Sequence[Contribution]) -> Profile:
    relevant = (a.weight * (1 if a.relevance is None else a.relevance) for a in additions)
    return main.grown(1 + sum(each.weight for each in additions), 1 + sum(relevant))


def own_share(budget: Budget, stage: Stage | None) -> Budget:
    """A first stage takes its share of the minutes. Steps and epochs count for each model."""
    return (
        Budget(minutes=budget.minutes * (1 - stage.share)) if stage and budget.minutes else budget
    )


def _within_reach(addition: Contribution, rule: Rule, share: float) -> Contribution:
    """With no more than training can reach, where it uses this `share` of the main corpus."""
    per_epoch = math.ceil(addition.per_epoch * share)
    most = per_epoch * math.ceil(2 * rule.epochs)
    if addition.kind not in ("extra", "words") and (minutes := rule.budget.minutes):
        most = min(most, math.ceil(minutes * TEXTS_A_MINUTE))
    count = addition.count if addition.kind == "words" else min(addition.count, most)
    return addition.model_copy(update={"count": count, "per_epoch": min(per_epoch, count)})


def budget_for(request: TrainingRequest, profile: Profile) -> Budget:
    """Where the user gave none: the preset's own, or else one that suits the corpus."""
    steps = recipe_steps(request.settings)
    return Budget(steps=steps) if steps else default_budget(profile)


def _affordable_pairs(budget: Budget, profile: Profile, speed: Speed, spent: float) -> int | None:
    """How many pairs are worth preparing, if not all: training would never reach the rest."""
    if not budget.minutes or profile.pairs <= _FEWEST_PAIRS:
        return None
    minutes = working_seconds(budget.minutes, spent) / 60
    headroom = min(1 + 2 * minutes, _MOST_HEADROOM)
    epochs = Rule(profile, Budget(minutes=minutes), speed).epochs * headroom
    return max(round(epochs * profile.pairs), _FEWEST_PAIRS) if epochs < 1 else None


def build_vocabularies(materials: Materials, plan: Plan, init: SavedModel | None) -> Tokenizer:
    """From the text of one epoch, so that the main corpus has its due share of the pieces."""
    main, text = materials.split.thinned(plan.sample).train, plan.settings.text
    added = [
        a.thinned(c.per_epoch) for a, c in zip(materials.additions, plan.additions, strict=True)
    ]
    sources = sample(main.sources + [s for each in added for s in each.sources], _VOCABULARY_SAMPLE)
    targets = sample(main.targets + [t for each in added for t in each.targets], _VOCABULARY_SAMPLE)
    if added and text.units != "subwords":  # a list of units has no bytes to spell the signs with
        sources = [*sources, *[" ".join(EXTRA_ORIGINS + BACK_TRANSLATED)] * text.min_count]
    if init:
        return Tokenizer(init.source.extended(sources), init.target.extended(targets), text.copying)
    with ThreadPoolExecutor(1) as pool:
        source = pool.submit(learn_vocabulary, sources, text, "source")
        target = learn_vocabulary(targets, text, "target")
    return Tokenizer(source.result(), target, text.copying)


def new_manifest(
    request: TrainingRequest, materials: Materials, plan: Plan, tokenizer: Tokenizer, seed: int
) -> Manifest:
    split = materials.split
    corpus, settings, job = split.thinned(plan.sample).train, plan.settings, plan.rule.profile.job
    earlier = request.init.manifest if request.init else None
    if "length_ratio" not in request.overrides.get("search", {}):
        ratio = max(
            _length_ratio(corpus, tokenizer), settings.search.length_ratio if earlier else 0
        )
        settings = validate(merge(settings.model_dump(), {"search": {"length_ratio": ratio}}))
    longest = int(np.quantile([len(source) for source in sample(corpus.sources)], 0.999))
    taught_slots = COPY_SHARE * len(corpus) >= _FEWEST_COPY_EXAMPLES
    known = earlier.conventions if earlier else None
    conventions = learn_conventions(corpus.sources, corpus.targets, job, earlier=known)
    if known and not split.holds_out:  # a few corrections say nothing of how text is written
        conventions = known.model_copy(update={"characters": conventions.characters})
    return Manifest(
        settings=settings,
        source_language=corpus.source_language or (earlier.source_language if earlier else None),
        target_language=corpus.target_language or (earlier.target_language if earlier else None),
        job=job,
        max_characters=max(longest, earlier.max_characters if earlier else 80),
        knows_slots=tokenizer.copying and (taught_slots or bool(earlier and earlier.knows_slots)),
        conventions=conventions,
        pair_counts=split.report.counts(),
        additions=plan.additions,
        both_ways=request.both_ways,
        run=Run(
            seed=seed,
            split_seed=request.split_seed,
            budget=plan.budget,
            data=request.checksums(materials),
            metric="chrf" if job == "sentences" else "wer",
            opening_seconds=plan.opening_seconds,
            sample=plan.sample,
        ),
    )


def _length_ratio(corpus: Corpus, tokenizer: Tokenizer) -> float:
    """The limit on an output's length under which nearly all of the corpus's targets fall."""
    data = tokenizer.encode(sample(corpus.sources, 3000), sample(corpus.targets, 3000))
    ratios = (data.target.lengths - EXTRA_PIECES) / np.maximum(data.source.lengths - 1, 1)
    return round(float(np.clip(1.2 * np.quantile(ratios, 0.995), 1.5, 100)), 2)
