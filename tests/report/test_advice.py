import pytest

from rennet.folder import BUNDLED, read_manifest
from rennet.report.advice import advice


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
    manifest = read_manifest(BUNDLED)
    done = {"epoch": epochs, "steps": 100, "best_step": best_step}
    changes = {"pair_counts": {"training": pairs}, "scores": {"pairs": 500} | scores}
    changes["run"] = manifest.run.model_copy(update=done)
    assert said in advice(manifest.model_copy(update=changes))
