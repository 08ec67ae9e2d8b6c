"""`rennet.train`: from parallel text to a finished model folder."""

import os
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from rennet import folder
from rennet.cores import default_threads
from rennet.corpus.choices import FEW_PAIRS
from rennet.corpus.pairs import Data, Reading
from rennet.corpus.split import Split
from rennet.errors import Error
from rennet.files import atomic_write
from rennet.folder import Manifest
from rennet.scoring.metrics import METRICS
from rennet.training.clock import Clock
from rennet.training.display import Display, duration
from rennet.training.keeper import Keeper, claim
from rennet.translate.translator import Translator, load
from rennet.workflows.planning import plan, settings_for
from rennet.workflows.request import DEFAULT_SEED, Config, Request, budget_of, describe, wishes_of


def train(
    data: Data,
    output: str | PathLike[str],
    *,
    dev: Data | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    epochs: float | None = None,
    preset: str | None = None,
    attention: str | None = None,
    init: str | PathLike[str] | None = None,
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
    """
    reading = Reading(
        source_language=source_language,
        target_language=target_language,
        reverse=reverse,
        encoding=encoding,
        columns=columns,
        separator=separator,
    )
    wishes, budget = wishes_of(config, preset, attention), budget_of(minutes, steps, epochs)
    request = Request(data, dev, reading, wishes, budget, seed, open_init(init))
    carry_out(request, Path(output), resume=resume, threads=threads, device=device, quiet=quiet)
    return load(output, threads=threads)


def open_init(init: str | PathLike[str] | None) -> folder.SavedModel | None:
    """The word `bundled` names the bundled model, unless there is such a folder."""
    if init is None:
        return None
    return folder.open_model(None if str(init) == "bundled" and not Path(init).exists() else init)


def carry_out(
    request: Request, path: Path, *, resume: bool, threads: int | None, device: str, quiet: bool
) -> None:
    """Under torchrun, every rank calls this, and only the first touches the folder."""
    if (threads is not None and threads < 1) or not 0 <= (request.seed or 0) < 2**63:
        raise Error("--threads must be 1 or more, and --seed 0 or more.")
    clock, leads = Clock(), os.environ.get("RANK", "0") == "0"
    with ExitStack() as stack:
        display = stack.enter_context(Display(quiet=quiet or not leads))
        stored = stack.enter_context(claim(path, resume=resume)) if leads else None
        split = _read(request, stored, display) if leads else None
        _work(request, path, stored, split, threads or default_threads(), device, clock, display)


def _read(request: Request, stored: Manifest | None, display: Display) -> Split:
    """The data, once the settings are known to be good."""
    if stored is None:
        return request.split(settings_for(request).text, _seed(request), display)
    request.require_same_settings(stored)
    split = request.split(stored.settings.text, stored.run.seed, display)
    request.require_same_data(stored, split)
    return split


def _work(
    request: Request,
    path: Path,
    stored: Manifest | None,
    split: Split | None,
    threads: int,
    device: str,
    clock: Clock,
    display: Display,
) -> None:
    # Torch takes seconds to load, so every mistake that can be found without it comes first.
    from rennet.training.fit import fit
    from rennet.training.learner import torch_settings
    from rennet.training.ranks import join_ranks
    from rennet.training.start import last_checkpoint
    from rennet.workflows.finishing import finish

    with torch_settings(threads), join_ranks(device) as ranks:
        keeper = None
        if split is not None:
            keeper = (
                _resume(path, stored, display) if stored else _begin(request, path, split, display)
            )
        start = last_checkpoint(path, ranks)
        if start is None:
            return
        split = split or _read(request, start.manifest, display)
        clock.seconds += start.manifest.run.seconds
        fit(start, split, ranks=ranks, keeper=keeper, threads=threads, clock=clock, display=display)
    if keeper:
        finish(keeper, split.dev, threads=threads, clock=clock)
        _conclude(path, keeper.manifest, clock, display)


def _seed(request: Request) -> int:
    return DEFAULT_SEED if request.seed is None else request.seed


def _begin(request: Request, path: Path, split: Split, display: Display) -> Keeper:
    from rennet.training.start import begin

    counts = split.account.counts()
    parts = ", ".join(f"{count:,} {name}" for name, count in counts.items() if name != "read")
    display.say(f"Read {counts['read']:,} pairs: {parts}.")
    for warning in split.account.warnings:
        display.say(warning, "yellow")
    if counts["read"] < FEW_PAIRS and not request.init:
        advice = "A useful translator needs some thousands."
        display.say(f"{counts['read']:,} pairs are too few to trust the result. {advice}", "yellow")
    manifest, encoder = plan(request, split, _seed(request))
    reason = "" if request.budget else ", chosen for this corpus (--minutes N sets a time instead)"
    display.say(f"Budget: {describe(manifest.run.budget)}{reason}.")
    keeper = Keeper(path, manifest)
    if split.account.dropped:
        with keeper.writing(), atomic_write(path / folder.DROPPED) as file:
            split.account.write_dropped(file)
    begin(keeper, encoder, request.init)
    return keeper


def _resume(path: Path, stored: Manifest, display: Display) -> Keeper:
    keeper = Keeper(path, stored)
    folder.sweep(path, stored)
    if stored.run.finished:
        display.say(f"{path} is finished already: nothing to do.")
    else:
        display.say(f"Resuming at step {stored.run.steps}.")
        keeper.forget_uncommitted()
    return keeper


def _conclude(path: Path, manifest: Manifest, clock: Clock, display: Display) -> None:
    scores, run = manifest.scores, manifest.run
    figures = ", ".join(
        f"{METRICS[key].label} {scores[key]:.1f}" for key in METRICS if key in scores
    )
    display.say(
        f"Done in {duration(clock.read())}. Kept step {run.best_step:,} of {run.steps:,}, "
        f"the best by dev {METRICS[run.metric].label}."
    )
    display.say(f"The saved model, on {scores['pairs']:,.0f} dev pairs: {figures}.", "bold")
    display.say(f"Report: {path / folder.REPORT}")
