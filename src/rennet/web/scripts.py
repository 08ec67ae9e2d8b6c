"""The JavaScript modules as one script, since a page on `file://` can import none.

A module takes patterns and constants from the Python by their names, in this form:

    const { MARGIN } = numbers("search.pruning");
"""

import importlib
import json
import re
from collections.abc import Set
from pathlib import Path
from typing import Any

import regex

from rennet.web.patterns import to_javascript

STATIC = Path(__file__).resolve().parent / "static"

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(?://[^\n]*|/\*\*(?:(?!\*/).)*\*/)\n", re.MULTILINE | re.DOTALL)
_FROM_PYTHON = re.compile(r'\{([\w\s,]+)\} =\s+(?:patterns|numbers|strings|tables)\("([\w.]+)"\)')


def bundle(entry: Path) -> str:
    """A script that runs this module, after those that it imports."""
    modules: dict[Path, str] = {}
    _add(entry.resolve(), modules)
    script = "".join(modules.values())
    return f'"use strict";\nconst PYTHON = {as_json(constants_for(script))};\n{script}'


def as_json(value: object) -> str:
    """JSON that can stand inside a <script>, whatever its strings hold."""
    return json.dumps(value, separators=(",", ":"), default=_carried).replace("<", "\\u003c")


def _add(path: Path, modules: dict[Path, str]) -> None:
    def imported(line: re.Match[str]) -> str:
        other = (path.parent / line[2]).resolve()
        if other not in modules:
            _add(other, modules)
        return f"const {line[1]} = module{list(modules).index(other)};"

    code = _IMPORT.sub(imported, _COMMENT.sub("", path.read_text(encoding="utf-8")))
    exports = ", ".join(name for _, name in _EXPORT.findall(code))
    code = _EXPORT.sub(r"\1", code)
    modules[path] = (
        f"const module{len(modules)} = (() => {{\n{code}return {{ {exports} }};\n}})();\n"
    )


def constants_for(script: str) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for names, path in _FROM_PYTHON.findall(script):
        module = importlib.import_module(f"rennet.{path}")
        for name in names.replace(",", " ").split():
            found.setdefault(path, {})[name] = getattr(module, name)
    return found


def _carried(value: object) -> object:
    if isinstance(value, regex.Pattern):
        return to_javascript(value)
    if isinstance(value, Set):
        return sorted(value)
    raise TypeError(f"{value!r} has no JavaScript form")
