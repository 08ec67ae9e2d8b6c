"""The course of a run: its clock, its learning rate, and when to look at the dev set."""

import threading
import time
from typing import Self

from rennet.config import Recipe
from rennet.folder import Run
from rennet.training.recipe import MOST_EPOCHS

_FEWEST_STEPS = 300
_PIECES_A_CHECK, _STEPS_A_CHECK, _SECONDS_A_CHECK = 150_000, 250, 45
_OPENING_SECONDS = 4.0  # at least, to load the libraries and read the data
_CLOSING_SECONDS = 2.5  # to save, open the model, write the report and exit
_BEAM_COST = 3.0  # finishing a run takes this many times as long for a dev pair as a check does

_LINEAR_DECAY_SHARE = 0.7


_TICK_SECONDS = 0.1
_NAP_SECONDS = 1.0
_AWAKE_SHARE = 0.125  # of a core


def working_seconds(minutes: float, opening_seconds: float) -> float:
    """What a budget leaves for training, after starting up and before finishing."""
    return max(60 * minutes - max(opening_seconds, _OPENING_SECONDS) - _CLOSING_SECONDS, 1)


def dev_sizes(run: Run) -> tuple[int, int]:
    """The most dev pairs for a check, and for the final score: a short budget affords fewer."""
    minutes = run.budget.minutes
    seconds = min(working_seconds(minutes, run.opening_seconds), 1000) if minutes else 1000
    checked = min(max(int(3 * seconds), 20), 300)
    checked *= 4 if run.metric == "wer" else 1  # words are short, and their score is coarse
    return checked, min(max(int(seconds * min(seconds / 2, 20)), checked), 5000)


class Schedule:
    """How much of the budget is spent, and when the next dev check is due."""

    def __init__(self, run: Run, *, batches: int, pieces: int, dev_pairs: int) -> None:
        """`batches` and `pieces` are an epoch's."""
        budget = run.budget
        checked, scored = (min(size, dev_pairs) for size in dev_sizes(run))
        self._closing_checks = 1 + _BEAM_COST * scored / checked
        self._seconds = 60 * budget.minutes if budget.minutes else None
        if self._seconds:
            self._steps = max(MOST_EPOCHS * batches, _FEWEST_STEPS)
            checks = max(self._seconds / _SECONDS_A_CHECK, min(self._seconds / 6, 4))
        else:
            self._steps = budget.steps or max(round((budget.epochs or 1) * batches), 1)
            rate = max(pieces / batches / _PIECES_A_CHECK, 1 / _STEPS_A_CHECK)
            checks = max(self._steps * rate, 4)
        self._checks = max(min(round(checks), 20, self._steps // 10), 1)

    def progress(self, run: Run, step_seconds: float) -> float:
        """After one more step. A budget in minutes spreads what is left over the time that is."""
        by_steps = run.steps / self._steps
        if self._seconds is None:
            return by_steps
        left = self._seconds - self._closing_seconds(run) - run.seconds
        if left <= step_seconds:
            return 1.0
        by_time = run.progress + (1 - run.progress) * step_seconds / (step_seconds + left)
        return max(by_steps, by_time)

    def check_is_due(self, run: Run) -> bool:
        return run.progress >= min((run.checks + 1) / self._checks, 1)

    def seconds_left(self, run: Run, step_seconds: float) -> float:
        checking = max(self._checks - run.checks - 1, 0) * run.check_seconds
        by_steps = (self._steps - run.steps) * step_seconds + checking + self._closing_seconds(run)
        return min(by_steps, max(self._seconds - run.seconds, 0)) if self._seconds else by_steps

    def _closing_seconds(self, run: Run) -> float:
        return _CLOSING_SECONDS + self._closing_checks * (run.check_seconds or 0.2)


def learning_rate_share(recipe: Recipe, step: int, progress: float) -> float:
    """The share of the full learning rate, once `progress` of the budget is spent."""
    warmth = min(1.0, (step + 1) / max(recipe.warmup_steps, 1))
    left = max(0.0, 1 - progress)
    if recipe.decay == "cubic":  # from the end of the warm-up
        warmed = progress * min(1.0, recipe.warmup_steps / max(step, 1))
        return warmth * (left / max(1 - warmed, 1e-9)) ** 3
    return warmth * (min(1.0, left / _LINEAR_DECAY_SHARE) if recipe.decay == "linear" else 1.0)


class Clock:
    """Wall-clock time, without the time that the machine or the process slept.

    A thread reads it ten times a second, also while the rest waits for a disk or a download. So a
    long gap between two readings was either sleep, or a native call that kept the interpreter to
    itself, and only the second uses the processor.
    """

    def __init__(self, seconds: float = 0.0) -> None:
        self._seconds = seconds
        self._wall, self._worked = time.monotonic(), time.process_time()
        self._lock, self._closed = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._tick, name="rennet clock", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()

    def read(self) -> float:
        with self._lock:
            wall, worked = time.monotonic(), time.process_time()
            gap, work = wall - self._wall, worked - self._worked
            slept = gap > _NAP_SECONDS and work < _AWAKE_SHARE * gap
            self._seconds += work if slept else gap
            self._wall, self._worked = wall, worked
            return self._seconds

    def add(self, seconds: float) -> None:
        with self._lock:
            self._seconds += seconds

    def _tick(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            self.read()
