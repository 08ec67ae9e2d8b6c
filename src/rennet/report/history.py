"""The curves in a model folder's metrics."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rennet.report.charts import Point

_MOST_POINTS = 120


class History:
    """The rows of `metrics.jsonl`. A folder that was shared without them has no curves."""

    def __init__(self, folder: Path) -> None:
        self.rows: list[dict[str, Any]] = []
        with suppress(FileNotFoundError), (folder / "metrics.jsonl").open("rb") as lines:
            for line in lines:
                with suppress(ValueError):  # the half of a row that a killed training leaves
                    self.rows.append(json.loads(line))

    def curve(self, name: str, along: str = "step") -> list[Point]:
        """In a long training, neighbouring points are averaged."""
        points = [(row[along], row[name]) for row in self.rows if row.get(name) is not None]
        if len(points) > _MOST_POINTS:
            points = [part.mean(axis=0) for part in np.array_split(points, _MOST_POINTS)]
        return [(float(x), float(y)) for x, y in points]
