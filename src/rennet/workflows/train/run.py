"""A training run, stage by stage: `TrainingRun.go` reads from top to bottom.

Torch takes seconds to load, so every mistake that can be found without it comes first. Under
torchrun every rank goes through here, and only the first touches the folder.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from rennet import folder
from rennet.config import Budget, Text, default_threads
from rennet.corpus.clean import clean
from rennet.corpus.profile import Profile
from rennet.corpus.split import Split, split_pairs
from rennet.errors import Error, require_torch
from rennet.folder import Manifest
from rennet.training.checkpoints import CheckpointWriter, claim, last_checkpoint
from rennet.training.data.additions import Addition
from rennet.training.data.examples import made_up_pairs, make_examples
from rennet.training.distillation import require_same_languages
from rennet.training.progress import Progress
from rennet.training.recipe import UNTIMED, Speed
from rennet.training.schedule import Clock
from rennet.training.signals import Stopped, StopSignals, stop_signals
from rennet.training.torchrun import rank_info
from rennet.workflows.train import stages
from rennet.workflows.train.change import say_change
from rennet.workflows.train.materials import Materials
from rennet.workflows.train.messages import (
    say_additions,
    say_budget,
    say_data,
    say_recipe,
    say_result,
    stopped_message,
)
from rennet.workflows.train.plan import build_vocabularies, choose_recipe, new_manifest
from rennet.workflows.train.request import (
    DEFAULT_SEED,
    TrainingRequest,
    describe,
)
from rennet.workflows.train.stages import MadePairs, Stage
from rennet.workflows.train.stopped import report_if_stopped

if TYPE_CHECKING:
    from rennet.training.distributed import Ranks


_DEVICES = ("auto", "cpu", "cuda", "mps")
_MOST_THREADS = 1024
_MANY_PAIRS = 200_000
_LEAST_TIMED_MINUTES = 0.5


def open_init(init: str | PathLike[str] | None) -> folder.SavedModel | None:
    return None if init is None else folder.open_model(init)


def open_teachers(paths: folder.Paths | None) -> list[folder.SavedModel]:
    return folder.open_ensemble(paths) if paths else []


def carry_out(
    request: TrainingRequest,
    path: Path,
    *,
    resume: bool,
    threads: int | None,
    device: str,
    quiet: bool,
    spent: float = 0.0,
) -> None:
    """`spent` is the seconds that the command took to get here, which are part of its budget."""
    _check_options(request.seed, threads, device)
    require_torch("training")
    leads = rank_info().rank == 0
    try:
        with stop_signals() as stops, ExitStack() as stack:
            clock = stack.enter_context(Clock(spent))
            progress = stack.enter_context(Progress(quiet=quiet or not leads))
            threads = threads or default_threads()
            TrainingRun(request, path, threads, device, clock, progress, stops, stack).go(
                resume=resume
            )
    except Stopped as stop:
        raise (Stopped(stop.signal_number, stopped_message(path)) if leads else stop) from None


def _check_options(seed: int | None, threads: int | None, device: str) -> None:
    if threads is not None and not 1 <= threads <= _MOST_THREADS:
        raise Error(f"--threads must be from 1 to {_MOST_THREADS}.")
    if seed is not None and not 0 <= seed < 2**63:
        raise Error("--seed must be 0 or more, and have at most 18 digits.")
    if device.lower() not in _DEVICES:
        raise Error(f"there is no device {device!r}. Choose from {', '.join(_DEVICES)}.")


@dataclass
class TrainingRun:
    request: TrainingRequest
    path: Path
    threads: int
    device: str
    clock: Clock
    progress: Progress
    stops: StopSignals
    stack: ExitStack  # holds the lock, and the other ranks, until the run has ended
    parent: "TrainingRun | None" = None  # of a first stage
    finishes: bool = True  # a draft needs no score and no report

    def go(self, *, resume: bool) -> None:
        self.progress.status("Starting")
        shared = rank_info().size > 1
        if shared or self.device.lower() not in ("auto", "cpu"):
            self._ranks.meet()  # so a missing device, or a rank that fails, is noticed at once
        materials = writer = None
        if rank_info().rank == 0:
            stored = self.stack.enter_context(claim(self.path, resume=resume))
            materials = self._read(stored)
            writer = self._resume(stored) if stored else self._begin(materials)
        if writer or shared:
            scored = materials.split if materials and self.finishes else None
            with report_if_stopped(writer, scored, self.threads):
                self._fit(materials, writer)
        if writer and materials and self.finishes:
            self._finish(materials.split, writer)
        if shared:
            self._ranks.meet()

    def _read(self, stored: Manifest | None) -> Materials:
        """A run that has begun must get the same pairs again."""
        request = self.request
        if stored is None:
            text = request.settings.text
            split = load_split(request, text, self.progress, self._require_time)
            return request.materials(split, request.settings, text.job)
        request.require_same_settings(stored)
        request = replace(request, split_seed=stored.run.split_seed)
        split = load_split(request, stored.settings.text, self.progress)
        materials = request.materials(split, stored.settings, stored.job)
        request.require_same_data(stored, materials)
        return materials

    def _begin(self, materials: Materials) -> CheckpointWriter:
        """Choose the recipe, build the vocabularies, and commit the checkpoint of step 0."""
        request, init, split = self.request, self.request.init, materials.split
        require_same_languages(request.teachers, split.train)
        say_data(self.progress, split, adapting=bool(init))
        for note in materials.all_notes:
            self.progress.say(note)
        plan = choose_recipe(request, materials, self._speed, self.clock.read())
        self.progress.status("Learning the vocabularies")
        tokenizer = build_vocabularies(materials, plan, init)
        manifest = new_manifest(request, materials, plan, tokenizer, self._seed)
        say_budget(self.progress, manifest.run, plan.rule, chosen=not request.budget)
        say_recipe(self.progress, plan.rule, manifest.settings)
        from rennet.model.trial import try_attention
        from rennet.training.initialisation import first_weights

        try_attention(plan.settings.model, lambda note: self.progress.say(note, "yellow"))
        known = init.members if init else None
        members = first_weights(plan.settings.model, tokenizer, known, self._seed)
        writer = CheckpointWriter(self.path, manifest)
        writer.begin(tokenizer, members, split.thinned(plan.sample), init)
        return writer

    def _resume(self, stored: Manifest) -> CheckpointWriter | None:
        if stored.run.finished:
            self.progress.say(f"{self.path} is finished already: nothing to do.")
            return None
        self.progress.say(f"Resuming at step {stored.run.steps}.")
        self.clock.add(stages.seconds_spent(self.path))
        writer = CheckpointWriter(self.path, stored)
        writer.forget_uncommitted()
        return writer

    def _fit(self, materials: Materials | None, writer: CheckpointWriter | None) -> None:
        """Make the examples, and train from the last checkpoint to the end of the budget."""
        self.progress.status("Preparing the pairs")
        if (start := last_checkpoint(self.path, self._ranks)) is None:
            return
        from rennet.training.loop import fit

        materials = materials or self._read(start.manifest)
        split = materials.split.thinned(start.manifest.run.sample)
        made, additions = self._complete(materials, start.manifest, writer)
        if additions or self.request.both_ways:  # a first stage has changed the manifest
            start = last_checkpoint(self.path, self._ranks) or start
        manifest = start.manifest
        made_up, lexicon = made_up_pairs(split.train, manifest)
        if writer and lexicon and "lexicon" not in manifest.files:
            base = self.request.base_for(split.train)
            lexicon = materials.lexicon(lexicon, additions, manifest, base)
            writer.save_file("lexicon", ".json", bytes(lexicon))
        mixture = make_examples(
            split.train,
            made_up + made.taught,
            additions,
            manifest,
            start.tokenizer,
            self.threads,
            self.progress,
        )
        say_additions(self.progress, manifest)
        fit(start, mixture, split.dev, self._ranks, writer, self.clock, self.progress, self.stops)

    def _complete(
        self, materials: Materials, manifest: Manifest, writer: CheckpointWriter | None
    ) -> tuple[MadePairs, list[Addition]]:
        """Train any first stage, and have it and the teachers make their pairs, once."""
        request, ranks = self.request, self._ranks
        counts = (each.count for each in manifest.additions)
        additions = list(map(Addition.thinned, materials.additions, counts))
        stage = stages.first_stage(request, materials)
        if not (stage or request.teachers or materials.rehearsal):
            return MadePairs([], []), additions
        if stage and "made" not in manifest.files:
            self._run_stage(stage, materials, manifest)
        if writer and "made" not in manifest.files:
            used = replace(materials, split=materials.split.thinned(manifest.run.sample))
            made = MadePairs.make(
                request,
                stage,
                used.split.train,
                additions,
                manifest,
                self.path,
                self.threads,
                self.progress,
            )
            weighed = used.reweighed(made.completed(additions), manifest.additions)
            run = manifest.run.model_copy(update={"seconds": self.clock.read()})
            writer.save_file("made", ".gz", bytes(made), run=run, additions=weighed)
        if writer:
            stages.remove_draft(self.path)
        data = ranks.broadcast(
            folder.read_stored(self.path, writer.manifest, "made") if writer else b""
        )
        made = MadePairs.from_bytes(data)
        return made, made.completed(additions)

    def _run_stage(self, stage: Stage, materials: Materials, manifest: Manifest) -> None:
        request = stages.request_of(stage, self.request, materials, manifest)
        assert request.budget
        self.progress.say(f"First, {stage.purpose}: {describe(request.budget)}.", "bold")
        if self.request.init and not request.init:
            self.progress.say("The --init model lacks that direction, so this one starts anew.")
        with ExitStack() as stack:
            replace(
                self,
                request=request,
                path=stages.path_of(stage, self.path),
                clock=stack.enter_context(Clock()),
                stack=stack,
                parent=self,
                finishes=stage.is_kept,
            ).go(resume=True)
        self.progress.say(f"Now the model in {self.path} itself.", "bold")

    def _finish(self, split: Split, writer: CheckpointWriter) -> None:
        from rennet.workflows.train.finish import finish

        self.progress.status("Scoring the saved model")
        finish(writer, split.dev, threads=self.threads, clock=self.clock)
        say_result(self.progress, self.path, writer.manifest, self.clock.read())
        if self.request.init and any(
            each.kind == "rehearsal" for each in writer.manifest.additions
        ):
            say_change(self.progress, self.request.init, self.path, split.train, self.threads)

    @cached_property
    def _ranks(self) -> "Ranks":
        """The first use loads torch."""
        if self.parent:
            return self.parent._ranks  # noqa: SLF001
        with self.stops.deferred():  # torch does not survive an interrupted import
            from rennet.training.distributed import join_ranks
            from rennet.training.step import torch_settings
        self.stack.enter_context(torch_settings(self.threads))
        return self.stack.enter_context(join_ranks(self.device))

    @property
    def _seed(self) -> int:
        return DEFAULT_SEED if self.request.seed is None else self.request.seed

    def _speed(self, profile: Profile, budget: Budget) -> Speed:
        """A fixed amount of work must give the same weights each time, so it is never timed."""
        ranks = self._ranks
        if (budget.minutes or 0) < _LEAST_TIMED_MINUTES:
            return UNTIMED
        from rennet.training.speed import measure

        self.progress.status("Timing this machine")
        own = measure(ranks.device, profile)
        return own._replace(pieces_a_minute=own.pieces_a_minute * ranks.size)

    def _require_time(self, pairs: int) -> None:
        budget = self.request.budget
        late = budget and budget.minutes and self.clock.read() > 60 * budget.minutes / 2
        if budget and late and pairs > _MANY_PAIRS:
            raise Error(
                f"a budget of {describe(budget)} is too short for this data: reading the first "
                f"{pairs:,} pairs took half of it. Give more --minutes, or fewer pairs."
            )


def load_split(
    request: TrainingRequest,
    text: Text,
    progress: Progress,
    watch: Callable[[int], None] | None = None,
) -> Split:
    """Read, clean and split. `watch` is told how many pairs have been read so far."""

    def report(count: int) -> None:
        progress.status(f"Reading: {count:,} pairs")
        if watch:
            watch(count)

    pairs = request.read(text, report)
    clean(pairs.statistics)
    return split_pairs(pairs, request.split_seed, adapting=bool(request.init))
