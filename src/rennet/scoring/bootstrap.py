"""How much a score depends on which sentences happen to be in the test set (Koehn 2004)."""

from dataclasses import dataclass

import numpy as np

from rennet.scoring.metrics import Array, Metric

RESAMPLES = 1000
SEED = 12345


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Difference(Estimate):
    """One system's score less another's. `p` is two-sided."""

    p: float

    @property
    def significant(self) -> bool:
        return self.p < 0.05


def estimate(metric: Metric, statistics: Array) -> Estimate:
    """The score of sentences with these statistics, [sentence, statistic]."""
    value = float(metric.formula(statistics.sum(axis=0)))
    return Estimate(value, *_interval(metric.formula(_resample(statistics))))


def difference(metric: Metric, statistics: Array, baseline: Array) -> Difference:
    """The paired bootstrap: both systems are scored on the same resampled sentences."""

    def gain(totals: Array) -> Array:
        ours, theirs = np.split(totals, 2, axis=-1)
        return metric.formula(ours) - metric.formula(theirs)

    both = np.hstack([statistics, baseline])
    observed, resampled = float(gain(both.sum(axis=0))), gain(_resample(both))
    # Centred, the resampled gains show what chance alone would give.
    as_large = np.count_nonzero(np.abs(resampled - resampled.mean()) >= abs(observed))
    # A few sentences vary too little to show that. Even if one system wins them all, coins
    # tossed for each would agree this often.
    p = max((int(as_large) + 1) / (RESAMPLES + 1), 0.5 ** (len(both) - 1))
    return Difference(observed, *_interval(resampled), p)


def _resample(statistics: Array) -> Array:
    """The totals of test sets drawn with replacement, [resample, statistic]."""
    random, size = np.random.default_rng(SEED), len(statistics)
    draws = (np.bincount(random.integers(size, size=size), None, size) for _ in range(RESAMPLES))
    return np.array([times_drawn @ statistics for times_drawn in draws])


def _interval(values: Array) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
