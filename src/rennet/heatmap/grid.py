"""Attention weights with their labels, ready to draw."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Grid:
    """A heat map: a column for each source label, a row for each target label."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    weights: NDArray[np.floating]  # [target, source], from 0 to 1

    def __post_init__(self) -> None:
        if self.weights.shape != (len(self.target), len(self.source)):
            raise ValueError(
                f"Weights of shape {self.weights.shape} do not fit "
                f"{len(self.target)} target and {len(self.source)} source labels."
            )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture as PNG, SVG, PDF or HTML, by the suffix."""
        from rennet.heatmap.files import save

        save(self, Path(path))

    def _repr_svg_(self) -> str:
        from rennet.heatmap.svg import svg

        return svg(self)
