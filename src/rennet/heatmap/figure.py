"""A heat map as PNG or PDF, through Matplotlib. One unit of the axes is one CSS pixel."""

import warnings
from functools import partial
from typing import BinaryIO

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from rennet.heatmap import layout as style
from rennet.heatmap.fonts import advice, families_for
from rennet.heatmap.grid import Grid
from rennet.heatmap.layout import Layout, lay_out

_PIXELS_AN_INCH, _POINTS_A_PIXEL = 96, 0.75
_SHARPNESS, _MOST_PIXELS = 2, 5000  # of a PNG
_COLOURS = LinearSegmentedColormap.from_list("heat", [style.EMPTY, style.HEAT])


def write_figure(grid: Grid, file: BinaryIO, kind: str) -> None:
    """Warns, with the font to install, if some letter cannot be drawn."""
    layout = lay_out(grid)
    families, missing = families_for("".join(layout.source + layout.target))
    if missing:
        warnings.warn(advice(missing), stacklevel=2)
    settings = {"font.family": families, "text.parse_math": False}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((layout.width / _PIXELS_AN_INCH, layout.height / _PIXELS_AN_INCH))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, layout.width), ylim=(layout.height, 0))
        axes.set_axis_off()
        _draw_cells(axes, grid, layout)
        _draw_labels(axes, layout)
        _draw_key(axes, layout)
        sharpness = min(_SHARPNESS, _MOST_PIXELS / max(layout.width, layout.height))
        figure.savefig(
            file, format=kind, dpi=_PIXELS_AN_INCH * sharpness, bbox_inches="tight", pad_inches=0.04
        )


def _draw_cells(axes: Axes, grid: Grid, layout: Layout) -> None:
    xs = [layout.x(column) for column in range(len(grid.source) + 1)]
    ys = [layout.y(row) for row in range(len(grid.target) + 1)]
    axes.pcolormesh(xs, ys, grid.weights, cmap=_COLOURS, vmin=0, vmax=1)
    axes.vlines(xs[1:-1], ys[0], ys[-1], colors=style.PAPER, linewidth=2 * _POINTS_A_PIXEL)
    axes.hlines(ys[1:-1], xs[0], xs[-1], colors=style.PAPER, linewidth=2 * _POINTS_A_PIXEL)


def _draw_labels(axes: Axes, layout: Layout) -> None:
    write = partial(axes.text, size=style.FONT_SIZE * _POINTS_A_PIXEL, color=style.INK)
    middle = 0.33 * style.FONT_SIZE  # from the baseline
    for column, word in enumerate(layout.source):
        x, y = layout.x(column + 0.5), layout.top - style.GAP
        if layout.upright:
            write(x, y, word, ha="center")
        else:
            write(x + middle / 2, y + 1, word, rotation=style.SLANT, rotation_mode="anchor")
    for row, word in enumerate(layout.target):
        write(layout.left - style.GAP, layout.y(row + 0.5) + middle, word, ha="right")


def _draw_key(axes: Axes, layout: Layout) -> None:
    x, y = layout.key
    xs, bottom = x + style.KEY_STEP * np.arange(style.KEY_STEPS + 1), y + style.KEY_HEIGHT
    axes.pcolormesh(xs, [y, bottom], [np.linspace(0, 1, style.KEY_STEPS)], cmap=_COLOURS)
    write = partial(axes.text, size=10 * _POINTS_A_PIXEL, color=style.FAINT)
    write(xs[0] - 4, bottom, "0", ha="right")
    write(xs[-1] + 4, bottom, "1")
