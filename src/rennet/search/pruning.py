"""A pruned search for the best hypothesis, and full ones for the alternatives to it."""

from collections.abc import Sequence

from rennet.config import MAX_BEAM, Search
from rennet.engines.protocol import Engine
from rennet.search.back_pointers import Hypothesis
from rennet.search.beam import SearchInput, beam_search

MARGIN = 2.0  # in log-probability
_SHARED = (0, 0.5, 1)  # of the first hypothesis, which each search for others must start with
_ROUNDING = 1e-4  # by which two searches may differ on one score


def pruned_search(
    engine: Engine, requests: Sequence[SearchInput], search: Search, *, n_best: int, attention: bool
) -> list[list[Hypothesis]]:
    """Up to `n_best` hypotheses for each request. The first does not depend on `n_best`.

    Pruning leaves too few for a list, so a full search fills it with those that score no higher
    than the first. Where too few end that low, further searches stay ever closer to the first.
    """
    if search.coverage_penalty:  # which is known only at the end, so nothing can be pruned
        return beam_search(engine, requests, search, attention=attention, n_best=n_best)
    found = beam_search(engine, requests, search, attention=attention, margin=MARGIN, n_best=1)
    for share in _SHARED:
        if not (short := [row for row, each in enumerate(found) if len(each) < n_best]):
            break
        behind = [_behind(requests[row], found[row][0], share) for row in short]
        wider = search.model_copy(update={"beam": MAX_BEAM if share else search.beam})
        batches = [[each] for each in behind] if share else [behind]  # a wide beam fills a batch
        others = [
            x for each in batches for x in beam_search(engine, each, wider, attention=attention)
        ]
        for row, more in zip(short, others, strict=True):
            first, *rest = found[row]
            known = [each.pieces for each in found[row]]
            rest += [h for h in more if h.score <= first.score and h.pieces not in known]
            found[row] = [first, *sorted(rest, key=lambda each: -each.score)][:n_best]
    return found


def _behind(request: SearchInput, first: Hypothesis, share: float) -> SearchInput:
    """A search for what scores less than `first`, and starts with this share of its pieces."""
    shared = first.pieces[: max(int(share * (len(first.pieces) - 2)), 0)]
    if len(shared) > len(request.prefix):
        request = request._replace(prefix=shared, not_next=())
    return request._replace(ceiling=first.score + _ROUNDING)
