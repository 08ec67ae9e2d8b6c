"""How much of the budget is spent, and when to look at the dev set."""

from rennet.config import Budget
from rennet.folder import Run

_MOST_EPOCHS = 200  # a budget in minutes ends early on a corpus that is long since learnt by heart
_FEWEST_STEPS = 300
_PIECES_A_CHECK, _STEPS_A_CHECK, _SECONDS_A_CHECK = 150_000, 250, 30


def dev_sizes(budget: Budget) -> tuple[int, int]:
    """The most dev pairs for a check, and for the final score: a short budget affords fewer."""
    seconds = 60 * budget.minutes if budget.minutes else 1000
    return min(300, int(3 * seconds) + 1), min(5000, int(18 * seconds) + 1)


class Pace:
    def __init__(self, budget: Budget, batches: int, pieces: int, closing_checks: float) -> None:
        """`batches` and `pieces` are an epoch's. Ending costs as much as `closing_checks` checks."""
        self._closing_checks = closing_checks
        self._seconds = 60 * budget.minutes if budget.minutes else None
        if self._seconds:
            self._steps = max(_MOST_EPOCHS * batches, _FEWEST_STEPS)
            checks = self._seconds / _SECONDS_A_CHECK
        else:
            self._steps = budget.steps or max(round((budget.epochs or 1) * batches), 1)
            checks = self._steps * max(pieces / batches / _PIECES_A_CHECK, 1 / _STEPS_A_CHECK)
        self._checks = min(max(round(checks), 4), 20, self._steps // 10 or 1)

    def progress(self, run: Run, step_seconds: float) -> float:
        """After one more step. A budget in minutes spreads what is left over the time that is."""
        by_steps = run.steps / self._steps
        if self._seconds is None:
            return by_steps
        closing = 2.5 + self._closing_checks * (run.check_seconds or 0.5)
        left = self._seconds - closing - run.seconds
        if left <= step_seconds:
            return 1.0
        by_time = run.progress + (1 - run.progress) * step_seconds / (step_seconds + left)
        return max(by_steps, by_time)

    def check_is_due(self, run: Run) -> bool:
        return run.progress >= min((run.checks + 1) / self._checks, 1)

    def seconds_left(self, run: Run, step_seconds: float) -> float:
        by_steps = (self._steps - run.steps) * step_seconds
        return min(by_steps, max(self._seconds - run.seconds, 0)) if self._seconds else by_steps
