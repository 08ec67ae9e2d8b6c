"""`rennet info`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rennet.cli.options import ModelArgument, Plugin
from rennet.plugins import with_plugins

if TYPE_CHECKING:
    from rennet.config import Architecture
    from rennet.folder import SavedModel


@with_plugins
def command(model: ModelArgument = None, plugin: Plugin = None) -> None:
    """Describe a model: its languages, shape, training and scores."""
    from rennet.folder import open_model

    for name, value in _facts(open_model(model)):
        print(f"{name:<12}" + "".join(c if c.isprintable() else "�" for c in value))


def _facts(saved: "SavedModel") -> Iterator[tuple[str, str]]:
    from rennet.folder import CARD
    from rennet.report.additions import contribution
    from rennet.scoring.metrics import METRICS

    manifest, run, scores = saved.manifest, saved.manifest.run, saved.manifest.scores
    settings = manifest.settings
    languages = manifest.languages
    yield "Folder", f"{saved.path} (format {manifest.format})"
    back = ", and back with --reverse" * manifest.both_ways
    yield "Languages", " to ".join(language or "unnamed" for language in languages) + back
    yield "Job", manifest.job
    yield "Preset", f"{settings.preset}, {run.parameters:,} parameters"
    yield "Shape", _shape(settings.model)
    yield "Vocabulary", f"{len(saved.source):,} and {len(saved.target):,} {settings.text.units}"
    yield "Pairs", ", ".join(f"{count:,} {name}" for name, count in manifest.pair_counts.items())
    yield from (("Added", contribution(addition)) for addition in manifest.additions)
    state = "finished" if run.finished else f"unfinished ({run.progress:.0%}): go on with --resume"
    yield "Training", f"{run.steps:,} steps in {run.seconds / 60:.1f} minutes, {state}"
    if run.best_step:
        yield "Weights", f"of step {run.best_step:,}, the best by dev {METRICS[run.metric].label}"
    if figures := [f"{METRICS[key].label} {scores[key]:.1f}" for key in METRICS if key in scores]:
        yield "Dev scores", f"{', '.join(figures)}, on {scores['pairs']:,.0f} pairs"
    if "bleu_signature" in scores:
        yield "Signature", str(scores["bleu_signature"])
    if (saved.path / CARD).is_file():
        yield "Card", str(saved.path / CARD)


def _shape(config: "Architecture") -> str:
    layers = f"{config.encoder_layers}+{config.decoder_layers} {config.cell.upper()} layers"
    heads = f", {config.heads} heads" if config.heads > 1 else ""
    members = f"an ensemble of {config.members}, each " if config.members > 1 else ""
    return (
        f"{members}{layers} of {config.hidden_size}, bidirectional: {config.bidirectional}, "
        f"attention: {config.attention}{heads}, wiring: {config.wiring}"
    )
