"""From a checkpoint and a split corpus to the end of the budget."""

from dataclasses import replace

import torch

from rennet.corpus.batches import epoch_batches
from rennet.corpus.copy_examples import copy_examples
from rennet.corpus.encoded import Encoded
from rennet.corpus.halving import Halver
from rennet.corpus.joined import joined_pairs
from rennet.corpus.links import find_links
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.corpus.split import Split
from rennet.errors import Error
from rennet.training.checks import Checker
from rennet.training.clock import Clock
from rennet.training.display import Display
from rennet.training.keeper import Keeper
from rennet.training.learner import Learner
from rennet.training.loop import Loop
from rennet.training.pace import Pace, dev_sizes
from rennet.training.ranks import Ranks
from rennet.training.signals import Stops
from rennet.training.start import Start


def fit(
    start: Start,
    split: Split,
    ranks: Ranks,
    keeper: Keeper | None,
    clock: Clock,
    display: Display,
    stops: Stops,
) -> None:
    threads = torch.get_num_threads()
    manifest, run, recipe = start.manifest, start.manifest.run, start.manifest.settings.recipe
    data = _training_data(start, split.train, threads, display)
    checked = dev_sizes(run)[0]
    dev = sample(split.dev.sources, checked), sample(split.dev.targets, checked)
    checker = Checker(manifest, start.encoder, *dev)
    batches = len(epoch_batches(data, recipe, run.seed, 0))
    pace = Pace(run, batches=batches, pieces=len(data.target.values), dev_pairs=len(split.dev))
    encoder, rate = start.encoder, recipe.subword_sampling
    halver = Halver(encoder.source.halves(), encoder.target.halves(), rate) if rate else None
    learner = Learner(manifest, start.checkpoint, data, halver, ranks)
    start.checkpoint.clear()
    if ranks.size > 1:
        learner.rehearse()
    where = f"{ranks.device.type}, {threads} thread{'s' * (threads > 1)}"
    precision = ", with bfloat16 products" if learner.in_bfloat16 else ""
    display.say(
        f"Training {manifest.settings.preset}: {run.parameters:,} parameters, on {where}"
        + (f" in each of {ranks.size} processes" if ranks.size > 1 else "")
        + f"{precision}."
    )
    try:
        Loop(run, recipe, data, learner, checker, pace, ranks, keeper, clock, display).train(stops)
    except torch.OutOfMemoryError as error:
        raise Error(
            f"{ranks.device.type} has run out of memory. Go on with --resume --device cpu, or "
            "train again with a lower batch_size under [recipe]."
        ) from error


def _training_data(start: Start, corpus: Corpus, threads: int, display: Display) -> Encoded:
    sources, targets, manifest = corpus.sources, corpus.targets, start.manifest
    extra = copy_examples(sources, targets, manifest.run.seed) if start.encoder.copying else []
    if manifest.settings.recipe.joined:
        extra += joined_pairs(sources, targets, manifest.run.seed)
    sources, targets = sources + [s for s, _ in extra], targets + [t for _, t in extra]

    def progress(done: int) -> None:
        display.status(f"Cutting into pieces: {done:,} pairs", done / len(sources))

    data = start.encoder.encode(sources, targets, threads=threads, progress=progress)
    priming = manifest.settings.recipe.primed and not manifest.run.steps
    if not (manifest.settings.model.alignment_head or priming):
        return data
    display.status("Linking words")
    return replace(data, links=find_links(data.source, data.target))
