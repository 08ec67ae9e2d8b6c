"""Beam search, for every model and engine. Greedy search is a beam of 1.

A hypothesis that ends keeps its place in the beam, so the beam narrows until all have ended. What
is found depends neither on the other sentences in the batch nor on how many results are wanted.
"""

import math
from bisect import insort
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rennet.config import Search
from rennet.engines.protocol import Engine, Floats, Indices, Rows, Step
from rennet.search.back_pointers import BackPointers, Hypothesis, ranks
from rennet.search.steering import Guide, steered
from rennet.tokens.ragged import Ragged
from rennet.tokens.reserved import END, PAD

_LAST_BIT = 62  # stands for all later pieces, and is in no set
_ALL_PIECES = 1 << 30
_NEGLIGIBLE = -60.0  # a log-probability that only fills a column
_MISSING_COST = 8.0  # in log-probability, for each required piece
_SHORT_COST = 0.25  # likewise, for each character by which a hypothesis ends below its floor


class SearchInput(NamedTuple):
    source: Sequence[int]  # with its end symbol
    limit: int  # the most pieces before the end symbol
    prefix: Sequence[int] = ()  # pieces that every hypothesis starts with
    # Sets of slots and pointers, with bit n for piece n. Each may be written once, and no more.
    banned: int = 0  # those that the source lacks
    offered: int = 0  # those that it has
    required: int = 0  # those of them that a translation should have
    ceiling: float = math.inf  # no hypothesis may end with a higher score
    not_next: Sequence[int] = ()  # pieces that may not come right after the prefix
    cost: Callable[[list[int]], float] | None = None  # is taken off an ended hypothesis's score
    guide: Guide | None = None  # from a memory's near matches
    floor: float = 0.0  # the characters that a whole translation is likely to have
    widths: Indices | None = None  # the characters of each piece; a floor needs them


class _Beams(NamedTuple):
    """Hypotheses [R], in the order of their sentences."""

    sentence: Indices
    total: Floats  # log-probability
    piece: Indices  # the last
    banned: Indices  # the request's set, and the offered pieces that it has written
    node: Indices  # in the back_pointers
    characters: Indices  # counted only for a floor

    def only(self, rows: Indices) -> "_Beams":
        return _Beams(*(field[rows] for field in self))  # type: ignore[arg-type]


def beam_search(
    engine: Engine,
    requests: Sequence[SearchInput],
    search: Search,
    *,
    attention: bool = False,
    margin: float = math.inf,
    n_best: int | None = None,
) -> list[list[Hypothesis]]:
    """For each request, up to `n_best` hypotheses or else `search.beam`, the best first.

    One whose log-probability falls more than `margin` behind its sentence's best is dropped.
    """
    count, back_pointers = len(requests), BackPointers(attention or bool(search.coverage_penalty))
    sources = Ragged.of([request.source for request in requests])
    memory, state = engine.start(sources.padded(np.arange(count)))
    selection = _BeamSelection(requests, search, margin)
    banned = np.array([request.banned | 1 << PAD for request in requests], np.int64)
    first, roots = np.full(count, PAD), np.full(count, BackPointers.ROOT)
    beams = _Beams(np.arange(count), np.zeros(count, "f4"), first, banned, roots, 0 * first)

    bounded = [(n, request) for n, request in enumerate(requests) if len(request.not_next)]

    guides = [request.guide for request in requests]

    def take(rows: Rows, position: int, k: int) -> Step:
        step = engine.step(memory, rows, position, k)
        return steered(step, rows, guides) if any(guides) else step

    for position, column in enumerate(_forced_pieces(requests)):
        forced = column[beams.sentence]
        rows = Rows(beams.sentence, beams.piece, np.maximum(forced, END), state)
        banned = beams.banned if position else beams.banned | 1 << END  # none is empty
        not_next = {n: each.not_next for n, each in bounded if len(each.prefix) == position}
        step = _step(take, rows, position, search.beam + 2, banned, not_next)
        beams, parent = selection.extend(beams, step, forced, position + 1, back_pointers)
        (live,) = (beams.piece != END).nonzero()
        if len(live) < len(parent):
            selection.finish(
                beams.only((beams.piece == END).nonzero()[0]), position + 1, back_pointers
            )
            beams, parent = beams.only(live), parent[live]
        if not len(live):
            break
        state = step.state[parent]

    if not (search.coverage_penalty or any(request.cost for request in requests)):
        return back_pointers.best(sources.lengths, n_best)
    found = zip(back_pointers.best(sources.lengths, None), requests, strict=True)
    return [_rescored(each, request, search.coverage_penalty, n_best) for each, request in found]


def _step(
    take: Callable[[Rows, int, int], Step],
    rows: Rows,
    position: int,
    k: int,
    banned: Indices,
    not_next: dict[int, Sequence[int]],
) -> Step:
    """Banned pieces get minus infinity. A row that has no other among its k looks further down."""
    step = take(rows, position, k)
    barred = _bits(step.best_pieces) & banned[:, None] != 0
    for sentence, pieces in not_next.items():
        barred |= np.isin(step.best_pieces, pieces) & (rows.sentence == sentence)[:, None]
    step.best_log_probs[barred] = -np.inf
    (stuck,) = (barred | (step.best_log_probs < _NEGLIGIBLE)).all(1).nonzero()
    if len(stuck) and k < _ALL_PIECES:
        few = Rows(*(field[stuck] for field in rows))
        wide = _step(take, few, position, _ALL_PIECES, banned[stuck], not_next)
        best = np.argsort(-wide.best_log_probs, stable=True)[:, : barred.shape[1]]
        step.best_pieces[stuck] = np.take_along_axis(wide.best_pieces, best, 1)
        step.best_log_probs[stuck] = np.take_along_axis(wide.best_log_probs, best, 1)
    return step


