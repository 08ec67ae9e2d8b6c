"""Extra pairs that are two joined as one (Nguyen et al. 2021).

A model that has seen only short sentences stops too soon in a long one.
"""

import random
from collections.abc import Sequence

_SHARE = 0.5  # of the pairs get a partner
_MAX_CHARACTERS = 250  # of a side: longer pairs teach enough as they are


def joined_pairs(
    sources: Sequence[str], targets: Sequence[str], seed: int
) -> list[tuple[str, str]]:
    short = [
        pair
        for pair in zip(sources, targets, strict=True)
        if max(map(len, pair)) <= _MAX_CHARACTERS
    ]
    chosen = random.Random(seed).sample(short, int(_SHARE * len(short)))
    twos = zip(chosen[::2], chosen[1::2], strict=False)
    return [(f"{one[0]} {other[0]}", f"{one[1]} {other[1]}") for one, other in twos]
