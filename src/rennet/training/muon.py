"""Muon's step (Jordan et al. 2024): descend along a direction whose singular values are near 1.

The cost is kept down in three ways. A matrix's short side is cut into blocks that are treated
apart. Newton-Schulz iteration runs on their small Gram matrices, so the long side enters only two
products. And the blocks of all matrices iterate together.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import torch
from torch import Tensor

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_NEWTON_SCHULZ_STEPS = 5
_BLOCK = 64


def descend(
    matrices: Sequence[Tensor], directions: Sequence[Tensor], rate: float, decay: float
) -> None:
    by_size: dict[int, list[tuple[Tensor, Tensor, float]]] = defaultdict(list)
    for matrix, direction in zip(matrices, directions, strict=True):
        stretch = max(1.0, matrix.size(0) / matrix.size(1)) ** 0.5
        for block, x in zip(_blocks(matrix), _blocks(direction), strict=True):
            by_size[len(x)].append((block, x, rate * stretch))
    for group in by_size.values():
        factors = _inverse_roots(torch.stack([x @ x.T for _, x, _ in group]))
        for (block, x, length), factor in zip(group, factors, strict=True):
            block.addmm_(factor, x, beta=1 - rate * decay, alpha=-length)


def _blocks(matrix: Tensor) -> Sequence[Tensor]:
    """Views [block, long side]."""
    wide = matrix.T if matrix.size(0) >= matrix.size(1) else matrix
    counts = range(1, max(len(wide) // _BLOCK, 1) + 1)
    return wide.chunk(max(count for count in counts if len(wide) % count == 0))


def _inverse_roots(gram: Tensor) -> Tensor:
    """For each X X^T of [N, block, block], a factor that makes the rows of X about orthonormal."""
    a, b, c = _NEWTON_SCHULZ
    square_norm = gram.diagonal(dim1=1, dim2=2).sum(1)[:, None, None] + 1e-14
    gram /= square_norm
    factors: list[Tensor] = []
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = factors[-1] @ gram @ factors[-1] if factors else gram
        factors.append(torch.baddbmm(gram, gram, gram, beta=b, alpha=c))
        factors[-1].diagonal(dim1=1, dim2=2).add_(a)
    return reduce(torch.bmm, factors) / square_norm.sqrt()
