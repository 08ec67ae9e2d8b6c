"""Which pairs make each batch. The order depends on the seed and the epoch alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rennet.config import Recipe
from rennet.tokens.ragged import Integers
from rennet.tokens.tokenizer import EncodedPairs, cut_batches


@dataclass(frozen=True)
class Mixture:
    """The examples of the main corpus come first, and then those of each addition."""

    data: EncodedPairs
    additions: Sequence[tuple[int, int]] = ()  # how many each has, and how many an epoch takes
    closes: bool = False  # the last epochs have the main corpus alone

    @property
    def main(self) -> int:
        return len(self.data) - sum(count for count, _ in self.additions)

    def rows(self, seed: int, epoch: int, *, closing: bool = False) -> Integers:
        """An addition goes on where the last epoch left it. A closing epoch has none."""
        parts, start = [np.arange(self.main)], self.main
        for count, taken in () if closing else self.additions:
            order = np.random.default_rng([seed, start]).permutation(count)
            parts.append(start + order[(epoch * taken + np.arange(min(taken, count))) % count])
            start += count
        return np.concatenate(parts)


def epoch_batches(
    mixture: Mixture, recipe: Recipe, seed: int, epoch: int, *, closing: bool = False
) -> list[Integers]:
    """Shuffled batches of pairs of about the same length, so that little is padding."""
    chance, data = np.random.default_rng([seed, epoch]), mixture.data
    rows = mixture.rows(seed, epoch, closing=closing)
    if recipe.with_replacement:
        rows = rows[chance.integers(len(rows), size=len(rows))]
    else:
        rows = rows[chance.permutation(len(rows))]
    longer = np.maximum(data.source.lengths, data.target.lengths)
    rows = rows[np.lexsort((data.target.lengths[rows], longer[rows]))]
    sizes = data.target.lengths if recipe.batch_unit == "tokens" else np.ones_like(longer)
    batches = cut_batches(rows, sizes, recipe.batch_size)
    return [batches[index] for index in chance.permutation(len(batches))]
