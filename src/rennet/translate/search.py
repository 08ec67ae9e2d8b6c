"""Beam search, for every model and engine. Greedy search is a beam of 1.

A hypothesis that ends keeps its place in the beam, so the beam narrows until all have ended. What
is found depends neither on the other sentences in the batch nor on how many results are wanted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rennet.config import END, PAD, Search
from rennet.corpus.ragged import Ragged
from rennet.engines.protocol import Engine, Floats, Indices, Rows, Step

_LAST_BIT = 62  # stands for all later pieces, and is in no set
_MISSING_COST = 8.0  # in log-probability, for each required piece


class Request(NamedTuple):
    source: Sequence[int]  # with its end mark
    limit: int  # the most pieces before the end mark
    prefix: Sequence[int] = ()  # pieces that every hypothesis starts with
    # Sets of slots and marks, with bit n for piece n. Each may be written once, and no more.
    banned: int = 0  # those that the source lacks
    offered: int = 0  # those that it has
    required: int = 0  # those of them that a translation should have


class Hypothesis(NamedTuple):
    score: float
    pieces: list[int]  # with the end mark
    log_probs: Floats  # [T]
    attention: Floats | None  # [heads, T, S]


@dataclass
class _Beams:
    """Hypotheses in the order of their sentences. t is how many pieces they have."""

    sentence: Indices  # [R]
    total: Floats  # [R]: log-probability
    pieces: Indices  # [R, t]
    log_probs: Floats  # [R, t]
    path: Indices  # [R, t]: the row that it grew from at each step
    banned: Indices  # [R]: the request's set, and the offered pieces that it has written
    offered: Indices  # [R]

    def __getitem__(self, rows: Any) -> "_Beams":
        return _Beams(*(field[rows] for field in vars(self).values()))


def beam_search(
    engine: Engine, requests: Sequence[Request], search: Search, *, attention: bool = False
) -> list[list[Hypothesis]]:
    """For each request, up to `search.beam` hypotheses, the best first."""
    count = len(requests)
    sources = Ragged.of([request.source for request in requests])
    memory, state = engine.start(sources.padded(np.arange(count)))
    forced = _forced_pieces(requests)
    empty = np.zeros((count, 0), np.int64)
    sets = np.array([(request.banned, request.offered) for request in requests], np.int64).T
    beams = _Beams(np.arange(count), np.zeros(count, "f4"), empty, empty.astype("f4"), empty, *sets)
    width = np.full(count, search.beam)
    seen: list[Floats] = []  # each step's attention
    found: list[list[Hypothesis]] = [[] for _ in requests]

    for position, column in enumerate(forced):
        previous = beams.pieces[:, -1].copy() if position else np.full(count, PAD)
        wanted = column[beams.sentence]
        rows = Rows(beams.sentence, previous, np.maximum(wanted, END), state)
        step = engine.step(memory, rows, position, search.beam + 2)
        if step.attention is not None and (attention or search.coverage_penalty):
            seen.append(step.attention)
        beams = _extend(beams, step, wanted, width)
        ended = beams.pieces[:, -1] == END
        for row in np.flatnonzero(ended):
            sentence = beams.sentence[row]
            found[sentence].append(_finish(beams[row], seen, requests[sentence], search))
            width[sentence] -= 1
        if ended.all():
            break
        beams = beams[~ended]
        state = step.state[beams.path[:, -1]]
    return [sorted(hypotheses, key=lambda each: -each.score) for hypotheses in found]


def _forced_pieces(requests: Sequence[Request]) -> Indices:
    """[T, B]: the prefix, then PAD while search may choose, then the end mark at the limit."""
    limits = [max(request.limit, len(request.prefix)) for request in requests]
    forced = np.full((max(limits) + 1, len(requests)), PAD, np.int64)
    for index, (request, limit) in enumerate(zip(requests, limits, strict=True)):
        forced[: len(request.prefix), index] = request.prefix
        forced[limit, index] = END
    return forced


def _extend(beams: _Beams, step: Step, forced: Indices, width: Indices) -> _Beams:
    """The best continuations of each sentence, as many as its beam is wide."""
    pieces = np.column_stack([step.best_pieces, np.maximum(forced, END)])
    log_probs = np.column_stack([step.best_log_probs, step.wanted_log_probs])
    allowed = pieces > (PAD if beams.pieces.shape[1] else END)  # never an empty translation
    bits = 1 << np.minimum(pieces, _LAST_BIT)
    allowed &= bits & beams.banned[:, None] == 0
    allowed[forced != PAD, :-1] = False
    allowed[:, -1] = ~allowed[:, :-1].any(1)  # the forced piece, or the end if all are banned
    parent, column = np.nonzero(allowed)
    total, sentence = beams.total[parent] + log_probs[parent, column], beams.sentence[parent]
    order = np.lexsort((-total, sentence))
    rank = np.arange(len(order)) - np.searchsorted(sentence, sentence)
    kept = order[rank < width[sentence]]
    parent, column = parent[kept], column[kept]
    return _Beams(
        sentence[kept],
        total[kept],
        np.column_stack([beams.pieces[parent], pieces[parent, column]]),
        np.column_stack([beams.log_probs[parent], log_probs[parent, column]]),
        np.column_stack([beams.path[parent], parent]),
        beams.banned[parent] | bits[parent, column] & beams.offered[parent],
        beams.offered[parent],
    )


def _finish(ended: _Beams, seen: list[Floats], request: Request, search: Search) -> Hypothesis:
    """Score one hypothesis as in Wu et al. 2016: log P / lp(Y) + cp(X; Y)."""
    missing = (request.required & ~int(ended.banned)).bit_count()
    score = (float(ended.total) - _MISSING_COST * missing) / (
        (5 + len(ended.pieces)) / 6
    ) ** search.length_penalty
    attention = None
    if seen:
        rows = [
            step[row, :, : len(request.source)] for step, row in zip(seen, ended.path, strict=True)
        ]
        attention = np.stack(rows, 1)
        coverage = attention.mean(0).sum(0).clip(1e-10, 1)
        score += search.coverage_penalty * float(np.log(coverage).sum())
    return Hypothesis(score, ended.pieces.tolist(), ended.log_probs.copy(), attention)
