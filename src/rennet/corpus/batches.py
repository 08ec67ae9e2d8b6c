"""Which pairs make each batch. The order depends on the seed and the epoch alone."""

import numpy as np

from rennet.config import Recipe
from rennet.corpus.encoded import Encoded
from rennet.corpus.ragged import Integers


def epoch_batches(data: Encoded, recipe: Recipe, seed: int, epoch: int) -> list[Integers]:
    """Shuffled batches of pairs of about the same length, so that little is padding."""
    chance = np.random.default_rng([seed, epoch])
    if recipe.with_replacement:
        rows = chance.integers(len(data), size=len(data))
    else:
        rows = chance.permutation(len(data))
    longer = np.maximum(data.source.lengths, data.target.lengths)
    rows = rows[np.lexsort((data.target.lengths[rows], longer[rows]))]
    sizes = data.target.lengths if recipe.batch_unit == "tokens" else np.ones_like(longer)
    batches = cut(rows, sizes, recipe.batch_size)
    return [batches[index] for index in chance.permutation(len(batches))]


def cut(rows: Integers, sizes: Integers, limit: int) -> list[Integers]:
    """Runs of rows whose sizes add up to about `limit`."""
    before = np.cumsum(sizes[rows]) - sizes[rows]
    return np.split(rows, np.flatnonzero(np.diff(before // limit)) + 1)


def by_length(data: Encoded, tokens: int) -> list[Integers]:
    """Every pair once, for scoring."""
    longer = np.maximum(data.source.lengths, data.target.lengths)
    return cut(np.argsort(longer, kind="stable"), longer, tokens)
