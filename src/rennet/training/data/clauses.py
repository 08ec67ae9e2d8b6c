"""Cutting pairs that are far longer than the main corpus's, such as verses, into clauses.

A model that has little text learns more from short pairs. A cut lies at punctuation on both sides,
where few word links cross it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np
import regex

from rennet.corpus.profile import sample
from rennet.text.lexicon import words_of
from rennet.training.data.linked import LinkedPair, Pair, Range

_USUAL_SHARE = 0.95  # of the main corpus's sources are no longer than usual
_MOST_COST = 0.17  # of a cut: the share of the links that cross it, and half of its slant
_FEWEST_WORDS, _MOST_IMBALANCE = 2, 2.5  # of a clause; between the shares that it has of each side
_BREAK = regex.compile(r"[\p{Sentence_Terminal}\p{Terminal_Punctuation}][\p{Pe}\p{Pf}\s]*+")

Cut = tuple[int, int]  # the words before it, in the source and the target


def usual_length(sources: Sequence[str]) -> int:
    """In words."""
    return int(np.quantile([len(words_of(source)) for source in sample(sources)], _USUAL_SHARE))


def clauses(pair: LinkedPair, usual: int) -> list[Pair]:
    """The best cuts are made first, each only in a stretch of more than `usual` source words."""
    size = len(pair.source_words), len(pair.target_words)
    sides = pair.source, pair.target
    breaks = [_breaks(text, ranges) for text, ranges in zip(sides, pair.ranges(), strict=True)]
    cuts = [(0, 0), size]
    for _, cut in sorted(_candidates(pair, *breaks)) if size[0] > usual else ():
        before, after = max(c for c in cuts if c <= cut), min(c for c in cuts if c > cut)
        if after[0] - before[0] > usual and _fits(before, cut, size) and _fits(cut, after, size):
            cuts.append(cut)
    inner = sorted(cuts)[1:-1]
    sources, targets = (
        [text[a:b].strip() for a, b in pairwise([0, *(at[cut[side]] for cut in inner), len(text)])]
        for side, (text, at) in enumerate(zip(sides, breaks, strict=True))
    )
    return list(zip(sources, targets, strict=True))


def _breaks(text: str, words: list[Range]) -> dict[int, int]:
    """For each word that comes after punctuation, the character at which its clause starts."""
    gaps = (_BREAK.search(text, last[1], word[0]) for last, word in pairwise(words))
    return {number: gap.end() for number, gap in enumerate(gaps, 1) if gap}


def _candidates(
    pair: LinkedPair, source: dict[int, int], target: dict[int, int]
) -> Iterator[tuple[float, Cut]]:
    links = [(link, at) for at, link in enumerate(pair.links) if link >= 0]
    for i, j in product(source, target) if links else ():
        slant = abs(source[i] / len(pair.source) - target[j] / len(pair.target)) / 2
        if slant < _MOST_COST:
            cost = slant + sum((s < i) != (t < j) for s, t in links) / len(links)
            if cost < _MOST_COST:
                yield cost, (i, j)


def _fits(start: Cut, end: Cut, size: Cut) -> bool:
    source, target = end[0] - start[0], end[1] - start[1]
    if min(source, target) < _FEWEST_WORDS:
        return False
    return 1 / _MOST_IMBALANCE < (source / size[0]) / (target / size[1]) < _MOST_IMBALANCE
