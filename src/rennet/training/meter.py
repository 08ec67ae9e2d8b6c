"""Running averages of the steps, for the metrics and for the time that is left."""

from collections import deque
from statistics import fmean

_RECENT_STEPS = 200


class Meter:
    def __init__(self) -> None:
        self.steps = 0  # in this process
        self._recent: deque[float] = deque(maxlen=_RECENT_STEPS)
        self.start_row()

    def start_row(self) -> None:
        self._loss, self._pieces, self._pairs, self._seconds = 0.0, 0, 0, 1e-9

    def count(self, *, loss: float, pieces: int, pairs: int, seconds: float) -> None:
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
        return self._loss / self._pieces

    @property
    def pairs_per_second(self) -> float:
        return self._pairs / self._seconds

    @property
    def step_seconds(self) -> float:
        return fmean(self._recent)
