"""The training loop: steps, dev checks and checkpoints, until the budget is spent."""

from dataclasses import dataclass, field
from typing import Any

from rennet.config import Recipe
from rennet.corpus.batches import epoch_batches
from rennet.corpus.encoded import Encoded
from rennet.corpus.ragged import Integers
from rennet.folder import Run, Weights
from rennet.training.checks import Checker
from rennet.training.clock import Clock
from rennet.training.display import Display, duration, roughly
from rennet.training.keeper import Keeper
from rennet.training.learner import Learner
from rennet.training.meter import Meter
from rennet.training.optimizer import schedule
from rennet.training.pace import Pace
from rennet.training.ranks import Ranks
from rennet.training.signals import Stopped, Stops

_ROWS = 100  # of metrics, in a run
_SAVE_SECONDS = 30
_SAVE_SHARE = 0.02  # of the time, at most
_FORECAST_STEP = 12
_SAMPLE_CHARACTERS = 150


@dataclass
class Loop:
    run: Run
    recipe: Recipe
    data: Encoded
    learner: Learner
    checker: Checker
    pace: Pace
    ranks: Ranks
    keeper: Keeper | None  # only the leader has one
    clock: Clock
    display: Display
    _meter: Meter = field(default_factory=Meter)
    _batches: list[Integers] = field(default_factory=list)
    _next_save: float = 0.0

    def train(self, stops: Stops) -> None:
        self._batches = epoch_batches(self.data, self.recipe, self.run.seed, self.run.epoch)
        self._plan_save(self.clock.read(), cost=0)
        with stops.deferred():
            while self.run.progress < 1:
                before = self.run
                stop = self._step(stops)
                if self.keeper:
                    self._attend_to(self.keeper, before, stopping=bool(stop))
                if stop:
                    self.ranks.meet()
                    raise Stopped(stop)

    def _step(self, stops: Stops) -> int:
        """Gives the number of the signal that any rank has had, or 0."""
        run, started = self.run, self.clock.read()
        rows = self._batches[run.batch]
        own_loss = self.learner.step(rows, run, self._share(run))
        seconds = self.clock.read() - started
        self._update(steps=run.steps + 1, pairs=run.pairs + len(rows), seconds=started + seconds)
        # The leader's clock decides, so that all ranks use one learning rate and end together.
        progress = self.pace.progress(self.run, seconds) * self.ranks.leads
        signal = stops.received
        loss, progress, signals, stopping = self.ranks.sum(own_loss, progress, signal, bool(signal))
        self.learner.require_finite(self.run.steps, loss)
        self._update(progress=progress, batch=run.batch + 1)
        if self.run.batch == len(self._batches):
            self._update(epoch=run.epoch + 1, batch=0)
            self._batches = epoch_batches(self.data, self.recipe, run.seed, self.run.epoch)
        pieces = int(self.data.target.lengths[rows].sum())
        self._meter.count(loss=loss, pieces=pieces, pairs=len(rows), seconds=seconds)
        return (signal or round(signals / stopping)) if stopping else 0

    def _share(self, run: Run) -> float:
        """Of the learning rate, for the step that starts from here."""
        return schedule(self.recipe, run.steps, run.progress)

    def _attend_to(self, keeper: Keeper, before: Run, *, stopping: bool) -> None:
        """The leader's work between two steps."""
        run, row = self.run, self._row(before)
        left = self.pace.seconds_left(run, self._meter.step_seconds)
        if self._meter.steps == _FORECAST_STEP and not run.budget.minutes:
            self.display.say(f"At this speed it will take {roughly(left)}. Ctrl-C stops and saves.")
        line = f"step {run.steps:,}  epoch {row['epoch']:.1f}  loss {row['loss']:.2f}"
        line += f"  {duration(left)} left"
        if checking := self.pace.check_is_due(run):
            row |= self._check(line)
        else:
            self.display.status(line, run.progress)
        if checking or int(_ROWS * run.progress) > int(_ROWS * before.progress):
            keeper.log(row)
            self._meter.start_row()
        if checking or stopping or run.seconds >= self._next_save:
            self._save(keeper)

    def _row(self, before: Run) -> dict[str, Any]:
        run = self.run
        return {
            "step": run.steps,
            "seconds": round(run.seconds, 2),
            "epoch": round(run.epoch + run.batch / len(self._batches), 3),
            "loss": round(self._meter.loss, 5),
            "learning_rate": self._share(before) * self.recipe.learning_rate,
            "pairs_per_second": round(self._meter.pairs_per_second, 1),
        }

    def _check(self, line: str) -> dict[str, Any]:
        run, started = self.run, self.clock.read()
        self.learner.require_finite(run.steps, 0, weights_too=True)
        check = self.checker(self.learner.kept)
        self.learner.require_finite(run.steps, check.loss)
        self._update(checks=run.checks + 1, check_seconds=self.clock.read() - started)
        if best := check.beats(run):
            self._update(best_step=run.steps, best_score=check.score, best_loss=check.loss)
        scores = f"dev loss {check.loss:.2f}  {self.checker.metric.label} {check.score:.1f}"
        self.display.say(f"{line}  {scores}{'  best' * best}")
        self.display.say(f"  {_cut(check.source)}  →  {_cut(check.translation)}", "dim")
        return {
            "dev_loss": round(check.loss, 5),
            "dev_score": round(check.score, 3),
            "metric": run.metric,
        }

    def _save(self, keeper: Keeper) -> None:
        """Until a check has chosen any, the newest weights stand as the model's."""
        started, goes_on = self.clock.read(), self.run.progress < 1
        self.learner.require_finite(self.run.steps, 0, weights_too=True)
        arrays: dict[str, Weights | None] = {
            "checkpoint": self.learner.checkpoint() if goes_on else None
        }
        if self.run.best_step in (0, self.run.steps):
            arrays["weights"] = self.learner.kept.arrays()
        self._update(seconds=started)
        keeper.save(arrays, run=self.run)
        now = self.clock.read()
        self._plan_save(now, cost=now - started)

    def _plan_save(self, now: float, cost: float) -> None:
        asked = self.recipe.checkpoint_seconds
        self._next_save = now + (max(_SAVE_SECONDS, cost / _SAVE_SHARE) if asked is None else asked)

    def _update(self, **changes: Any) -> None:
        self.run = self.run.model_copy(update=changes)


def _cut(text: str) -> str:
    return text if len(text) <= _SAMPLE_CHARACTERS else text[:_SAMPLE_CHARACTERS] + "…"
