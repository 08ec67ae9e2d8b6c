"""A heat map in the terminal: colours where there are any, else shades that survive a pipe."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, count

from rich.cells import cell_len
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import Console
from rich.style import Style
from rich.text import Text

from rennet.heatmap.grid import Grid, label, right_to_left

# Dark to bright, and opaque, so it reads the same on a light terminal as on a dark one.
_RAMP = [(28, 33, 48), (30, 74, 160), (42, 145, 205), (140, 215, 220), (250, 250, 205)]
_SHADES, _PLAIN_SHADES = "·░▒▓█", ".-+*#"
_SHADE_FROM = (0.1, 0.3, 0.5, 0.75)
_LONGEST_LABEL = 16


def draw(grid: Grid, console: Console) -> None:
    """Source words run along the top. A map too wide for the terminal is cut into panels."""
    source, target = (
        [_shown(word, console) for word in words] for words in (grid.source, grid.target)
    )
    margin = max(map(cell_len, target), default=0) + 1
    room = console.width - margin
    lines: list[Text] = []
    for columns, widths in _panels(source, room):
        lines += [Text()] if lines else []
        header = _header(source[columns], widths, "|" if console.options.ascii_only else "│")
        lines += [Text(" " * margin) + line for line in header]
        rows = zip(target, grid.weights[:, columns].tolist(), grid.weights.max(axis=1), strict=True)
        for word, weights, peak in rows:
            if len(widths) < len(source) and max(weights) < _SHADE_FROM[0] <= peak:
                continue  # this word looks at another panel
            cells = (_cell(*cell, console) for cell in zip(weights, widths, strict=True))
            lines.append(Text.assemble(" " * (margin - 1 - cell_len(word)), word, " ", *cells))
    if not _colourful(console):
        lines.append(Text(" " * margin + _key(console)))
    for line in lines:
        if not _colourful(console):
            line.rstrip()
        console.print(line, soft_wrap=True)


def _shown(word: str, console: Console) -> str:
    word = label(word, _LONGEST_LABEL)
    # Left-to-right marks stop a terminal from swapping right-to-left labels, or the whole line.
    word = f"\u200e{word}\u200e" if right_to_left(word) else word
    return word.encode(console.encoding, "replace").decode(console.encoding)


def _panels(labels: Sequence[str], room: int) -> Iterator[tuple[slice, list[int]]]:
    """Columns as wide as their labels if that fits, else narrow ones; and their widths."""
    widths = [max(cell_len(word) + 1, 4) for word in labels]
    if sum(widths) <= room:
        yield slice(None), widths
        return
    for width in (4, 3):
        if _reach(labels, width) <= room:
            yield slice(None), [width] * len(labels)
            return
    start = 0
    while start < len(labels):
        end = start + 1
        while end < len(labels) and _reach(labels[start : end + 1], 2) <= room:
            end += 1
        yield slice(start, end), [2] * (end - start)
        start = end


def _reach(labels: Sequence[str], width: int) -> int:
    return max(at * width + max(width, cell_len(word)) for at, word in enumerate(labels))


def _header(labels: Sequence[str], widths: Sequence[int], stem: str) -> Iterator[Text]:
    """Each label starts above its column. Labels that would collide step down like stairs."""
    starts = [0, *accumulate(widths)][:-1]
    ends = [start + cell_len(word) for start, word in zip(starts, labels, strict=True)]
    depth = next(
        step
        for step in count(1)
        if all(end < start for end, start in zip(ends, starts[step:], strict=False))
    )
    for level in range(depth):
        line, reached = Text(), 0
        for column, (word, start) in enumerate(zip(labels, starts, strict=True)):
            padding = " " * (start - reached)
            if column % depth == level:
                line.append(padding + word)
                reached = ends[column]
            elif column % depth < level and (start > reached or not reached):
                line.append(padding + stem, "dim")
                reached = start + 1
        yield line


def _colourful(console: Console) -> bool:
    return console.color_system in ("256", "truecolor") and not console.no_color


def _shades(console: Console) -> str:
    return _PLAIN_SHADES if console.options.ascii_only else _SHADES


def _cell(weight: float, width: int, console: Console) -> Text:
    if _colourful(console):
        percent = f"{100 * weight:.0f}" if weight >= _SHADE_FROM[0] and width > 2 else ""
        ink = "grey3" if weight >= 0.5 else "grey100"
        return Text(percent.center(width), Style(color=ink, bgcolor=_colour(weight)))
    level = sum(weight >= lowest for lowest in _SHADE_FROM)
    return Text((_shades(console)[level] * (max(width - 1, 2) if level else 1)).ljust(width))


def _colour(weight: float) -> Color:
    position = min(max(weight, 0), 1) * (len(_RAMP) - 1)
    below = min(int(position), len(_RAMP) - 2)
    darker, lighter = ColorTriplet(*_RAMP[below]), ColorTriplet(*_RAMP[below + 1])
    return Color.from_triplet(blend_rgb(darker, lighter, position - below))


def _key(console: Console) -> str:
    steps = zip(_shades(console)[1:], _SHADE_FROM, strict=True)
    return "from " + "  ".join(f"{shade} {lowest:.0%}" for shade, lowest in steps)
