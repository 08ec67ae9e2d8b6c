"""The training loop: steps, dev checks and checkpoints, until the budget is spent."""

from collections import deque
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

import torch

from rennet.config import Recipe
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.errors import Error
from rennet.folder import Run, Weights, joined
from rennet.tokens.ragged import Integers
from rennet.training.checkpoints import Checkpoint, CheckpointWriter
from rennet.training.data.batches import Mixture, epoch_batches
from rennet.training.data.bpe_dropout import BpeDropout
from rennet.training.distributed import Ranks
from rennet.training.progress import Progress, duration, roughly
from rennet.training.schedule import Clock, Schedule, dev_sizes, learning_rate_share
from rennet.training.signals import Stopped, StopSignals
from rennet.training.step import Loss, Trainer
from rennet.training.validation import Validator

_ROWS = 100  # of metrics, in a run
_LOOK_SECONDS = 1  # between readings of the loss, each of which makes a GPU wait
_SAVE_SECONDS = 30
_SAVE_SHARE = 0.02  # of the time, at most
_FORECAST_STEP = 12
_SAMPLE_CHARACTERS = 150
_RECENT_STEPS = 200
_CLOSING_SHARE, _CLOSING_EPOCHS = 0.2, 4  # of the budget and of the main corpus, whichever is less


def fit(
    start: Checkpoint,
    mixture: Mixture,
    dev: Corpus,
    ranks: Ranks,
    writer: CheckpointWriter | None,
    clock: Clock,
    progress: Progress,
    stops: StopSignals,
) -> None:
    threads = torch.get_num_threads()
    manifest, run, recipe = start.manifest, start.manifest.run, start.manifest.settings.recipe
    checked = dev_sizes(run)[0]
    pairs = sample(dev.sources, checked), sample(dev.targets, checked)
    validator = Validator(manifest, start.tokenizer, *pairs)
    data, batches = mixture.data, len(epoch_batches(mixture, recipe, run.seed, 0))
    pieces = int(data.target.lengths[mixture.rows(run.seed, 0)].sum())
    schedule = Schedule(run, batches=batches, pieces=pieces, dev_pairs=len(dev))
    tokenizer, rate = start.tokenizer, recipe.subword_sampling
    bpe_dropout = (
        BpeDropout(tokenizer.source.halves(), tokenizer.target.halves(), rate) if rate else None
    )
    trainer = Trainer(manifest, start.arrays, data, bpe_dropout, ranks)
    start.arrays.clear()
    where = f"{ranks.device.type}, {threads} thread{'s' * (threads > 1)}"
    precision = ", with bfloat16 products" if trainer.in_bfloat16 else ""
    progress.say(
        f"Training {manifest.settings.preset}: {run.parameters:,} parameters, on {where}"
        + (f" in each of {ranks.size} processes" if ranks.size > 1 else "")
        + f"{precision}."
    )
    try:
        loop = Loop(
            run, recipe, mixture, trainer, validator, schedule, ranks, writer, clock, progress
        )
        loop.train(stops)
    except torch.OutOfMemoryError as error:
        raise Error(
            f"{ranks.device.type} has run out of memory. Go on with --resume --device cpu, or "
            "train again with a lower batch_size under [recipe]."
        ) from error


class Meter:
    """Running averages of the steps, for the metrics and for the time that is left."""

    def __init__(self) -> None:
        self.steps = 0  # in this process
        self._recent: deque[float] = deque(maxlen=_RECENT_STEPS)
        self.start_row()

    def start_row(self) -> None:
        self._loss: Loss = 0.0
        self._pieces, self._pairs, self._seconds = 0, 0, 1e-9

    def count(self, *, loss: Loss, pieces: int, pairs: int, seconds: float) -> None:
        self._loss += loss
        self._pieces += pieces
        self._pairs += pairs
        self._seconds += seconds
        self.steps += 1
        if self.steps == 2:
            self._recent.clear()  # the first step also pays for setting things up
        self._recent.append(seconds)

    @property
    def loss(self) -> float:
        return float(self._loss) / self._pieces

    @property
    def pairs_per_second(self) -> float:
        return self._pairs / self._seconds

    @property
    def step_seconds(self) -> float:
        return fmean(self._recent)


