"""A user's own attention class, and the one rule for running it: the user has named it.

A model stores only a name, such as `cosine.py:Cosine`. That name is looked up among the files and
classes that were given to the call in progress, and never on the disk. So neither a model folder
nor a settings file can make any code run.

To let a command or a function open such models, decorate it with `with_plugins` and give it a
keyword `plugin`.
"""

import functools
import sys
import traceback
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import ParamSpec, TypeVar

from rennet.errors import Error

Plugin = str | PathLike[str] | type
Plugins = Plugin | Iterable[Plugin]

_NO_FILE = "python"  # stands for the file of a class that was given as an object

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


@dataclass
class _Given:
    """What the user has named. A file runs when a class is first looked for, and only once."""

    files: dict[Path, types.ModuleType | None] = field(default_factory=dict)
    classes: list[type] = field(default_factory=list)

    def add(self, plugin: Plugin) -> None:
        if isinstance(plugin, type):
            self.classes.append(plugin)
        elif not isinstance(plugin, str | PathLike):
            raise Error(f"a plugin is a Python file or a class, and {plugin!r:.60} is neither.")
        elif (path := Path(file_and_class(plugin)[0] or plugin).expanduser()).is_file():
            self.files.setdefault(path.resolve(), None)
        else:
            raise Error(f"there is no file {path}. Name the Python file that defines the class.")

    def named(self, name: str) -> Iterator[tuple[str, type]]:
        """Each class of this name, after the name of its file."""
        yield from ((_NO_FILE, each) for each in self.classes if each.__name__ == name)
        for path, module in self.files.items():
            self.files[path] = module = module or _run(path)
            if isinstance(found := vars(module).get(name), type):
                yield path.name, found


_given: ContextVar[_Given | None] = ContextVar("plugins", default=None)


def with_plugins(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """While the function runs, models may use the classes of its keyword `plugin`."""

    @functools.wraps(function)
    def wrapper(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        given, plugins = _given.get() or _Given(), keywords.get("plugin") or ()
        several = isinstance(plugins, Iterable) and not isinstance(plugins, str)
        for plugin in plugins if several else [plugins]:  # type: ignore[attr-defined]
            given.add(plugin)
        token = _given.set(given)
        try:
            return function(*arguments, **keywords)
        finally:
            _given.reset(token)

    return wrapper


def file_and_class(text: object) -> tuple[str, str]:
    """The two parts of `FILE.py:CLASS`, or two empty strings for anything else."""
    file, _, name = str(text).rpartition(":")
    return (file, name) if file and name.isidentifier() else ("", "")


def admit(attention: object) -> str | None:
    """The name to store for a class or a `FILE.py:CLASS`, which is thereby a plugin.

    None for any other text.
    """
    given, (file, name) = _given.get() or _Given(), file_and_class(attention)
    if isinstance(attention, type):
        given.add(attention)
        return f"{_NO_FILE}:{attention.__name__}"
    if not isinstance(attention, str):
        raise Error(
            "attention takes the name of a score, or a class itself and not an instance of it. "
            f"This is a {type(attention).__name__}."
        )
    if name:
        given.add(file)
        return f"{Path(file).name}:{name}"
    if attention.lower().endswith((".py", ".py:")):
        raise Error(f"name the class as well as its file, as in {attention.rstrip(':')}:MyScore.")
    return None


def find(stored: str) -> type:
    """The class that a model names. Its file may have been renamed since."""
    given, (file, name) = _given.get() or _Given(), file_and_class(stored)
    found = list(given.named(name))
    fitting = {each for home, each in found if home == file} or {each for _, each in found}
    if len(fitting) == 1:
        return fitting.pop()
    if fitting:
        raise Error(f"several plugins define a class {name}. Give only one, or rename a class.")
    if offered := [path.name for path in given.files] + [c.__name__ for c in given.classes]:
        raise Error(f"the attention is a class {name}, and there is none in {', '.join(offered)}.")
    cure = (
        f"Give the class again: plugin={name} in Python, or --plugin FILE.py."
        if file == _NO_FILE
        else f"If you trust that file, name it: --plugin {file}, or plugin= in Python."
    )
    origin = "" if file == _NO_FILE else f" of {file}"
    raise Error(
        f"this model's attention is the class {name}{origin}, and rennet runs no code that you "
        f"have not named. {cure}"
    )


@contextmanager
def users_code(doing: str, file: str) -> Iterator[None]:
    """An exception in it becomes one message, with the last line of `file` that was reached."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [
            f", at `{each.line}` in line {each.lineno}" for each in frames if each.filename == file
        ]
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        raise Error(f"{doing} failed{''.join(lines[-1:])}. {cause}") from error


def _run(path: Path) -> types.ModuleType:
    """As a module of its own, without leaving a `__pycache__` beside it."""
    module = types.ModuleType(f"rennet_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look for it there
    with users_code(f"running {path.name}", str(path)):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
