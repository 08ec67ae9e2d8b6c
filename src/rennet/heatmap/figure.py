"""A heat map as PNG or PDF, through Matplotlib, in fonts that have its letters."""

import unicodedata
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import matplotlib.style
import numpy as np
import regex
from fontTools.unicodedata import script, script_name  # type: ignore[import-untyped]
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from rennet.heatmap import layout as style
from rennet.heatmap.grid import Grid
from rennet.heatmap.layout import Layout, lay_out

_PIXELS_AN_INCH, _POINTS_A_PIXEL = 96, 0.75
_SHARPNESS, _MOST_PIXELS = 2, 5000  # of a PNG
_COLOURS = LinearSegmentedColormap.from_list("heat", [style.EMPTY, style.HEAT])


_BUNDLED = "DejaVu Sans"  # comes with Matplotlib: Latin, Greek, Cyrillic, Arabic, Hebrew, IPA
_CJK = ("Han", "Hiragana", "Katakana", "Hangul", "Bopomofo")


def write_figure(grid: Grid, file: BinaryIO, kind: str) -> None:
    """Warns, with the font to install, if some letter cannot be drawn.

    One unit of the axes is one CSS pixel.
    """
    layout = lay_out(grid)
    families, missing = families_for("".join(layout.source + layout.target))
    if missing:
        warnings.warn(font_advice(missing), stacklevel=2)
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


def families_for(text: str) -> tuple[list[str], set[str]]:
    """Font families in order of preference, and the characters that none of them has."""
    families = [_BUNDLED]
    wanted = set(regex.sub(r"[\s\p{Cf}\p{Default_Ignorable_Code_Point}]", "", text))
    missing = wanted - _covered(_BUNDLED, wanted)
    for family in _installed() if missing else ():
        if found := _covered(family, missing):
            families.append(family)
            missing -= found
        if not missing:
            break
    return families, missing


def _covered(family: str, characters: set[str]) -> set[str]:
    try:
        properties = font_manager.FontProperties(family=[family])
        font = font_manager.get_font(font_manager.findfont(properties, fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):  # not a font that FreeType can scale
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


def _installed() -> list[str]:
    """Upright families of normal weight, those without serifs first."""
    manager = font_manager.fontManager
    # Matplotlib lists the fonts once and for all, so it would miss one installed on our advice.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(Path(path))
    names = {
        font.name
        for font in manager.ttflist
        if font.style == "normal" and font.weight in (400, "normal")
        # Last Resort has a box for every character.
        if "lastresort" not in font.name.lower().replace(" ", "")
    }
    return sorted(names, key=lambda name: ("Sans" not in name, "Mono" in name, name))


def font_advice(missing: set[str]) -> str:
    """What to install, for characters that no font has."""
    fonts = sorted({_font_for(character) for character in missing})
    names = " and ".join(name for name, _ in fonts)
    packages = " ".join(sorted({package for _, package in fonts if package}))
    command = f" (on Debian or Ubuntu: apt install {packages})" if packages else ""
    return (
        f"No installed font has {' '.join(sorted(missing)[:6])}, so the picture shows boxes "
        f"there. Install {names}{command}, or save as .svg or .html, which use the viewer's fonts."
    )


def _font_for(character: str) -> tuple[str, str]:
    """A free font that has the character, and its Debian package."""
    name = script_name(script(character)).replace("_", " ")
    if regex.match(r"\p{Extended_Pictographic}", character):
        return "Symbola", "fonts-symbola"  # Matplotlib cannot draw bitmap emoji
    if name in _CJK or unicodedata.east_asian_width(character) in "WFH":
        return "Noto Sans CJK", "fonts-noto-cjk"
    if name in ("Common", "Inherited", "Unknown", "Latin", "Greek", "Cyrillic"):
        return "the Noto fonts", "fonts-noto-core"
    return f"a Noto font for {name}", "fonts-noto-core"
