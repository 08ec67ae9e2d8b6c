"""From a checkpoint and a split corpus to the end of the budget."""

from dataclasses import replace

from rennet.corpus.batches import epoch_batches
from rennet.corpus.choices import sample
from rennet.corpus.copy_examples import copy_examples
from rennet.corpus.encoded import Encoded
from rennet.corpus.links import find_links
from rennet.corpus.pairs import Corpus
from rennet.corpus.split import Split
from rennet.training.checks import Checker
from rennet.training.clock import Clock
from rennet.training.display import Display
from rennet.training.keeper import Keeper
from rennet.training.learner import Learner
from rennet.training.loop import Loop
from rennet.training.pace import Pace, dev_sizes
from rennet.training.ranks import Ranks
from rennet.training.start import Start

_BEAM_COST = 1.8  # of the final score and report for a dev pair, against a check's


def fit(
    start: Start,
    split: Split,
    *,
    ranks: Ranks,
    keeper: Keeper | None,
    threads: int,
    clock: Clock,
    display: Display,
) -> None:
    manifest, run, recipe = start.manifest, start.manifest.run, start.manifest.settings.recipe
    data = _training_data(start, split.train, threads, display)
    checked, scored = dev_sizes(run.budget)
    dev = sample(split.dev.sources, checked), sample(split.dev.targets, checked)
    checker = Checker(manifest, start.encoder, *dev)
    closing_checks = 1 + _BEAM_COST * min(scored, len(split.dev)) / checker.size
    batches = len(epoch_batches(data, recipe, run.seed, 0))
    pace = Pace(run.budget, batches, len(data.target.values), closing_checks)
    learner = Learner(manifest, start.checkpoint, ranks)
    start.checkpoint.clear()
    where = f"{ranks.device.type}, {threads} thread{'s' * (threads > 1)}"
    display.say(
        f"Training {manifest.settings.preset}: {run.parameters / 1e6:.1f}M parameters, on {where}"
        + (f" in each of {ranks.size} processes." if ranks.size > 1 else ".")
    )
    Loop(run, recipe, data, learner, checker, pace, ranks, keeper, clock, display).train()


def _training_data(start: Start, corpus: Corpus, threads: int, display: Display) -> Encoded:
    sources, targets, manifest = corpus.sources, corpus.targets, start.manifest
    if start.encoder.copying:
        extra = copy_examples(sources, targets, manifest.run.seed)
        sources, targets = sources + [s for s, _ in extra], targets + [t for _, t in extra]

    def progress(done: int) -> None:
        display.status(f"Cutting into pieces: {done:,} pairs", done / len(sources))

    data = start.encoder.encode(sources, targets, threads=threads, progress=progress)
    if not manifest.settings.model.alignment_head:
        return data
    return replace(data, links=find_links(data.source, data.target))
