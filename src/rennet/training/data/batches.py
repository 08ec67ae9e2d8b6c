"""Which pairs make each batch. The order depends on the seed and the epoch alone."""

import numpy as np

from rennet.config import Recipe
from rennet.tokens.ragged import Integers
from rennet.tokens.tokenizer import EncodedPairs, cut_batches


def epoch_batches(data: EncodedPairs, recipe: Recipe, seed: int, epoch: int) -> list[Integers]:
    """Shuffled batches of pairs of about the same length, so that little is padding."""
    chance = np.random.default_rng([seed, epoch])
    if recipe.with_replacement:
        rows = chance.integers(len(data), size=len(data))
    else:
        rows = chance.permutation(len(data))
    longer = np.maximum(data.source.lengths, data.target.lengths)
    rows = rows[np.lexsort((data.target.lengths[rows], longer[rows]))]
    sizes = data.target.lengths if recipe.batch_unit == "tokens" else np.ones_like(longer)
    batches = cut_batches(rows, sizes, recipe.batch_size)
    return [batches[index] for index in chance.permutation(len(batches))]
