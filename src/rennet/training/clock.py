"""Wall-clock time, without the time that the machine or the process slept."""

import threading
import time
from typing import Self

_TICK_SECONDS = 0.1
_NAP_SECONDS = 1.0
_AWAKE_SHARE = 0.125  # of a core


class Clock:
    """A thread reads it ten times a second, also while the rest waits for a disk or a download.

    So a long gap between two readings was either sleep, or a native call that kept the interpreter
    to itself, and only the second uses the processor.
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
