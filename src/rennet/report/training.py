"""`report.html`: what one training did."""

from collections.abc import Sequence
from pathlib import Path

from rennet.folder import DROPPED, REPORT, Manifest
from rennet.report import charts
from rennet.report.additions import contribution
from rennet.report.advice import advice
from rennet.report.charts import History
from rennet.report.examples import best_typical_worst, quality
from rennet.report.page import settings_of, write_page
from rennet.report.verdict import SCALES, verdict_of
from rennet.scoring import Scores, score
from rennet.scoring.lengths import bands, by_length, source_lengths
from rennet.scoring.metrics import METRICS
from rennet.scoring.results import FEW_PAIRS, metrics_for, results_of
from rennet.text.annotation import ModelOutput
from rennet.training.schedule import dev_sizes

_EXAMPLES = 3  # of each kind
_KINDS = ("Best examples", "Typical examples", "Worst examples")


def write_report(
    folder: Path, manifest: Manifest, sentences: Sequence[ModelOutput], scores: Scores
) -> None:
    """`scores` are of the dev set's translations, and `sentences` are one bare pass for each."""
    references = scores.references
    bare = score([sentence.text for sentence in sentences], references)
    (result,) = results_of({"dev": scores}, metrics_for(manifest.job))
    metric, checked, history = result.headline, METRICS[manifest.run.metric], History(folder)
    lengths, unit = source_lengths([sentence.source for sentence in sentences])
    groups = bands(lengths)
    shown = best_typical_worst(quality(bare, manifest.job), lengths, _EXAMPLES)
    write_page(
        folder / REPORT,
        "training.html",
        name=folder.resolve().name,
        manifest=manifest,
        settings=settings_of(manifest),
        additions=list(map(contribution, manifest.additions)),
        dropped=(folder / DROPPED).exists(),
        pairs=len(references),
        result=result,
        signatures=result.signatures,
        few=len(references) < FEW_PAIRS,
        verdict=verdict_of(manifest),
        scales=SCALES,
        advice=advice(manifest),
        checked_pairs=min(
            dev_sizes(manifest.run)[0], manifest.pair_counts.get("dev", len(references))
        ),
        metric=metric,
        checked=checked,
        loss=charts.curves(
            {"training": history.curve("loss"), "dev": history.curve("dev_loss")},
            x_label="steps",
            y_label="loss",
        ),
        dev_score=charts.curves(
            {checked.label: history.curve("dev_score")},
            x_label="steps",
            y_label=checked.label,
            rings={
                checked.label: (manifest.run.best_step or manifest.run.steps, scores.value(checked))
            },
        ),
        by_length=charts.intervals(
            {metric.label: by_length(metric, scores.statistics(metric), groups)},
            [band.label for band in groups],
            x_label=f"{unit} in the source",
            y_label=metric.label,
        ),
        band_sizes=[len(band.rows) for band in groups],
        examples={
            kind: [(sentences[row], references[row]) for row in rows]
            for kind, rows in zip(_KINDS, shown, strict=True)
        },
    )
