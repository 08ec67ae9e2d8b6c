"""Searching many sentences: batches of like lengths, run side by side."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

_FEWEST_ROWS, _BATCH_ROWS, _BATCH_SENTENCES = 20, 192, 64  # a row is one hypothesis
_BATCH_CELLS = 6000  # rows times source pieces: this bounds the memory of a step


class BatchRunner:
    def __init__(self, workers: int = 1) -> None:
        self._workers = workers
        self._pool = ThreadPoolExecutor(workers) if workers > 1 else None

    def run(
        self, work: Callable[[list[int]], None], lengths: Sequence[int], beam: int, size: int | None
    ) -> None:
        """Call `work` with the indices of each batch. `size` is its most sentences, if given."""
        batches = list(self._batches(lengths, beam, size))
        list((self._pool.map if self._pool and len(batches) > 1 else map)(work, batches))

    def _batches(self, lengths: Sequence[int], beam: int, size: int | None) -> Iterator[list[int]]:
        """The longest first, so that the last batches to finish are short."""
        order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
        shared_out = max(math.ceil(len(order) / self._workers), _FEWEST_ROWS // beam)
        most = size or min(_BATCH_ROWS // beam, _BATCH_SENTENCES, shared_out)
        start = 0
        while start < len(order):
            count = max(1, min(most, _BATCH_CELLS // (lengths[order[start]] * beam)))
            yield order[start : start + count]
            start += count
