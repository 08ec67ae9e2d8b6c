import random

import numpy as np
import pytest

import rennet
from rennet.presets import PRESETS, read_config, recipe_steps, resolve


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_trains_saves_and_translates_anything_on_both_engines(
    preset, pairs, tiny, tmp_path
):
    rennet.train(pairs[:40], tmp_path, preset=preset, config=tiny, steps=4, quiet=True)
    lines = [pairs[0][0], "Un mot inconnu", "chat " * 200]
    in_int8, on_onnx, on_torch = (
        [each.text for each in rennet.load(tmp_path, **how).translate(lines, beam=2, raw=True)]
        for how in ({}, {"exact": True}, {"engine": "torch"})
    )
    assert on_onnx[:2] == on_torch[:2]
    assert all(in_int8 + on_onnx + on_torch)


def test_attention_learns_to_reverse_and_looks_along_the_anti_diagonal(tmp_path):
    chance, words = random.Random(0), [letter * 3 for letter in "abcdefghijklmnopqrst"]
    rows = [chance.sample(words, chance.randint(5, 8)) for _ in range(2050)]
    pairs = [(" ".join(row), " ".join(row[::-1])) for row in rows]
    config = {
        "model": {"embedding_size": 32, "hidden_size": 32, "dropout": 0},
        "text": {"units": "words"},
        "recipe": {"batch_size": 400, "muon_rate": 0.03, "learning_rate": 0.02},
    }
    found = {
        score: rennet.train(
            pairs[50:],
            tmp_path / score,
            preset="bahdanau",
            attention=score,
            config=config,
            steps=200,
            quiet=True,
        ).translate([source for source, _ in pairs[:50]], raw=True, attention=True)
        for score in ("bahdanau", "none")
    }
    right = {
        score: np.mean([each.text == pair[1] for each, pair in zip(results, pairs, strict=False)])
        for score, results in found.items()
    }
    assert right["bahdanau"] >= 0.9 > 0.6 > right["none"]
    peaks = [np.fliplr(each.attention[:-1, :-1]).argmax(1) for each in found["bahdanau"]]
    assert np.concatenate([peak == np.arange(len(peak)) for peak in peaks]).mean() > 0.9


def test_the_tutorial_has_both_its_recipes_and_ours():
    sgd, adam, muon = (
        resolve({"preset": "tutorial", "recipe": {"optimizer": name}})
        for name in ("sgd", "adam", "muon")
    )
    assert sgd == resolve({"preset": "Tutorial"})
    assert (sgd.recipe.learning_rate, recipe_steps(sgd)) == (0.01, 20_000)
    assert (adam.recipe.learning_rate, recipe_steps(adam)) == (0.001, 75_000)
    assert (adam.recipe.batch_size, adam.recipe.loss_per) == (1, "sentence")
    assert (muon.recipe, muon.model) == (resolve({}).recipe, sgd.model)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"preset": "transformer"}, "no preset 'transformer'"),
        ({"model": {"hiden_size": 8}}, "model.hiden_size is not a setting"),
        ({"dropout": 0.1}, "dropout is not a setting"),
        ({"model": 3}, "model: Input should be"),
        ({"model": {"dropout": 1.5}}, "model.dropout: Input should be less than 1"),
        ({"model": {"input_feeding": True}}, 'input_feeding needs wiring = "after"'),
        ({"model": {"attention": "additive", "heads": 4}}, "heads above 1"),
        ({"model": {"attention": "none", "first_state": "zero"}}, "never sees the source"),
        ({"preset": "tutorial", "model": {"decoder_layers": 2}}, "as many encoder_layers"),
        ({"text": {"classic_subset": True}}, "classic_subset needs"),
        ({"model": {"attention": "none"}, "search": {"coverage_penalty": 1}}, "coverage_penalty"),
    ],
)
def test_nonsense_is_refused_by_name(overrides, message):
    with pytest.raises(rennet.Error, match=message):
        resolve(overrides)


def test_a_settings_file_may_come_from_windows(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text("[model]\r\ncell = 'gru'\r\n", encoding="utf-16", newline="")
    assert read_config(path) == {"model": {"cell": "gru"}}
    path.write_text("[model\n")
    with pytest.raises(rennet.Error, match="line 1"):
        read_config(path)
