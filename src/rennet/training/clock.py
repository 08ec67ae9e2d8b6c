"""Wall-clock time, without the time that the machine slept."""

import time

_NAP_SECONDS = 3.0
_AWAKE_SHARE = 0.02


class Clock:
    """A long gap between two readings, in which this process did next to no work, was sleep."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._wall, self._worked = time.monotonic(), time.process_time()

    def read(self, *, awake: bool = False) -> float:
        """Seconds so far. `awake` counts the gap whatever it was spent on, a download for one."""
        wall, worked = time.monotonic(), time.process_time()
        gap, work = wall - self._wall, worked - self._worked
        slept = not awake and gap > _NAP_SECONDS and work < max(_AWAKE_SHARE * gap, 1.0)
        self.seconds += work if slept else gap
        self._wall, self._worked = wall, worked
        return self.seconds
