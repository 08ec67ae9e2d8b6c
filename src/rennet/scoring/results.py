"""Several systems on one test set: each one's scores, and how it differs from the first."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from rennet.scoring.bootstrap import Difference, Estimate, difference, estimate
from rennet.scoring.metrics import BLEU, CHRF, CHRF_PLUS, EXACT, SYMBOL_ERROR, WORD_ERROR, Metric
from rennet.scoring.scores import Scores

FEW_PAIRS = 100  # too few to trust a score on


@dataclass(frozen=True)
class Result:
    name: str
    scores: Scores
    estimates: dict[Metric, Estimate]
    differences: dict[Metric, Difference]  # from the first system, so empty for that one

    @property
    def signatures(self) -> dict[str, str]:
        signed = (each for each in (BLEU, CHRF, CHRF_PLUS) if each in self.estimates)
        return {metric.label: self.scores.signature(metric) for metric in signed}

    @property
    def headline(self) -> Metric:
        """The metric to show where there is room for one. BLEU needs runs of four words."""
        if BLEU not in self.estimates:
            return WORD_ERROR
        return BLEU if np.median(self.scores.statistics(BLEU)[:, 1]) >= 4 else CHRF

    def as_json(self) -> dict[str, Any]:
        row: dict[str, Any] = {"name": self.name, "pairs": len(self.scores.references)}
        row |= {metric.name: each.value for metric, each in self.estimates.items()}
        row |= {f"{label.lower()}_signature": text for label, text in self.signatures.items()}
        row["intervals"] = {
            metric.name: [each.low, each.high] for metric, each in self.estimates.items()
        }
        if self.differences:
            row["differences"] = {
                metric.name: asdict(each) for metric, each in self.differences.items()
            }
        return row


def metrics_for(job: str, *, to_publish: bool = False) -> tuple[Metric, ...]:
    """BLEU means nothing where each entry is one word. Papers on small languages give chrF++."""
    if job == "words":
        return WORD_ERROR, SYMBOL_ERROR
    return (BLEU, CHRF, CHRF_PLUS, EXACT) if to_publish else (BLEU, CHRF, EXACT)


def results_of(systems: Mapping[str, Scores], metrics: Sequence[Metric]) -> list[Result]:
    first = next(iter(systems))
    return [
        Result(
            name,
            scores,
            {metric: estimate(metric, scores.statistics(metric)) for metric in metrics},
            {
                metric: difference(
                    metric, scores.statistics(metric), systems[first].statistics(metric)
                )
                for metric in (metrics if name != first else ())
            },
        )
        for name, scores in systems.items()
    ]


def best(metric: Metric, results: Sequence[Result]) -> float | None:
    """None if all are level."""
    values = [result.estimates[metric].value for result in results]
    return (max if metric.higher_is_better else min)(values) if np.ptp(values) else None


def verdict(metric: Metric, gain: Difference) -> str:
    if not gain.significant:
        return "could be chance"
    return "better" if (gain.value > 0) == metric.higher_is_better else "worse"