def _forced_pieces(requests: Sequence[SearchInput]) -> Indices:
    """[T, B]: the prefix, then PAD while search may choose, then the end symbol at the limit."""
    limits = [max(request.limit, len(request.prefix)) for request in requests]
    forced = np.full((max(limits) + 1, len(requests)), PAD, np.int64)
    forced[limits, np.arange(len(requests))] = END
    for index, request in enumerate(requests):
        if request.prefix:
            forced[: len(request.prefix), index] = request.prefix
    return forced


class _BeamSelection:
    """Which hypotheses stay in each beam. Scores are those of Wu et al. 2016: log P / lp(Y)."""

    def __init__(self, requests: Sequence[SearchInput], search: Search, margin: float) -> None:
        sets = np.array([(request.offered, request.required) for request in requests], np.int64)
        self._offered, self._required = sets.T
        self._ceiling = np.array([request.ceiling for request in requests])
        self._capped = np.isfinite(self._ceiling).any()
        self._floor = np.array([request.floor for request in requests], "f4")
        self._widths = next((each.widths for each in requests if each.floor > 0), None)
        self._alpha = search.length_penalty
        self._width = np.full(len(requests), search.beam)
        self._best_score = np.full(len(requests), -np.inf, "f4")  # of those that have ended
        # The best so far may still lose, for a required piece that it leaves out.
        self._margin = margin + _MISSING_COST * np.bitwise_count(self._required)

    def extend(
        self, beams: _Beams, step: Step, forced: Indices, length: int, back_pointers: BackPointers
    ) -> tuple[_Beams, Indices]:
        """The best continuations, which have `length` pieces, and the row that each grew from."""
        pieces, log_probs = _candidates(step, forced)
        totals = log_probs + beams.total[:, None]
        if self._widths is not None:
            short = np.maximum(self._floor[beams.sentence] - beams.characters, 0)
            totals -= _SHORT_COST * short[:, None] * (pieces == END)
        if self._capped:
            over = self._scores(beams, totals.T, length) > self._ceiling[beams.sentence]
            totals[over.T & (pieces == END)] = -np.inf
        lead = self._best_score * self._lp(length)
        np.maximum.at(lead, beams.sentence, totals.max(1))
        least = (lead - self._margin)[beams.sentence, None]
        parent, column = (~((totals < least) | (totals == -np.inf))).nonzero()  # NaN stays
        total, sentence = totals[parent, column], beams.sentence[parent]
        kept = np.lexsort((-total, sentence))[ranks(sentence) < self._width[sentence]]
        parent, column, sentence = parent[kept], column[kept], sentence[kept]
        piece = pieces[parent, column]
        banned = beams.banned[parent] | _bits(piece) & self._offered[sentence]
        node = back_pointers.grow(
            beams.node, parent, piece, log_probs[parent, column], step.attention
        )
        characters = beams.characters[parent] + (0 if self._widths is None else self._widths[piece])
        return _Beams(sentence, total[kept], piece, banned, node, characters), parent

    def finish(self, ended: _Beams, length: int, back_pointers: BackPointers) -> None:
        score = self._scores(ended, ended.total, length)
        np.maximum.at(self._best_score, ended.sentence, score)
        np.subtract.at(self._width, ended.sentence, 1)
        back_pointers.end(ended.sentence, ended.node, score, length)

    def _scores(self, beams: _Beams, totals: Floats, length: int) -> Floats:
        """Of hypotheses that end here, with log-probabilities [..., R]."""
        missing = np.bitwise_count(self._required[beams.sentence] & ~beams.banned)
        scores: Floats = (totals - np.float32(_MISSING_COST) * missing) / self._lp(length)
        return scores

    def _lp(self, length: int) -> float:
        return math.pow((5 + length) / 6, self._alpha)


def _candidates(step: Step, forced: Indices) -> tuple[Indices, Floats]:
    """Pieces [R, k] and their log-probabilities. A row with a forced piece has no other."""
    pieces, log_probs = step.best_pieces, step.best_log_probs
    (bound,) = (forced != PAD).nonzero()
    if len(bound):
        log_probs[bound] = -np.inf
        log_probs[bound, 0] = step.wanted_log_probs[bound]
        pieces[bound, 0] = forced[bound]
    return pieces, log_probs


def _bits(pieces: Indices) -> Indices:
    return 1 << np.minimum(pieces, _LAST_BIT)


def _rescored(
    found: list[Hypothesis], request: SearchInput, beta: float, n_best: int | None
) -> list[Hypothesis]:
    """With the request's cost taken off each score, and the coverage penalty cp(X; Y) added."""
    ranked: list[Hypothesis] = []
    for each in found:
        if n_best and len(ranked) >= n_best and each.score <= ranked[n_best - 1].score:
            break  # neither can raise a score
        score = each.score - (request.cost(each.pieces) if request.cost else 0)
        if beta:
            assert each.attention is not None
            score += beta * float(np.log(each.attention.mean(0).sum(0).clip(1e-10, 1)).sum())
        insort(ranked, each._replace(score=score), key=lambda each: -each.score)
    return ranked[:n_best]
