"""Where the parts of a heat map go, and their colours. Lengths are in CSS pixels."""

import math
from dataclasses import dataclass

from rennet.heatmap.grid import Grid, directed, ems, label

PAPER, EMPTY, INK, FAINT, HEAT = "#ffffff", "#f1f3f7", "#1c2330", "#687385", "#1745b5"
FONT_SIZE = 13
SLANT = 50  # degrees
GAP = 7  # between the cells and their labels
MARGIN = 10
KEY_STEPS, KEY_STEP, KEY_HEIGHT = 10, 7, 8
_KEY_ROOM = 26


@dataclass(frozen=True)
class Layout:
    source: tuple[str, ...]
    target: tuple[str, ...]
    upright: bool  # whether source labels are narrow enough to stand unslanted
    cell: int
    left: int
    top: int
    width: int
    height: int

    def x(self, column: float) -> float:
        return self.left + column * self.cell

    def y(self, row: float) -> float:
        return self.top + row * self.cell

    @property
    def key(self) -> tuple[float, float]:
        """The top left corner of the colour key."""
        return self.left + 10, self.y(len(self.target)) + 12


def lay_out(grid: Grid) -> Layout:
    source = tuple(directed(label(word)) for word in grid.source)
    target = tuple(directed(label(word)) for word in grid.target)
    longest = max(grid.weights.shape)
    cell = 28 if longest <= 12 else 24 if longest <= 24 else 20
    widths = [FONT_SIZE * ems(word) for word in source]
    # The last label is the end symbol, which has room on its right.
    upright = max(widths[:-1], default=0) <= cell - 2 and max(widths, default=0) <= cell + 10
    slant = 0.0 if upright else math.radians(SLANT)
    left = MARGIN + GAP + FONT_SIZE * max(map(ems, target), default=0)
    top = MARGIN + GAP + FONT_SIZE + max(widths, default=0) * math.sin(slant)
    ends = [(at + 0.5) * cell + width * math.cos(slant) for at, width in enumerate(widths)]
    right = max(len(source) * cell, KEY_STEPS * KEY_STEP + 24, *([] if upright else ends))
    width, height = left + right + MARGIN, top + len(target) * cell + _KEY_ROOM + MARGIN
    return Layout(source, target, upright, cell, *map(math.ceil, (left, top, width, height)))
