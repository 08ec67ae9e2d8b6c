"""A heat map as the user gets it: it draws itself in a notebook, and saves itself as a file."""

from html import escape
from os import PathLike
from pathlib import Path

from rennet.errors import Error
from rennet.files import atomic_write
from rennet.heatmap import layout as style
from rennet.heatmap.grid import Grid, printable
from rennet.heatmap.svg import svg

KINDS = ("png", "svg", "pdf", "html")

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Attention: {title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ margin: 2rem; font: 15px/1.5 system-ui, sans-serif; }}
h1 {{ font-size: 1.2rem; margin: 0; }}
p {{ color: light-dark({faint}, #98a3b5); margin: .2rem 0 1rem; }}
@media (prefers-color-scheme: dark) {{
  body {{ background: #171c25; }}
  .paper {{ fill: #171c25; }} .rule {{ stroke: #171c25; }} .empty {{ fill: #222936; }}
  .heat {{ fill: #8fb8ff; }} .ink {{ fill: #e6eaf1; }} .faint {{ fill: #98a3b5; }}
}}
</style>
<h1>Attention</h1>
<p>The source runs along the top and its translation down the side.
Point at a cell to see its weight.</p>
{picture}
</html>
"""


def kind_of(path: Path) -> str:
    """The kind of picture to write there. Refuses a path that could not be written."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise Error(f"{path} names no kind of picture. End it with .png, .svg, .pdf or .html.")
    if not path.parent.is_dir():
        raise Error(f"There is no folder {path.parent} to write {path.name} in. Make it first.")
    return kind


class Heatmap(Grid):
    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture as PNG, SVG, PDF or HTML, by the suffix.

        Where a PNG or PDF lacks a font, a warning says which to install.
        """
        kind = kind_of(Path(path))
        with atomic_write(Path(path)) as file:
            if kind == "svg":
                file.write(f"{svg(self)}\n".encode())
            elif kind == "html":
                title = escape(printable(" ".join(self.source[:-1][:8])))
                file.write(_PAGE.format(title=title, faint=style.FAINT, picture=svg(self)).encode())
            else:
                from rennet.heatmap.figure import write_figure

                write_figure(self, file, kind)

    def _repr_svg_(self) -> str:
        return svg(self)