@dataclass
class Loop:
    run: Run
    recipe: Recipe
    mixture: Mixture
    trainer: Trainer
    validator: Validator
    schedule: Schedule
    ranks: Ranks
    writer: CheckpointWriter | None  # only the leader has one
    clock: Clock
    progress: Progress
    _meter: Meter = field(default_factory=Meter)
    _batches: list[Integers] = field(default_factory=list)
    _loss: float = 0.0
    _next_look: float = 0.0
    _next_save: float = 0.0

    def train(self, stops: StopSignals) -> None:
        self._batches = self._epoch(closing=self.run.closing)
        self._plan_save(self.clock.read(), cost=0)
        with stops.deferred():
            while self.run.progress < 1:
                before = self.run
                stop = self._step(stops)
                if self.writer:
                    self._between_steps(self.writer, before, stopping=bool(stop))
                if stop:
                    self.ranks.meet()
                    raise Stopped(stop)

    def _step(self, stops: StopSignals) -> int:
        """Gives the number of the signal that any rank has had, or 0."""
        run, started = self.run, self.clock.read()
        rows = self._batches[run.batch]
        own_loss = self.trainer.step(rows, run, self._share(run))
        seconds = self.clock.read() - started
        self._update(steps=run.steps + 1, pairs=run.pairs + len(rows), seconds=started + seconds)
        # The leader's clock decides, so that all ranks use one learning rate and end together.
        spent = self.schedule.progress(self.run, seconds) * self.ranks.leads
        signal = stops.received
        loss, spent, signals, stopping = self.ranks.sum(own_loss, spent, signal, bool(signal))
        if isinstance(loss, float):
            self.trainer.require_finite(self.run.steps, loss)
        self._update(progress=spent, batch=run.batch + 1)
        closing = run.closing or self._is_time_to_close()
        if self.run.batch == len(self._batches) or closing != run.closing:
            self._update(epoch=run.epoch + 1, batch=0, closing=closing)
            self._batches = self._epoch(closing=closing)
        pieces = int(self.mixture.data.target.lengths[rows].sum())
        self._meter.count(loss=loss, pieces=pieces, pairs=len(rows), seconds=seconds)
        return (signal or round(signals / stopping)) if stopping else 0

    def _epoch(self, *, closing: bool) -> list[Integers]:
        run = self.run
        return epoch_batches(self.mixture, self.recipe, run.seed, run.epoch, closing=closing)

    def _is_time_to_close(self) -> bool:
        """A run ends on its main corpus alone, so that the model writes as that does."""
        left = 1 - self.run.progress
        if not self.mixture.closes or not 0 < left < _CLOSING_SHARE:
            return False
        return self.run.steps * left / self.run.progress <= _CLOSING_EPOCHS * self._main_batches

    @cached_property
    def _main_batches(self) -> int:
        """Of the first epoch, so that a resumed run agrees."""
        return len(epoch_batches(self.mixture, self.recipe, self.run.seed, 0, closing=True))

    def _share(self, run: Run) -> float:
        """Of the learning rate, for the step that starts from here."""
        return learning_rate_share(self.recipe, run.steps, run.progress)

    def _between_steps(self, writer: CheckpointWriter, before: Run, *, stopping: bool) -> None:
        """What only the first rank does: show progress, check the dev set, log and save."""
        run, checking = self.run, self.schedule.check_is_due(self.run)
        logging = checking or int(_ROWS * run.progress) > int(_ROWS * before.progress)
        if logging or run.seconds >= self._next_look:
            self._loss, self._next_look = self._meter.loss, run.seconds + _LOOK_SECONDS
            self.trainer.require_finite(run.steps, self._loss)
        row = self._row(before)
        left = self.schedule.seconds_left(run, self._meter.step_seconds)
        if self._meter.steps == _FORECAST_STEP and not run.budget.minutes:
            self.progress.say(
                f"At this speed it will take {roughly(left)}. Ctrl-C stops and saves."
            )
        line = f"step {run.steps:,}  epoch {row['epoch']:.1f}  loss {row['loss']:.2f}"
        line += f"  {duration(left)} left"
        if checking:
            row |= self._check(line)
        else:
            self.progress.status(line, run.progress)
        if logging:
            writer.log(row)
            self._meter.start_row()
        if checking or stopping or run.seconds >= self._next_save:
            self._save(writer)

    def _row(self, before: Run) -> dict[str, Any]:
        run = self.run
        return {
            "step": run.steps,
            "seconds": round(run.seconds, 2),
            "epoch": round(run.epoch + run.batch / len(self._batches), 3),
            "loss": round(self._loss, 5),
            "learning_rate": self._share(before) * self.recipe.learning_rate,
            "pairs_per_second": round(self._meter.pairs_per_second, 1),
        }

    def _check(self, line: str) -> dict[str, Any]:
        run, started = self.run, self.clock.read()
        self.trainer.require_finite(run.steps, 0, weights_too=True)
        check = self.validator(self.trainer.kept)
        self.trainer.require_finite(run.steps, check.loss)
        self._update(checks=run.checks + 1, check_seconds=self.clock.read() - started)
        if best := check.beats(run):
            self._update(best_step=run.steps, best_score=check.score, best_loss=check.loss)
        scores = f"dev loss {check.loss:.2f}  {self.validator.metric.label} {check.score:.1f}"
        self.progress.say(f"{line}  {scores}{'  best' * best}")
        self.progress.say(f"  {_cut(check.source)}  →  {_cut(check.translation)}", "dim")
        return {
            "dev_loss": round(check.loss, 5),
            "dev_score": round(check.score, 3),
            "metric": run.metric,
        }

    def _save(self, writer: CheckpointWriter) -> None:
        """Until a check has chosen any, the newest weights stand as the model's."""
        started, goes_on = self.clock.read(), self.run.progress < 1
        self.trainer.require_finite(self.run.steps, 0, weights_too=True)
        arrays: dict[str, Weights | None] = {
            "checkpoint": self.trainer.checkpoint() if goes_on else None
        }
        if self.run.best_step in (0, self.run.steps):
            arrays["weights"] = joined(model.arrays() for model in self.trainer.kept)
        self._update(seconds=started)
        writer.save(arrays, run=self.run)
        now = self.clock.read()
        self._plan_save(now, cost=now - started)

    def _plan_save(self, now: float, cost: float) -> None:
        asked = self.recipe.checkpoint_seconds
        self._next_save = now + (max(_SAVE_SECONDS, cost / _SAVE_SHARE) if asked is None else asked)

    def _update(self, **changes: Any) -> None:
        self.run = self.run.model_copy(update=changes)


def _cut(text: str) -> str:
    return text if len(text) <= _SAMPLE_CHARACTERS else text[:_SAMPLE_CHARACTERS] + "…"
