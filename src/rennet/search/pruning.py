"""A pruned search for the best hypothesis, and full ones for the alternatives to it."""

import math
from collections.abc import Sequence
from itertools import chain

from rennet.config import MAX_BEAM, Search
from rennet.engines.protocol import Engine
from rennet.search.back_pointers import Hypothesis
from rennet.search.beam import SearchInput, beam_search

MARGIN = 2.0  # in log-probability
_WIDEST = 4 * MAX_BEAM
_ROUNDING = 1e-4  # by which two searches may differ on one score


def pruned_search(
    engine: Engine, requests: Sequence[SearchInput], search: Search, *, n_best: int, attention: bool
) -> list[list[Hypothesis]]:
    """Up to `n_best` hypotheses for each request. The first does not depend on `n_best`.

    Pruning leaves too few for a list, so a full search fills it with those that score no higher
    than the first. Where too few end that low, that search is widened.
    """
    margin = math.inf if search.coverage_penalty else MARGIN  # coverage is known only at the end
    found = beam_search(engine, requests, search, attention=attention, margin=margin, n_best=1)
    short, beam = list(range(len(requests))) if n_best > 1 else [], search.beam
    if short and not search.coverage_penalty:
        firsts = zip(requests, found, strict=True)
        requests = [each._replace(ceiling=first.score + _ROUNDING) for each, (first,) in firsts]
    while short and beam <= _WIDEST:
        wider = search.model_copy(update={"beam": beam})
        size = max(len(requests) * search.beam // beam, 1)  # no more rows than at first
        batches = (
            [requests[r] for r in short[at : at + size]] for at in range(0, len(short), size)
        )
        full = (beam_search(engine, batch, wider, attention=attention) for batch in batches)
        for row, others in zip(short, chain.from_iterable(full), strict=True):
            first = found[row][0]
            behind = [h for h in others if h.score <= first.score and h.pieces != first.pieces]
            found[row] = [first, *behind][:n_best]
        short, beam = [row for row in short if len(found[row]) < n_best], 2 * beam
    return found
