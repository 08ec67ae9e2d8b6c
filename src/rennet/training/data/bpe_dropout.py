"""BPE dropout (Provilkov et al. 2020): now and then, a piece is split into the two that made it."""

from dataclasses import dataclass

import numpy as np

from rennet.tokens.ragged import Integers, Ragged
from rennet.tokens.tokenizer import EncodedPairs
from rennet.tokens.word_links import UNLINKED


@dataclass(frozen=True)
class BpeDropout:
    source_halves: Integers  # [V, 2]: what each piece was merged from, or zeros
    target_halves: Integers
    rate: float

    def __call__(self, data: EncodedPairs, chance: np.random.Generator) -> EncodedPairs:
        """These pairs, with some of their pieces in two halves. A link goes to the first half."""
        source, read = self._split(data.source, self.source_halves, chance)
        target, written = self._split(data.target, self.target_halves, chance)
        if data.links is None:
            return EncodedPairs(source, target)
        links = data.links
        places = np.cumsum(read.values) - read.values - np.repeat(source.starts, read.lengths)
        moved = places[np.repeat(read.starts, links.lengths) + links.values]
        moved[links.values == UNLINKED] = UNLINKED
        return EncodedPairs(
            source, target, Ragged(np.repeat(moved, written.values), target.lengths)
        )

    def _split(
        self, side: Ragged, halves: Integers, chance: np.random.Generator
    ) -> tuple[Ragged, Ragged]:
        """The new pieces, and how many each old one has become."""
        cut = (halves[side.values, 0] > 0) & (chance.random(len(side.values)) < self.rate)
        counts = 1 + cut
        values = np.repeat(side.values, counts)
        values[np.repeat(cut, counts)] = halves[side.values[cut]].ravel()
        return Ragged(values, np.add.reduceat(counts, side.starts)), Ragged(counts, side.lengths)
