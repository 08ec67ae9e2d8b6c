import pytest

from rennet.folder import BUNDLED, read_manifest
from rennet.presets import resolve
from rennet.report.advice import advice

CLASSIC = {"preset": "luong"}
SPENT = {"model": {"members": 4}, "recipe": {"consistency": 1}}
BLIND = {"chrf": 12, "source_gain": 0.1, "source_gain_low": -0.4, "source_gain_high": 0.6}


def advised(*, pairs=20_000, scores=(), settings=CLASSIC, job="sentences", **run):
    manifest = read_manifest(BUNDLED)
    changes = {"pair_counts": {"training": pairs}, "scores": {"pairs": 500} | dict(scores)}
    usual = {"steps": 100, "best_step": 100, "data": {}}
    changes["run"] = manifest.run.model_copy(update=usual | run)
    return advice(manifest.model_copy(update=changes | {"settings": resolve(settings), "job": job}))


@pytest.mark.parametrize(
    ("pairs", "epochs", "best_step", "scores", "said"),
    [
        (20_000, 0, 100, {"exact": 5}, "More time would help: each pair was seen once at most"),
        (20_000, 5, 50, {"exact": 5}, "More time would help: each pair was seen 5 or 6 times"),
        (20_000, 20, 100, {"exact": 5}, "More data would help most"),
        (200, 5, 100, {"exact": 5}, "and so would more time"),
        (25, 80, 100, {"exact": 100, "pairs": 1}, "More data would help"),
        (20_000, 20, 40, {"wer": 20}, "more time would not"),
        (20_000, 80, 100, {"wer": 20}, "more time hardly"),
        (20_000, 5, 100, {"wer": 0.2}, "Neither"),
    ],
)
def test_advice_follows_from_the_run(pairs, epochs, best_step, scores, said):
    assert said in advised(pairs=pairs, epoch=epochs, best_step=best_step, scores=scores)


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ({"settings": {}}, "on consistency training and then more members"),
        ({"settings": {}, "best_step": 10}, "on consistency training"),
        ({"settings": {"recipe": {"consistency": 1}}}, "on more members"),
        ({"settings": {"model": {"members": 4}}, "job": "words"}, "on more members"),
        ({"settings": SPENT}, "more time hardly"),
        ({"settings": {}, "data": {"init": "0"}}, "more time hardly"),
    ],
)
def test_time_is_written_off_only_when_it_has_nothing_left_to_buy(case, said):
    assert said in advised(epoch=80, **case)


def test_a_model_that_ignores_its_source_is_not_promised_that_time_helps():
    assert "misaligned" in advised(scores=BLIND, epoch=2)
    assert "too early" in advised(scores=BLIND, steps=5)
    assert "misaligned" in advised(scores=BLIND | {"source_gain": 3, "source_gain_low": 2})
    assert "misaligned" not in advised(scores=BLIND | {"source_gain": 9, "source_gain_low": 8})
