"""What would help a model most, in plain words: more time, more data, or mending the data."""

from rennet.corpus.profile import FEW_PAIRS
from rennet.folder import Manifest
from rennet.report.verdict import verdict_of
from rennet.training.recipe import MOST_MEMBERS

_SOLVED, _FEWEST_DEV_PAIRS = 99.0, 100  # exact matches in percent, and of how many
_FEW_EPOCHS, _MANY_EPOCHS = 12, 30  # docs/recipe.md shows what further epochs bring
_LATE = 0.7  # of the steps
_FEW_STEPS = 100  # so early, a model may ignore its source on sound data too

_ALIGNMENT = "check the alignment with “rennet inspect DATA --pairs”"


def advice(manifest: Manifest) -> str:
    verdict = verdict_of(manifest)
    if verdict.failed:
        return _for_a_failure(manifest)
    if not manifest.run.finished:
        return "Run the same command with --resume to go on."
    doubt = f" So small a gain can also come from misaligned pairs: {_ALIGNMENT}."
    return _time_or_data(manifest) + doubt * verdict.faint


def _for_a_failure(manifest: Manifest) -> str:
    run = manifest.run
    if run.steps < _FEW_STEPS or not run.finished:
        more = "Give it a larger budget" if run.finished else "Go on with --resume"
        return f"It may be too early. {more}, and if this stays, {_ALIGNMENT}."
    own_doing = manifest.settings.preset != "fast" or manifest.settings.model.has_plugin
    cure = "more steps, or other settings" if own_doing else "more pairs or more steps"
    return (
        f"The pairs may be misaligned, and then more time cannot help: {_ALIGNMENT}. If each "
        f"source stands beside its own translation, it needs {cure}."
    )


def _time_or_data(manifest: Manifest) -> str:
    run, pairs = manifest.run, manifest.pair_counts.get("training", 0)
    epochs, scores = 0 if run.sample else run.epoch, manifest.scores
    seen = f"{epochs:,} or {epochs + 1:,} times" if epochs else "once at most"
    exact = 100 - float(scores["wer"]) if "wer" in scores else float(scores.get("exact", 0))
    if exact >= _SOLVED and float(scores["pairs"]) >= _FEWEST_DEV_PAIRS:
        return "Neither more time nor more data can show a gain: the dev set is as good as solved."
    stalled = run.best_step < _LATE * run.steps
    why = "the dev score stopped improving" if stalled else f"each pair was seen {seen}"
    if epochs >= _FEW_EPOCHS and (bought := _what_minutes_buy(manifest)):
        return f"More data would help most: {why}. More --minutes would help a little, {bought}."
    if epochs >= _FEW_EPOCHS and stalled:
        return f"More data would help, and more time would not: {why}."
    if epochs >= _MANY_EPOCHS:
        return f"More data would help, and more time hardly: {why}."
    if epochs >= _FEW_EPOCHS:
        return f"More data would help most, and more time a little: {why}."
    if pairs < FEW_PAIRS:
        return f"More data would help, and so would more time: each pair was seen {seen}."
    return f"More time would help: each pair was seen {seen}. Try three times the budget."


def _what_minutes_buy(manifest: Manifest) -> str | None:
    """What the recipe turns to when further epochs bring little. Other presets only get epochs."""
    settings = manifest.settings
    if settings.preset != "fast" or "init" in manifest.run.data:
        return None
    unused = {
        "consistency training": manifest.job == "sentences" and not settings.recipe.consistency,
        "more members of an ensemble": settings.model.members < MOST_MEMBERS[manifest.job],
    }
    names = " and then ".join(name for name, is_unused in unused.items() if is_unused)
    return f"as the default recipe spends them on {names}" if names else None
