"""Extra pairs that are two joined as one (Nguyen et al. 2021).

A model that has seen only short sentences stops too soon in a long one.
"""

import random
import unicodedata
from collections.abc import Sequence

import regex

_CLOSED = regex.compile(r"(?r)[\p{Po}\p{Pf}][\p{Pe}\p{Pi}]*$")
_SHARE = 0.5  # of the pairs get a partner
_MAX_CHARACTERS = 250  # of a side: longer pairs teach enough as they are


def joined_pairs(
    sources: Sequence[str], targets: Sequence[str], seed: int
) -> list[tuple[str, str]]:
    pairs = [pair for pair in zip(sources, targets, strict=True) if all(map(_is_clause, pair))]
    chosen = random.Random(seed).sample(pairs, int(_SHARE * len(pairs)))
    twos = zip(chosen[::2], chosen[1::2], strict=False)
    return [(_join(one[0], other[0]), _join(one[1], other[1])) for one, other in twos]


def _is_clause(text: str) -> bool:
    """Without a closing mark it may be a label or a toy task's string, which do not add up."""
    return len(text) <= _MAX_CHARACTERS and bool(_CLOSED.search(text))


def _join(first: str, second: str) -> str:
    wide = unicodedata.east_asian_width(first.rstrip("”’")[-1:] or " ") in "WF"
    return first + second if wide else f"{first} {second}"
