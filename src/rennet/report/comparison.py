"""Several variants, trained on one split, on one page."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from markupsafe import Markup

from rennet.files import atomic_write
from rennet.folder import Manifest
from rennet.report import charts
from rennet.report.charts import History
from rennet.report.page import render, settings_of, write_page
from rennet.report.verdict import verdict_of
from rennet.scoring.bootstrap import Estimate
from rennet.scoring.lengths import Band, bands, by_length, source_lengths
from rennet.scoring.metrics import METRICS, Metric
from rennet.scoring.results import Result
from rennet.text.annotation import ModelOutput
from rennet.training.schedule import dev_sizes

PAGE, FIGURES = "report.html", "results.json"


@dataclass(frozen=True)
class Variant:
    name: str  # also that of its folder
    manifest: Manifest
    examples: Sequence[ModelOutput]  # its translations of the rows that are shown


@dataclass(frozen=True)
class Comparison:
    folder: Path
    variants: Sequence[Variant]
    results: Sequence[Result]  # one for each variant
    sources: Sequence[str]
    shown: Sequence[int]  # rows of the dev set
    notes: Sequence[str]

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

    @property
    def unit(self) -> str:
        return source_lengths(self.sources)[1]

    @property
    def figures(self) -> list[dict[str, Any]]:
        """A row of `results.json` for each variant."""
        return [
            result.as_json()
            | variant.manifest.run.model_dump(include={"parameters", "steps", "seconds"})
            | {
                "by_length": [
                    {"shortest": band.shortest, "longest": band.longest, "pairs": len(band.rows)}
                    | asdict(estimate)
                    for band, estimate in zip(self.bands, self.by_length[variant.name], strict=True)
                ]
            }
            for variant, result in zip(self.variants, self.results, strict=True)
        ]

    def write(self) -> None:
        """The page, and its figures as JSON."""
        write_page(self.folder / PAGE, "comparison.html", **self._content)
        figures = {"metric": self.metric.name, "length_unit": self.unit, "variants": self.figures}
        with atomic_write(self.folder / FIGURES) as file:
            file.write(json.dumps(figures, indent=2).encode() + b"\n")

    def for_notebook(self) -> str:
        return render("comparison.html", in_notebook=True, **self._content)

    @cached_property
    def _content(self) -> dict[str, Any]:
        variants, first = self.variants, self.variants[0].manifest
        references = self.results[0].scores.references
        return {
            "names": [variant.name for variant in variants],
            "job": first.job,
            "seed": first.run.seed,
            "budget": first.run.budget.model_dump(exclude_none=True),
            "pairs": len(references),
            "warnings": [*self.notes, *self._failures()],
            "variants": variants,
            "results": self.results,
            "metric": self.metric,
            "signatures": self.results[0].signatures,
            "curves": self._curves(),
            "checked_pairs": min(dev_sizes(first.run)[0], len(references)),
            "unit": self.unit,
            "bands": self.bands,
            "by_length": self.by_length,
            "by_length_chart": charts.intervals(
                self.by_length,
                [band.label for band in self.bands],
                x_label=f"{self.unit} in the source",
                y_label=self.metric.label,
            ),
            "examples": [
                (self.sources[row], references[row], [each.examples[at] for each in variants])
                for at, row in enumerate(self.shown)
            ],
            "differing": _differing([variant.manifest for variant in variants]),
        }

    def _failures(self) -> list[str]:
        """Ranking models that did not learn would teach nothing."""
        verdicts = {variant.name: verdict_of(variant.manifest) for variant in self.variants}
        return [f"{name}: {each.headline}" for name, each in verdicts.items() if each.failed]

    def _curves(self) -> list[tuple[str, Markup, bool]]:
        """Each chart's title, its picture, and whether it has the table's scores as rings."""
        histories = {variant.name: History(self.folder / variant.name) for variant in self.variants}
        checked = METRICS[self.variants[0].manifest.run.metric]

        def chart(title: str, column: str, along: str) -> tuple[str, Markup, bool]:
            rings = {
                each.name: (
                    histories[each.name].place(each.manifest.run.best_step, along),
                    result.estimates[checked].value,
                )
                for each, result in zip(self.variants, self.results, strict=True)
                if column == "dev_score"
            }
            lines = {name: history.curve(column, along) for name, history in histories.items()}
            x_label = "steps" if along == "step" else along
            picture = charts.curves(lines, x_label=x_label, y_label=title, rings=rings)
            return title, picture, bool(rings)

        return [
            chart(f"Dev {checked.label} by steps", "dev_score", "step"),
            chart(f"Dev {checked.label} by time", "dev_score", "seconds"),
            chart("Training loss", "loss", "step"),
            chart("Dev loss", "dev_loss", "step"),
        ]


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
