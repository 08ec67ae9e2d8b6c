"""Line charts as inline SVG, and a run's curves. The page's style sheet gives the colours."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from rennet.scoring.bootstrap import Estimate

_WIDTH, _HEIGHT = 480, 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 462, 12, 218  # of the plotting area
_COLOURS = 8  # the classes s0 to s7
_MOST_DOTS = 30

Point = tuple[float, float]


_MOST_POINTS = 120


@dataclass(frozen=True)
class Scale:
    """Round numbers that span some values, and where on the chart a value lies."""

    ticks: Sequence[float]
    start: float
    end: float

    @classmethod
    def spanning(cls, values: Sequence[float], start: float, end: float) -> "Scale":
        low, high = min(values), max(values)
        if high - low < 1e-6:
            high = low + 1
        power = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(power * size for size in (1, 2, 5, 10) if (high - low) / (power * size) <= 6)
        steps = range(math.floor(low / step), math.ceil(high / step) + 1)
        return cls([round(step * at, 9) for at in steps], start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def curves(
    series: Mapping[str, Sequence[Point]],
    *,
    x_label: str,
    y_label: str,
    rings: Mapping[str, Point] | None = None,
) -> Markup:
    """A line for each name, and a ring for its saved model.

    Points that are not finite, as after a divergence, are left out.
    """
    rings = rings or {}
    lines = {name: [p for p in points if math.isfinite(p[1])] for name, points in series.items()}
    everything = [point for points in lines.values() for point in points]
    if not everything:
        return Markup('<p class="note">The training was too short to record this.</p>')
    everything += rings.values()
    across = Scale.spanning([0, *(x for x, _ in everything)], _LEFT, _RIGHT)
    up = Scale.spanning([y for _, y in everything], _BOTTOM, _TOP)
    drawings = []
    for name, points in lines.items():
        parts = [_line([(across(x), up(y)) for x, y in points])]
        if len(points) <= _MOST_DOTS:
            parts += [_dot(across(x), up(y), f"{name}: {y:.2f}") for x, y in points]
        if name in rings:
            x, y = rings[name]
            parts.append(_dot(across(x), up(y), f"{name}, as saved: {y:.1f}", ring=True))
        drawings.append("".join(parts))
    ticks = [(across(tick), _number(tick)) for tick in across.ticks]
    return _chart(drawings, ticks, up, x_label, y_label)


def intervals(
    series: Mapping[str, Sequence[Estimate]], bands: Sequence[str], *, x_label: str, y_label: str
) -> Markup:
    """For each name, an estimate in each band, with its interval as a bar."""
    tops = [max(each.high, each.value) for estimates in series.values() for each in estimates]
    up = Scale.spanning([0, *tops], _BOTTOM, _TOP)
    room = (_RIGHT - _LEFT) / len(bands)
    middles = [_LEFT + room * (at + 0.5) for at in range(len(bands))]
    drawings = []
    for at, (name, estimates) in enumerate(series.items()):
        aside = (at - (len(series) - 1) / 2) * min(8, room / 2 / len(series))
        placed = list(zip((round(x + aside, 1) for x in middles), estimates, strict=True))
        parts = [_line([(x, up(each.value)) for x, each in placed])]
        for x, each in placed:
            hint = f"{name}: {each.value:.1f} ({each.low:.1f} to {each.high:.1f})"
            parts.append(f'<path class="bar" d="M{x} {up(each.low)}V{up(each.high)}"/>')
            parts.append(_dot(x, up(each.value), hint))
        drawings.append("".join(parts))
    return _chart(drawings, list(zip(middles, bands, strict=True)), up, x_label, y_label)


def _number(value: float) -> str:
    return f"{value:,.9g}"


def _line(points: Sequence[Point]) -> str:
    return f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}"/>'


def _dot(x: float, y: float, hint: str, *, ring: bool = False) -> str:
    look = 'class="ring" r="6.5"' if ring else 'r="3.2"'
    return f'<circle cx="{x}" cy="{y}" {look}><title>{escape(hint)}</title></circle>'


def _axes(ticks: Sequence[tuple[float, str]], up: Scale, x_label: str) -> Iterator[str]:
    for tick in up.ticks:
        yield f'<path class="grid" d="M{_LEFT} {up(tick)}H{_RIGHT}"/>'
        yield f'<text x="{_LEFT - 8}" y="{up(tick) + 4}" text-anchor="end">{_number(tick)}</text>'
    for x, text in ticks:
        yield f'<text x="{x:g}" y="{_BOTTOM + 17}">{escape(text)}</text>'
    yield f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 5}">{escape(x_label)}</text>'


def _chart(
    drawings: Sequence[str],
    ticks: Sequence[tuple[float, str]],
    up: Scale,
    x_label: str,
    y_label: str,
) -> Markup:
    groups = (f'<g class="s{at % _COLOURS}">{drawing}</g>' for at, drawing in enumerate(drawings))
    return Markup(
        f'<svg class="chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" text-anchor="middle" role="img" '
        f'aria-label="{escape(y_label)} by {escape(x_label)}">'
        f"{''.join(_axes(ticks, up, x_label))}{''.join(groups)}</svg>"
    )


class History:
    """The rows of `metrics.jsonl`. A folder that was shared without them has no curves."""

    def __init__(self, folder: Path) -> None:
        self.rows: list[dict[str, Any]] = []
        with suppress(FileNotFoundError), (folder / "metrics.jsonl").open("rb") as lines:
            for line in lines:
                with suppress(ValueError):  # the half of a row that a killed training leaves
                    self.rows.append(json.loads(line))

    def place(self, step: int, along: str) -> float:
        """Where a step lies on another axis."""
        return float(next((row[along] for row in self.rows if row["step"] >= step), 0))

    def curve(self, name: str, along: str = "step") -> list[Point]:
        """In a long training, neighbouring points are averaged."""
        points = [(row[along], row[name]) for row in self.rows if row.get(name) is not None]
        if len(points) > _MOST_POINTS:
            points = [part.mean(axis=0) for part in np.array_split(points, _MOST_POINTS)]
        return [(float(x), float(y)) for x, y in points]
