"""Progress, for every command: a live line at a terminal or in a notebook, else plain lines."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

_PLAIN_SECONDS = 10  # between lines, without a terminal
_LIVE_SECONDS = 0.2
_BAR = 16  # characters


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # where Rich would end the program


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """Ctrl-C also ends the `tee` that reads our stderr, and we have yet to save."""
    try:
        yield
    except OSError:
        with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), sys.stderr.fileno())


class _CellOutput:
    """A notebook shows stderr as an error, and moves no cursor. It does obey a carriage return."""

    def __init__(self) -> None:
        self._width = 0  # of the line that is to be replaced

    def replace(self, line: str, end: str = "") -> None:
        wipe = f"\r{'':{self._width}}\r" if self._width else ""
        print(wipe + line, end=end, flush=True)
        self._width = 0 if end else len(line)


class Progress:
    def __init__(self, *, quiet: bool = False) -> None:
        self._cell = _CellOutput() if Console().is_jupyter and not quiet else None
        self._console = _Console(stderr=True, quiet=quiet, highlight=False, force_jupyter=False)
        self._is_live = self._console.is_interactive and not (quiet or self._cell)
        self._live = Live(
            console=self._console, transient=True, auto_refresh=False, redirect_stdout=False
        )
        self._shown = time.monotonic()

    def __enter__(self) -> Self:
        if self._is_live:
            self._live.start()
            self._console.show_cursor()  # or Ctrl-Z and SIGKILL would leave it hidden
        return self

    def __exit__(self, *_: object) -> None:
        if self._cell:
            self._cell.replace("")
        with reader_may_leave():
            self._live.stop()

    def say(self, message: str, style: str = "") -> None:
        if self._cell:
            return self._cell.replace(_plain(message).plain, end="\n")
        with reader_may_leave():
            self._live.update("")
            self._console.print(_plain(message, style), soft_wrap=True)
        self._shown = 0.0 if self._is_live else time.monotonic()

    def status(self, message: str, share: float | None = None) -> None:
        """Something that the next call replaces."""
        waited = time.monotonic() - self._shown
        if self._cell:
            if waited >= _LIVE_SECONDS or share is None:
                self._cell.replace(_text_bar(share) + _plain(message).plain)
                self._shown = time.monotonic()
        elif not self._is_live:
            if waited >= _PLAIN_SECONDS:
                self.say(message)
        elif waited >= _LIVE_SECONDS or share is None:
            line = Table.grid(padding=(0, 1))
            bar = [] if share is None else [ProgressBar(1, share, width=_BAR)]
            line.add_row(*bar, _plain(message))
            line.columns[-1].no_wrap = True
            with reader_may_leave():
                self._live.update(line, refresh=True)
            self._shown = time.monotonic()


def _text_bar(share: float | None) -> str:
    return "" if share is None else f"{'█' * round(_BAR * share):░<{_BAR}} "


def _plain(message: str, style: str = "") -> Text:
    return Text("".join("�" if c < " " or "\x7f" <= c <= "\x9f" else c for c in message), style)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def roughly(seconds: float) -> str:
    if seconds < 45:
        return "less than a minute"
    if seconds < 90:
        return "about a minute"
    if seconds < 2 * 3600:
        return f"about {round(seconds / 60)} minutes"
    return f"about {round(seconds / 3600):,} hours"
