"""A heat map as SVG, to stand alone or inside a page.

It has no style sheet and no ids, which would leak into a notebook. Its classes let a page recolour
it, and a cell is one colour at the opacity of its weight, so it suits a dark page too.
"""

from collections.abc import Iterator
from html import escape

import numpy as np

from rennet.heatmap import layout as style
from rennet.heatmap.grid import Grid, printable
from rennet.heatmap.layout import Layout, lay_out

_FONTS = "system-ui, -apple-system, 'Segoe UI', 'Noto Sans', 'DejaVu Sans', sans-serif"
_VISIBLE = 0.01  # lighter cells are left out, which keeps a long sentence's picture small


def svg(grid: Grid) -> str:
    layout = lay_out(grid)
    size = f'width="{layout.width}" height="{layout.height}"'
    summary = printable(f"Attention from {' '.join(grid.target)} to {' '.join(grid.source)}")
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="heatmap" {size} '
            f'viewBox="0 0 {layout.width} {layout.height}" role="img" '
            f'aria-label="{escape(summary)}" font-family="{_FONTS}" '
            f'font-size="{style.FONT_SIZE}" direction="ltr">',
            f'<rect class="paper" {size} rx="6" fill="{style.PAPER}"/>',
            *_cells(grid, layout),
            *_labels(layout),
            *_key(layout),
            "</svg>",
        ]
    )


def _box(x: float, y: float, width: float, height: float) -> str:
    return f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'


def _cells(grid: Grid, layout: Layout) -> Iterator[str]:
    rows, columns = grid.weights.shape
    cell, left, top = layout.cell, layout.left, layout.top
    box = _box(left, top, columns * cell, rows * cell)
    yield f'<rect class="empty" {box} fill="{style.EMPTY}"/>'
    yield f'<g class="heat" fill="{style.HEAT}">'
    for row, column in np.argwhere(grid.weights >= _VISIBLE):
        weight = f"{grid.weights[row, column]:.2f}"
        hint = escape(f"{layout.target[row]}\u200e ← {layout.source[column]}\u200e: {weight}")
        box = _box(layout.x(column), layout.y(row), cell, cell)
        yield f'<rect {box} fill-opacity="{weight}"><title>\u200e{hint}</title></rect>'
    yield "</g>"
    lines = [f"M{layout.x(column):g} {top}v{rows * cell}" for column in range(1, columns)]
    lines += [f"M{left} {layout.y(row):g}h{columns * cell}" for row in range(1, rows)]
    yield f'<path class="rule" d="{"".join(lines)}" stroke="{style.PAPER}" stroke-width="2"/>'


def _labels(layout: Layout) -> Iterator[str]:
    yield f'<g class="ink" fill="{style.INK}">'
    for column, word in enumerate(layout.source):
        x, y = layout.x(column + 0.5), layout.top - style.GAP
        place = (
            f'x="{x:g}" y="{y}" text-anchor="middle"'
            if layout.upright
            else f'transform="translate({x:g} {y}) rotate(-{style.SLANT})" dy=".3em"'
        )
        yield f"<text {place}>{escape(word)}</text>"
    for row, word in enumerate(layout.target):
        place = f'x="{layout.left - style.GAP}" y="{layout.y(row + 0.5):g}"'
        yield f'<text {place} dy=".35em" text-anchor="end">{escape(word)}</text>'
    yield "</g>"


def _key(layout: Layout) -> Iterator[str]:
    x, y = layout.key
    steps, step, height = style.KEY_STEPS, style.KEY_STEP, style.KEY_HEIGHT
    yield f'<rect class="empty" {_box(x, y, steps * step, height)} fill="{style.EMPTY}"/>'
    yield f'<g class="heat" fill="{style.HEAT}">'
    for at in range(1, steps):
        box = _box(x + at * step, y, step, height)
        yield f'<rect {box} fill-opacity="{at / (steps - 1):.2f}"/>'
    yield f'</g><g class="faint" fill="{style.FAINT}" font-size="10">'
    yield f'<text x="{x - 4:g}" y="{y + height:g}" text-anchor="end">0</text>'
    yield f'<text x="{x + steps * step + 4:g}" y="{y + height:g}">1</text></g>'
