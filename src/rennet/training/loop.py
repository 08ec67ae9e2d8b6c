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
from rennet.training.display import Display, duration
from rennet.training.keeper import Keeper
from rennet.training.learner import Learner
from rennet.training.optimizer import schedule
from rennet.training.pace import Pace
from rennet.training.ranks import Ranks
from rennet.training.signals import Stopped, stop_requests

_ROWS = 100  # of metrics, in a run
_SAVE_SECONDS = 30
_SAVE_SHARE = 0.02  # of the time, at most


@dataclass
class _Window:
    """The steps since the last row of metrics."""

    loss: float = 0.0
    pieces: int = 0
    pairs: int = 0
    steps: int = 0
    seconds: float = 1e-9
    rate: float = 0.0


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
    _window: _Window = field(default_factory=_Window)
    _batches: list[Integers] = field(default_factory=list)
    _next_save: float = 0.0

    def train(self) -> None:
        self._batches = epoch_batches(self.data, self.recipe, self.run.seed, self.run.epoch)
        self._plan_save(self.clock.read(awake=True), cost=0)
        with stop_requests() as requests:
            while self.run.progress < 1:
                before = self.run.progress
                stop = self._step(requests)
                if self.keeper:
                    self._attend_to(self.keeper, before, stopping=bool(stop))
                if stop:
                    raise Stopped(stop, self.run.steps)

    def _step(self, requests: list[int]) -> int:
        """Gives the number of the signal that any rank has had, or 0."""
        run, started = self.run, self.clock.read()
        rows, share = self._batches[run.batch], schedule(self.recipe, run.steps, run.progress)
        own_loss = self.learner.step(self.data, rows, run.steps, share)
        seconds = self.clock.read() - started
        self._update(steps=run.steps + 1, pairs=run.pairs + len(rows), seconds=started + seconds)
        # The leader's clock decides, so that all ranks use one learning rate and end together.
        progress = self.pace.progress(self.run, seconds) * self.ranks.leads
        signal = requests[0] if requests else 0
        loss, progress, signals, stopping = self.ranks.sum(own_loss, progress, signal, bool(signal))
        self.learner.require_finite(self.run.steps, loss)
        self._update(progress=progress, batch=run.batch + 1)
        if self.run.batch == len(self._batches):
            self._update(epoch=run.epoch + 1, batch=0)
            self._batches = epoch_batches(self.data, self.recipe, run.seed, self.run.epoch)
        self._count(rows, loss, seconds, share)
        return round(signals / stopping) if stopping else 0

    def _count(self, rows: Integers, loss: float, seconds: float, share: float) -> None:
        window = self._window
        window.loss += loss
        window.pieces += int(self.data.target.lengths[rows].sum())
        window.pairs += len(rows)
        window.steps += 1
        window.seconds += seconds
        window.rate = share * self.recipe.learning_rate

    def _attend_to(self, keeper: Keeper, progress_before: float, *, stopping: bool) -> None:
        """The leader's work between two steps."""
        row, line = self._metrics()
        self.display.status(line, self.run.progress)
        checking = self.pace.check_is_due(self.run)
        if checking:
            row |= self._check(line)
        if checking or int(_ROWS * self.run.progress) > int(_ROWS * progress_before):
            keeper.log(row)
            self._window = _Window()
        if checking or stopping or self.run.seconds >= self._next_save:
            self._save(keeper)

    def _metrics(self) -> tuple[dict[str, Any], str]:
        run, window = self.run, self._window
        row = {
            "step": run.steps,
            "seconds": round(run.seconds, 2),
            "epoch": round(run.epoch + run.batch / len(self._batches), 3),
            "loss": round(window.loss / window.pieces, 5),
            "learning_rate": window.rate,
            "pairs_per_second": round(window.pairs / window.seconds, 1),
        }
        left = duration(self.pace.seconds_left(run, window.seconds / window.steps))
        return (
            row,
            f"step {run.steps:,}  epoch {row['epoch']:.1f}  loss {row['loss']:.2f}  {left} left",
        )

    def _check(self, line: str) -> dict[str, Any]:
        run = self.run
        self.learner.require_finite(run.steps, 0, weights_too=True)
        check = self.checker(self.learner.objective)
        self.learner.require_finite(run.steps, check.loss)
        self._update(checks=run.checks + 1, check_seconds=self.clock.read() - run.seconds)
        if best := check.beats(run):
            self._update(best_step=run.steps, best_score=check.score, best_loss=check.loss)
        scores = f"dev loss {check.loss:.2f}  {self.checker.metric.label} {check.score:.1f}"
        self.display.say(f"{line}  {scores}{'  best' * best}")
        self.display.say(f"  {check.source[:150]}  →  {check.translation[:150]}", "dim")
        return {
            "dev_loss": round(check.loss, 5),
            "dev_score": round(check.score, 3),
            "metric": run.metric,
        }

    def _save(self, keeper: Keeper) -> None:
        """Until a check has chosen any, the newest weights stand as the model's."""
        started = self.clock.read()
        self.learner.require_finite(self.run.steps, 0, weights_too=True)
        arrays: dict[str, Weights] = {"checkpoint": self.learner.checkpoint()}
        if self.run.best_step in (0, self.run.steps):
            arrays["weights"] = self.learner.model.arrays()
        self._update(seconds=started)
        keeper.save(arrays, run=self.run)
        now = self.clock.read(awake=True)
        self._plan_save(now, cost=now - started)

    def _plan_save(self, now: float, cost: float) -> None:
        asked = self.recipe.checkpoint_seconds
        self._next_save = now + (max(_SAVE_SECONDS, cost / _SAVE_SHARE) if asked is None else asked)

    def _update(self, **changes: Any) -> None:
        self.run = self.run.model_copy(update=changes)
