"""Several variants, trained on one split, on one page."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from markupsafe import Markup

from rennet.files import atomic_write
from rennet.folder import Manifest
from rennet.report import charts
from rennet.report.charts import History
from rennet.report.page import settings_of, write_page
from rennet.scoring.bootstrap import Estimate
from rennet.scoring.lengths import Band, bands, by_length, source_lengths
from rennet.scoring.metrics import METRICS, Metric
from rennet.scoring.results import Result, verdict
from rennet.text.annotation import ModelOutput

PAGE, FIGURES = "report.html", "results.json"


@dataclass(frozen=True)
class Variant:
    name: str  # also that of its folder
    manifest: Manifest
    examples: Sequence[ModelOutput]  # its translations of the rows that are shown


@dataclass(frozen=True)
class Comparison:
    variants: Sequence[Variant]
    results: Sequence[Result]  # one for each variant
    sources: Sequence[str]
    shown: Sequence[int]  # rows of the dev set

    @property
    def metric(self) -> Metric:
        return self.results[0].headline

    @cached_property
    def bands(self) -> list[Band]:
        return bands(source_lengths(self.sources)[0])

    @cached_property
    def by_length(self) -> dict[str, list[Estimate]]:
        return {
            result.name: by_length(self.metric, result.scores.statistics(self.metric), self.bands)
            for result in self.results
        }


def write_comparison(folder: Path, comparison: Comparison, notes: Sequence[str]) -> None:
    """The page, and its figures as JSON."""
    variants, results, metric = comparison.variants, comparison.results, comparison.metric
    first, unit = variants[0].manifest, source_lengths(comparison.sources)[1]
    references = results[0].scores.references
    write_page(
        folder / PAGE,
        "comparison.html",
        names=[variant.name for variant in variants],
        job=first.job,
        seed=first.run.seed,
        budget=first.run.budget.model_dump(exclude_none=True),
        pairs=len(references),
        warnings=notes,
        rows=list(zip(variants, results, strict=True)),
        metric=metric,
        best={each: _best(each, results) for each in results[0].estimates},
        verdict=verdict,
        signatures=results[0].signatures,
        curves=_curves(folder, variants),
        unit=unit,
        bands=comparison.bands,
        by_length=comparison.by_length,
        by_length_chart=charts.intervals(
            comparison.by_length,
            [band.label for band in comparison.bands],
            x_label=f"{unit} in the source",
            y_label=metric.label,
        ),
        examples=[
            (comparison.sources[row], references[row], [each.examples[at] for each in variants])
            for at, row in enumerate(comparison.shown)
        ],
        differing=_differing([variant.manifest for variant in variants]),
    )
    _write_figures(folder / FIGURES, comparison, unit)


def _best(metric: Metric, results: Sequence[Result]) -> float | None:
    """None if all are level."""
    values = [result.estimates[metric].value for result in results]
    return (max if metric.higher_is_better else min)(values) if np.ptp(values) else None


def _curves(folder: Path, variants: Sequence[Variant]) -> dict[str, Markup]:
    histories = {variant.name: History(folder / variant.name) for variant in variants}
    score = f"Dev {METRICS[variants[0].manifest.run.metric].label}"
    return {
        title: charts.curves(
            {name: history.curve(column, along) for name, history in histories.items()},
            x_label="steps" if along == "step" else along,
            y_label=title,
        )
        for title, column, along in (
            (f"{score} by steps", "dev_score", "step"),
            (f"{score} by time", "dev_score", "seconds"),
            ("Training loss", "loss", "step"),
            ("Dev loss", "dev_loss", "step"),
        )
    }


def _differing(manifests: Sequence[Manifest]) -> dict[str, list[str]]:
    flat = [
        {"preset": json.dumps(manifest.settings.preset)}
        | {
            f"{section}.{name}": value
            for section, values in settings_of(manifest).items()
            for name, value in values.items()
        }
        for manifest in manifests
    ]
    table = {name: [each.get(name, "") for each in flat] for settings in flat for name in settings}
    return {name: values for name, values in table.items() if len(set(values)) > 1}


def _write_figures(path: Path, comparison: Comparison, unit: str) -> None:
    rows = [
        result.as_json()
        | variant.manifest.run.model_dump(include={"parameters", "steps", "seconds"})
        | {
            "by_length": [
                {"shortest": band.shortest, "longest": band.longest, "pairs": len(band.rows)}
                | asdict(estimate)
                for band, estimate in zip(
                    comparison.bands, comparison.by_length[variant.name], strict=True
                )
            ]
        }
        for variant, result in zip(comparison.variants, comparison.results, strict=True)
    ]
    figures = {"metric": comparison.metric.name, "length_unit": unit, "variants": rows}
    with atomic_write(path) as file:
        file.write(json.dumps(figures, indent=2).encode() + b"\n")
