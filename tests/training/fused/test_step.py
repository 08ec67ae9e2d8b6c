"""The kernels against PyTorch's autograd, on the same weights and under the same dropout masks."""

import copy
import math

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from rennet.config import Recipe
from rennet.model import Seq2Seq, layers
from rennet.tokens.ragged import Ragged
from rennet.tokens.reserved import END, PAD
from rennet.tokens.tokenizer import EncodedPairs
from rennet.training.distributed import Ranks
from rennet.training.fused import scalars, step
from rennet.training.fused.passes import Pass
from rennet.training.loss import Batch, Objective, Sample
from rennet.training.optimizer import Optimizer
from rennet.training.step import AutogradStep, one_core_threads, torch_settings

PIECES, CPU = 40, Ranks(torch.device("cpu"))
SAMPLE = Sample(torch.arange(30), torch.linspace(-1, 0, 30))


def pairs(count=9, linked=True):
    chance = np.random.default_rng(0)
    sources, targets = (
        [[*chance.integers(3, 30, size), END] for size in chance.permutation(count) % 11]
        for _ in range(2)
    )
    links = [
        chance.integers(-1, len(s) * linked, len(t)) for s, t in zip(sources, targets, strict=True)
    ]
    return EncodedPairs(Ragged.of(sources), Ragged.of(targets), Ragged.of(links))


def make(**settings):
    torch.manual_seed(0)
    model = Seq2Seq.from_preset(
        "fast", PIECES, PIECES, **{"hidden_size": 24, "dropout": 0} | settings
    )
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return model


def both(model, recipe, in_bfloat16=False):
    other = copy.deepcopy(model)
    cores = one_core_threads()
    fused = step.FusedStep(other, Optimizer(other, recipe), recipe, CPU, in_bfloat16, cores)
    return fused, AutogradStep(model, Optimizer(model, recipe), recipe, CPU, False), other


def gradients(model):
    return {name: each.grad for name, each in model.named_parameters()}


@pytest.fixture(autouse=True)
def _two_threads(monkeypatch):
    monkeypatch.setattr(step, "_FEWEST_PIECES", 5)
    with torch_settings(2):
        yield


@pytest.mark.parametrize("sample", [None, SAMPLE], ids=["all pieces", "sampled"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"encoder_layers": 1, "decoder_layers": 1}, {"encoder_layers": 3, "decoder_layers": 3},
     {"alignment_head": False, "heads": 2}, {"hidden_size": 136}],
    ids=str,
)  # fmt: skip
def test_loss_and_gradients_are_those_of_autograd(settings, sample, monkeypatch):
    monkeypatch.setattr(step, "_MOST_PIECES", 15)
    model = make(**settings)
    fused, plain, _ = both(model, Recipe())
    found, expected = (each.backward(pairs(), sample, [1], 1.0) for each in (fused, plain))
    assert found == pytest.approx(expected, rel=1e-4)
    torch.testing.assert_close(fused.gradients, gradients(model), atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("data", [pairs(1), pairs(linked=False)], ids=["end symbols", "no links"])
def test_odd_batches(data):
    fused, plain, _ = both(model := make(), Recipe())
    for each in (fused, plain):
        each.backward(data, None, [1], 1.0)
    torch.testing.assert_close(fused.gradients, gradients(model), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("consistency", [0, 0.7])
@pytest.mark.parametrize("per", ["token", "sentence"])
def test_with_the_same_masks_dropout_gives_the_same_gradients(per, consistency, monkeypatch):
    drawn, draw = [], Pass._mask

    def noted(self, place, text):
        noise, offsets = draw(self, place, text)
        places, _ = text.places(np.arange(len(text)))
        drawn.append(torch.from_numpy(noise[offsets[places][..., None] + np.arange(24)]))
        return noise, offsets

    def replayed(shape, *_):
        return torch.cat([drawn.pop(0) for _ in range(shape[-1] // 24)], -1)[:, : shape[1]]

    monkeypatch.setattr(Pass, "_mask", noted)
    monkeypatch.setattr(layers, "dropout_mask", replayed)
    monkeypatch.setattr(step, "_FEWEST_PIECES", 1000)
    fused, plain, _ = both(
        model := make(dropout=0.3, dropout_mask=per), Recipe(consistency=consistency)
    )
    data = pairs().only(pairs().target.lengths.argsort(stable=True))
    found = fused.backward(data, None, [1], 1.0)
    assert torch.cat([mask.flatten() for mask in drawn]).eq(0).float().mean() == pytest.approx(
        0.3, abs=0.05
    )
    assert plain.backward(data, None, [1], 1.0) == pytest.approx(found, rel=1e-4)
    halved = {name: each / (2 if consistency else 1) for name, each in fused.gradients.items()}
    torch.testing.assert_close(halved, gradients(model), atol=1e-3, rtol=1e-3)
    assert not drawn


def test_consistency_is_each_copys_cross_entropy_with_the_other():
    model, batch = (
        make(dropout=0.3),
        Batch.of(pairs(), np.arange(9), CPU.device)._replace(links=None),
    )
    torch.manual_seed(1)
    found = torch.autograd.grad(Objective(model, 0.1, 0.7)(batch)[0], model.decoder.output.bias)
    torch.manual_seed(1)
    source, target = batch.source.repeat(2, 1), batch.target.repeat(2, 1)
    logits = model.decoder.logits(model.force(source, target)[0].features)[target != PAD]
    other = logits.detach().softmax(-1).roll(len(logits) // 2, 0)
    loss = F.cross_entropy(logits, target[target != PAD], label_smoothing=0.1, reduction="sum")
    loss += 0.7 * F.cross_entropy(logits, other, reduction="sum")
    torch.testing.assert_close(found, torch.autograd.grad(loss / 2, model.decoder.output.bias))


def test_bfloat16_products_stay_close():
    fused, plain, _ = both(model := make(), Recipe(), in_bfloat16=True)
    for each in (fused, plain):
        each.backward(pairs(), SAMPLE, [1], 1.0)
    errors = [(fused.gradients[n] - g).norm() / g.norm() for n, g in gradients(model).items()]
    assert 1e-4 < max(errors) < 0.05


@pytest.mark.parametrize("clip_norm", [0, 0.1])
def test_some_updates_give_the_same_weights(clip_norm):
    fused, plain, updated = both(model := make(), Recipe(clip_norm=clip_norm))
    for number in range(3):
        for each in (fused, plain):
            each.backward(pairs(9 + number), SAMPLE, [number], 0.02)
            each.update(0.5)
    assert not torch.allclose(
        updated.decoder.readout.weight, make().decoder.readout.weight, atol=1e-3
    )
    torch.testing.assert_close(updated.state_dict(), model.state_dict(), atol=2e-4, rtol=0)


def test_a_weight_that_is_not_a_number_shows_in_the_loss():
    fused, _, model = both(make(), Recipe())
    model.encoder.layers[0].norm.bias.data[0] = math.nan
    assert math.isnan(fused.backward(pairs(), None, [1], 1.0))


def test_the_exponential():
    points = np.linspace(-79, 79, 301, dtype=np.float32)
    np.testing.assert_allclose([scalars.exp(x) for x in points] / np.exp(points), 1, rtol=2e-5)
