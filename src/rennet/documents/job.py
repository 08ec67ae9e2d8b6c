"""What every format is given: the translator, and what is known about the file."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from rennet.errors import Error

Translate = Callable[[list[str]], list[str]]
Progress = Callable[[int, int], None]

MAX_BYTES = 200_000_000  # of a file, and of all that a zip unpacks to
BATCH_LINES = 256


@dataclass(kw_only=True)
class DocumentJob:
    translate: Translate  # takes and gives single lines, and carries `<g1>` and `<x2/>` through
    name: str  # of the file
    encoding: str | None = None
    target_language: str | None = None  # for a format that records it, where the file names none
    progress: Progress | None = None  # is told how many lines are done, and of how many
    # Afterwards, how many entries got a translation, repeats included. `translations` counts lines,
    # and a format whose entry may have several, such as a message or a cue, puts in its own count.
    filled: int = field(default=0, init=False)

    def translations(self, lines: Iterable[str]) -> dict[str, str]:
        """Each distinct line's translation. A format asks once, so that progress has one total."""
        counts = Counter(lines)
        self.filled = counts.total()
        distinct = sorted(counts, key=len)  # like lengths make cheap batches
        done: dict[str, str] = {}
        for start in range(0, len(distinct), BATCH_LINES):
            self._report(start, len(distinct))
            batch = distinct[start : start + BATCH_LINES]
            done.update(zip(batch, self.translate(batch), strict=True))
        self._report(len(distinct), len(distinct))
        return done

    def _report(self, done: int, total: int) -> None:
        if self.progress:
            self.progress(done, total)


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise Error(
            f"{name} holds more than {MAX_BYTES // 10**6} MB, which is the limit. Split it."
        )
