"""From the translations of segments back to translations of the whole text."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rennet.translate.pipeline import Output
from rennet.translate.writing import spaced


class Part(NamedTuple):
    """Where a segment stands in its text, and its translations, the best first."""

    start: int
    end: int
    outputs: Sequence[Output]


def best_choices(parts: Sequence[Part], count: int) -> Iterator[list[Output]]:
    """The `count` ways to pick an output for each part that have the highest total score."""
    best: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]  # loss, (part, rank)s
    for index, part in enumerate(parts if count > 1 else ()):
        top = part.outputs[0].score or 0.0
        ranks = {output.text: rank for rank, output in reversed(list(enumerate(part.outputs)))}
        changed = [
            (loss + top - (part.outputs[rank].score or 0.0), (*changes, (index, rank)))
            for loss, changes in best
            for rank in ranks.values()
            if rank
        ]
        best = heapq.nsmallest(count, best + changed)
    for _, changes in best:
        picked = dict(changes)
        yield [part.outputs[picked.get(index, 0)] for index, part in enumerate(parts)]


def join(text: str, parts: Sequence[Part], outputs: Sequence[Output]) -> tuple[str, list[int]]:
    """`text` with each part replaced by its output, and where each output starts in that."""
    pieces, starts, done, length, last = [], [], 0, 0, ""
    for part, output in zip(parts, outputs, strict=True):
        gap = text[done : part.start]
        from_unspaced = not gap and last and not spaced(text[done - 1])
        if from_unspaced and spaced(last) and spaced(output.text[:1]):
            gap = " "
        pieces += [gap, output.text]
        starts.append(length + len(gap))
        done, length, last = part.end, starts[-1] + len(output.text), output.text[-1:]
    return "".join(pieces) + text[done:], starts
