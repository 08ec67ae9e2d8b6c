"""What a training run says before and after its progress."""

from pathlib import Path

from rennet import folder
from rennet.config import Settings
from rennet.corpus.profile import FEW_PAIRS
from rennet.corpus.split import Split
from rennet.errors import Error
from rennet.folder import Manifest, Run
from rennet.report.additions import contribution
from rennet.report.advice import advice
from rennet.report.verdict import verdict_of
from rennet.scoring.metrics import METRICS
from rennet.training.progress import Progress, duration
from rennet.training.recipe import MOST_EPOCHS, Rule
from rennet.workflows.train.request import describe

_FEW_STEPS = 10


def say_data(progress: Progress, split: Split, *, adapting: bool) -> None:
    counts = split.report.counts()
    parts = ", ".join(f"{count:,} {name}" for name, count in counts.items() if name != "read")
    progress.say(f"Read {counts['read']:,} pairs: {parts}.")
    if not split.holds_out:
        progress.say("So few are all trained on. The scores say only how well they were learnt.")
    for warning in split.report.warnings:
        progress.say(warning, "yellow")
    usable = len(split.train) + len(split.dev)
    if usable < FEW_PAIRS and not adapting:
        advice = "A useful translator needs some thousands."
        progress.say(f"{usable:,} pairs are too few to trust the result. {advice}", "yellow")


def say_budget(progress: Progress, run: Run, rule: Rule, *, chosen: bool) -> None:
    reason = ", chosen for this corpus (--minutes N sets a time instead)" if chosen else ""
    if run.sample:
        reason = f", which is time for about {run.sample:,} of the pairs, taken evenly from all"
    if run.budget.minutes and rule.epochs >= MOST_EPOCHS:
        reason = f", or less: {MOST_EPOCHS} epochs are all that a corpus can use"
    progress.say(f"Budget: {describe(run.budget)}{reason}.")


def say_recipe(progress: Progress, rule: Rule, settings: Settings) -> None:
    for line in rule.explained(settings):
        progress.say(f"  {line}")


def say_result(progress: Progress, path: Path, manifest: Manifest, seconds: float) -> None:
    scores, run = manifest.scores, manifest.run
    figures = ", ".join(
        f"{METRICS[key].label} {scores[key]:.1f}" for key in METRICS if key in scores
    )
    pairs = f"{scores['pairs']:,.0f} dev pair{'s' * (scores['pairs'] != 1)}"
    progress.say(
        f"Done in {duration(seconds)}. Kept step {run.best_step:,} of {run.steps:,}, "
        f"the best by dev {METRICS[run.metric].label}."
    )
    if run.budget.minutes and run.steps < _FEW_STEPS:
        progress.say("That left next to no time for learning. Give more --minutes.", "yellow")
    progress.say(f"The saved model, on {pairs}: {figures}.", "bold")
    verdict = verdict_of(manifest)
    progress.say(f"{verdict.headline} {verdict.evidence}", "yellow" if verdict.failed else "")
    progress.say(advice(manifest))
    progress.say(f"Report: {path / folder.REPORT}")


def stopped_message(path: Path) -> str:
    try:
        steps = folder.read_manifest(path).run.steps
    except Error:
        return "Stopped before anything was saved."
    report = f", with a {folder.REPORT}" if (path / folder.REPORT).exists() else ""
    return f"Stopped. {path} is saved at step {steps}{report}."


def say_additions(progress: Progress, manifest: Manifest) -> None:
    for addition in manifest.additions:
        progress.say(contribution(addition), *["yellow"] * (not addition.helps))
