"""Running pure Python on several cores, in processes that are started afresh.

`multiprocessing` would fork a program that has threads, or run a user's script a second time.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import cycle
from typing import Any, TypeVar

from rennet.errors import Error

Item = TypeVar("Item")
Result = TypeVar("Result")


class Worker:
    """A process that runs one of our modules, and exchanges pickled messages with it."""

    def __init__(self, module: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent, which decides when this one ends
        )

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes, and waits
            pass

    def send(self, message: object) -> None:
        assert self.process.stdin
        pickle.dump(message, self.process.stdin)
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        return pickle.load(self.process.stdout)


def map_in_processes(
    function: Callable[[Item], Result], items: Iterable[Item], count: int
) -> Iterator[Result]:
    """Like `map`. The function is sent once, so what it remembers serves its later items."""
    busy: deque[Worker] = deque()
    try:
        with ExitStack() as stack:
            workers = [stack.enter_context(Worker(__name__)) for _ in range(count)]
            for worker in workers:
                worker.send(function)
            for item, worker in zip(items, cycle(workers)):
                done = [busy.popleft().receive()] if len(busy) == count else []
                worker.send(item)
                busy.append(worker)
                yield from done
            yield from (worker.receive() for worker in busy)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        raise Error(
            "a worker process has ended, perhaps for lack of memory. Try --threads 1."
        ) from None


def _serve() -> None:
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the parent has ended
        function = pickle.load(sys.stdin.buffer)
        while True:
            pickle.dump(function(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()
