import copy

import pytest
import torch

from rennet.config import Recipe
from rennet.training.optimizer import Optimizer, descend
from rennet.training.schedule import learning_rate_share


def orthogonalise(direction):
    matrix, stretch = torch.zeros_like(direction), max(1, len(direction) / len(direction.T)) ** 0.5
    descend([matrix], [direction], rate=1.0, decay=0.0)
    return -matrix / stretch


@pytest.mark.parametrize("shape", [(64, 16), (16, 64), (512, 64), (7, 30)])
def test_singular_values_come_near_one_and_keep_their_vectors(shape):
    matrix = torch.randn(shape, generator=torch.Generator().manual_seed(0)) * 1e-4
    u, _, vh = torch.linalg.svd(matrix, full_matrices=False)
    inner = u.T @ orthogonalise(matrix) @ vh.T
    assert 0.6 < inner.diagonal().min() <= inner.diagonal().max() < 1.3
    assert (inner - inner.diagonal().diag()).abs().max() < 1e-2


def test_a_large_matrix_is_taken_in_blocks_and_decays():
    matrix, direction = torch.randn(2, 512, 128, generator=torch.Generator().manual_seed(0))
    apart = torch.cat([orthogonalise(block) for block in direction.chunk(2, 1)], 1)
    expected = 0.95 * matrix - 0.1 * 2 * apart
    descend([matrix], [direction], rate=0.1, decay=0.5)
    torch.testing.assert_close(matrix, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("matrix", [torch.zeros(512, 256), torch.ones(512, 256)])
def test_a_gradient_of_low_rank_stays_bounded(matrix):
    assert torch.linalg.matrix_norm(orthogonalise(matrix), 2) < 2


@pytest.mark.parametrize(("name", "kind"), [("sgd", torch.optim.SGD), ("adam", torch.optim.Adam)])
def test_the_classic_optimisers_are_pytorchs(name, kind):
    ours, x = torch.nn.Linear(4, 3), torch.randn(5, 4)
    theirs = copy.deepcopy(ours)
    recipe = Recipe(optimizer=name, learning_rate=0.01, betas=(0.9, 0.999), weight_decay=0)
    optimizer, reference = Optimizer(ours, recipe), kind(theirs.parameters(), lr=0.01)
    for _ in range(5):
        reference.zero_grad()
        for model in (ours, theirs):
            model(x).square().sum().backward()
        optimizer.step(1.0)
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_schedules():
    def shares(decay, steps):
        return [
            learning_rate_share(Recipe(decay=decay, warmup_steps=100), n, n / 1100) for n in steps
        ]

    assert shares("none", (49, 1099)) == [0.5, 1]
    assert shares("linear", (49, 330, 715, 1100)) == pytest.approx([0.5, 1, 0.5, 0])
    assert shares("cubic", (49, 100, 600, 1100)) == pytest.approx([0.5, 1, 0.125, 0])
