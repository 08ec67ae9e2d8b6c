"""Filling in a template. Whatever goes in is escaped, unless we drew it."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

import rennet
from rennet.files import atomic_write
from rennet.folder import Manifest
from rennet.heatmap.grid import printable
from rennet.heatmap.svg import svg
from rennet.scoring.results import best, verdict
from rennet.text.annotation import ModelOutput
from rennet.translate.result import heatmap_of


def write_page(path: Path, template: str, **content: Any) -> None:
    with atomic_write(path) as file:
        file.write(render(template, **content).encode(errors="replace"))


def render(template: str, *, in_notebook: bool = False, **content: Any) -> str:
    """A whole page, or for a notebook a part of one, whose styles reach nothing around it."""
    environment = Environment(
        loader=PackageLoader("rennet.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(count="{:,}".format, score="{:.1f}".format, duration=duration)
    environment.filters.update(heatmap=_heatmap, printable=printable)
    environment.globals.update(version=rennet.__version__, in_notebook=in_notebook)
    environment.globals.update(difference_in_words=verdict, best=best)
    return environment.get_template(template).render(**content)


def settings_of(manifest: Manifest) -> dict[str, dict[str, str]]:
    """Each section's settings, with their values as a settings file would have them."""
    return {
        section: {
            name: json.dumps(value, ensure_ascii=False)
            for name, value in values.items()
            if value is not None
        }
        for section, values in manifest.settings.model_dump(exclude={"preset"}).items()
    }


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.1f} min"


def _heatmap(sentence: ModelOutput, job: str) -> Markup:
    """Empty for a model without attention. A single word is drawn letter by letter."""
    return Markup(
        "" if sentence.heads is None else svg(heatmap_of(sentence, pieces=job == "words"))
    )
