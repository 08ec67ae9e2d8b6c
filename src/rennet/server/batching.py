"""Decoding the requests that arrive together in one batch, off the event loop.

Nothing waits for company: an idle thread starts at once, and its next batch is whatever came in
the meantime.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rennet.server import limits
from rennet.server.refusal import Refusal

Result = TypeVar("Result")
# Gives one result for each text. Requests whose work is equal can share a batch.
Work = Callable[[list[str]], Sequence[Result]]


def _size(texts: Sequence[str]) -> int:
    return sum(map(len, texts)) + len(texts)  # an empty text is not free


@dataclass(eq=False)
class _Job:
    work: Work[Any]
    texts: deque[str]  # not yet in a batch
    results: list[Any] = field(default_factory=list)
    future: Future[list[Any]] = field(default_factory=Future)


_Batch = dict[_Job, list[str]]


class Lane:
    """A bounded queue, and the thread that works it off. Requests take turns, a text at a time."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity  # in characters
        self._jobs: deque[_Job] = deque()
        self._changed = threading.Condition()
        self._closed = False
        threading.Thread(target=self._serve, daemon=True, name="rennet-lane").start()

    def submit(self, work: Work[Result], texts: Sequence[str]) -> Future[list[Result]]:
        """Cancelling the future takes the texts that still wait out of the queue."""
        job, size = _Job(work, deque(texts)), _size(texts)
        job.future.add_done_callback(lambda _: self._withdraw(job))
        with self._changed:
            if size > self._room or len(self._jobs) >= limits.QUEUE_REQUESTS:
                raise Refusal(429, "The server's queue is full. Try again in a second.")
            self._room -= size
            self._jobs.append(job)
            self._changed.notify()
        return job.future

    def close(self) -> None:
        """End the thread once the queue is empty."""
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _serve(self) -> None:
        while batch := self._next_batch():
            self._run(batch)

    def _next_batch(self) -> _Batch:
        """Deal texts from the first job and those like it. What is left goes to the back."""
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._closed)
            turns = deque(job for job in self._jobs if job.work == self._jobs[0].work)
            batch: _Batch = {}
            size = 0
            while turns and size < limits.BATCH_CHARACTERS:
                job = turns.popleft()
                text = job.texts.popleft()
                batch.setdefault(job, []).append(text)
                size += _size([text])
                if job.texts:
                    turns.append(job)
            self._room += size
            self._jobs = deque(job for job in self._jobs if job not in batch)
            self._jobs.extend(job for job in batch if job.texts)
            return batch

    def _run(self, batch: _Batch) -> None:
        first = next(iter(batch))
        try:
            results = iter(first.work([text for texts in batch.values() for text in texts]))
        except Exception as error:
            if len(batch) == 1:
                self._withdraw(first)
                with suppress(InvalidStateError):  # cancelled meanwhile
                    first.future.set_exception(error)
            else:  # each alone, so that one request's fault is no other's
                for job, texts in batch.items():
                    self._run({job: texts})
            return
        for job, texts in batch.items():
            job.results += [next(results) for _ in texts]
            if not job.texts:
                with suppress(InvalidStateError):  # cancelled meanwhile
                    job.future.set_result(job.results)

    def _withdraw(self, job: _Job) -> None:
        """Give back the room of a job that has failed or been cancelled."""
        with self._changed:
            if job in self._jobs:
                self._jobs.remove(job)
                self._room += _size(job.texts)


class Batcher:
    """Two lanes, because one long text cannot take turns: short requests never wait behind it."""

    def __init__(self) -> None:
        self._short = Lane(limits.SHORT_QUEUE_CHARACTERS)
        self._long = Lane(limits.LONG_QUEUE_CHARACTERS)

    async def run(self, work: Work[Result], texts: Sequence[str]) -> list[Result]:
        if not texts:
            return []
        lane = self._short if _size(texts) <= limits.SHORT_REQUEST else self._long
        return await asyncio.wrap_future(lane.submit(work, texts))

    def close(self) -> None:
        self._short.close()
        self._long.close()
