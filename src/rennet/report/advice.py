"""Whether more time or more data would help a finished model, in plain words."""

from rennet.corpus.profile import FEW_PAIRS
from rennet.folder import Manifest

_SOLVED, _FEWEST_DEV_PAIRS = 99.0, 100  # exact matches in percent, and of how many
_FEW_EPOCHS, _MANY_EPOCHS = 12, 30  # docs/recipe.md shows what further epochs bring
_LATE = 0.7  # of the steps


def advice(manifest: Manifest) -> str:
    run, pairs = manifest.run, manifest.pair_counts.get("training", 0)
    epochs, scores = 0 if run.sample else run.epoch, manifest.scores
    seen = f"{epochs:,} or {epochs + 1:,} times" if epochs else "once at most"
    exact = 100 - float(scores["wer"]) if "wer" in scores else float(scores.get("exact", 0))
    if exact >= _SOLVED and float(scores["pairs"]) >= _FEWEST_DEV_PAIRS:
        return "Neither more time nor more data can show a gain: the dev set is as good as solved."
    if run.best_step < _LATE * run.steps and epochs >= _FEW_EPOCHS:
        return "More data would help, and more time would not: the dev score stopped improving."
    if epochs >= _MANY_EPOCHS:
        return f"More data would help, and more time hardly: each pair was seen {seen}."
    if epochs >= _FEW_EPOCHS:
        return f"More data would help most, and more time a little: each pair was seen {seen}."
    if pairs < FEW_PAIRS:
        return f"More data would help, and so would more time: each pair was seen {seen}."
    return f"More time would help: each pair was seen {seen}. Try three times the budget."
