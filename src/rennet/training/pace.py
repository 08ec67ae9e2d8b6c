"""How much of the budget is spent, what it affords, and when to look at the dev set."""

from rennet.config import Budget
from rennet.corpus.choices import MOST_EPOCHS, Rule
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import Profile
from rennet.folder import Run

_FEWEST_STEPS = 300
_PIECES_A_CHECK, _STEPS_A_CHECK, _SECONDS_A_CHECK = 150_000, 250, 45
_OPENING_SECONDS = 4.0  # at least, to load the libraries and read the data
_CLOSING_SECONDS = 2.5  # to save, open the model, write the report and exit
_FEWEST_PAIRS = 1000  # that a budget is taken to afford
_MOST_HEADROOM = 6  # for a machine or a model that is this many times faster than the usual
_BEAM_COST = 2.2  # of the tuning, the final score and the report for a dev pair, against a check's


def _working_seconds(minutes: float, opening_seconds: float) -> float:
    return max(60 * minutes - max(opening_seconds, _OPENING_SECONDS) - _CLOSING_SECONDS, 1)


def affordable_pairs(
    budget: Budget, corpus: Corpus, *, opening_seconds: float, power: float
) -> int | None:
    """How many pairs are worth preparing, if not all: training would never reach the rest.

    `power` is the speed of the hardware against two cores.
    """
    if not budget.minutes or len(corpus) <= _FEWEST_PAIRS:
        return None
    minutes = _working_seconds(budget.minutes, opening_seconds) / 60
    headroom = min(1 + 2 * minutes, _MOST_HEADROOM)
    epochs = Rule(Profile.of(corpus), Budget(minutes=minutes), power).epochs * headroom
    return max(round(epochs * len(corpus)), _FEWEST_PAIRS) if epochs < 1 else None


def dev_sizes(run: Run) -> tuple[int, int]:
    """The most dev pairs for a check, and for the final score: a short budget affords fewer."""
    minutes = run.budget.minutes
    seconds = min(_working_seconds(minutes, run.opening_seconds), 1000) if minutes else 1000
    checked = min(max(int(3 * seconds), 20), 300)
    checked *= 4 if run.metric == "wer" else 1  # words are short, and their score is coarse
    return checked, min(max(int(seconds * min(seconds / 2, 20)), checked), 5000)


class Pace:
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
