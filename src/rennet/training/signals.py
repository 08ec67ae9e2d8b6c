"""Ctrl-C and SIGTERM as a request to stop, which the loop answers between two steps."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(KeyboardInterrupt):
    """Training was asked to stop, and has saved."""

    def __init__(self, signal_number: int, step: int) -> None:
        super().__init__(f"Stopped at step {step:,}, and saved.")
        self.signal_number = signal_number


@contextmanager
def stop_requests() -> Iterator[list[int]]:
    """Gives the list that the signals' numbers arrive in."""
    received: list[int] = []
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in ((signal.SIGINT, signal.SIGTERM) if in_main_thread else ())
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
