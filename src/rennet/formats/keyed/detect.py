"""Which keyed format a file has."""

import re
from importlib import import_module
from pathlib import PurePath
from typing import cast

from rennet.formats.keyed.tree import KeyedFile

# The module and the class that read each. A module is imported when needed, with its libraries.
FORMATS = {
    ".json": ("json", "JsonFile"),
    ".arb": ("json", "JsonFile"),
    ".yml": ("yaml", "YamlFile"),
    ".yaml": ("yaml", "YamlFile"),
    ".xml": ("android", "AndroidFile"),
    ".properties": ("properties", "PropertiesFile"),
    ".strings": ("apple", "AppleFile"),
}
_ROOT = re.compile(
    r"\s*+(?:<!--.*?-->\s*+|<[?!](?!--)[^>\[]*+(?:\[.*?\]\s*+)?>\s*+)*+<([\w.:-]+)", re.S
)


def keyed_format(name: str) -> type[KeyedFile]:
    module, reader = FORMATS[PurePath(name).suffix.lower()]
    return cast(type[KeyedFile], getattr(import_module(f"rennet.formats.keyed.{module}"), reader))


def root_element(start: str) -> str | None:
    """The name of the first element, if the text starts as XML does."""
    match = _ROOT.match(start)
    return match[1] if match else None
