"""Ctrl-C, SIGTERM and a closed terminal as a request to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rennet.errors import Error


class Stopped(KeyboardInterrupt):
    """Training was asked to stop. Its folder is at a commit."""

    def __init__(self, signal_number: int, message: str = "Stopped.") -> None:
        super().__init__(message)
        self.signal_number = signal_number


class StopSignals:
    """A handler. The first signal raises Stopped; more add nothing, so cleaning up is safe."""

    def __init__(self) -> None:
        self.received = 0
        self._deferring = False

    def __call__(self, number: int, _: object) -> None:
        if not self.received:
            self.received = number
            if not self._deferring:
                raise Stopped(number)

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Work that is not to be cut short. It may look at `received` to end early."""
        self._deferring = True
        try:
            yield
        finally:
            self._deferring = False
        if self.received:
            raise Stopped(self.received)


@contextmanager
def stop_signals() -> Iterator[StopSignals]:
    """May be nested. Python gives signals to the main thread alone."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    outer = signal.getsignal(signal.SIGTERM) if in_main_thread else None
    stops = outer if isinstance(outer, StopSignals) else StopSignals()
    numbers = _numbers() if in_main_thread and stops is not outer else []
    before = {number: signal.signal(number, stops) for number in numbers}
    try:
        yield stops
    except Exception as error:
        if stops.received and not isinstance(error, Error):
            raise Stopped(stops.received) from None  # native code made its own error of ours
        raise
    finally:
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)


def _numbers() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        numbers.append(signal.SIGHUP)  # but not under nohup
    return numbers
