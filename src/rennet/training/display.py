"""Progress on stderr: a live line at a terminal, and plain lines elsewhere."""

import time

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

_PLAIN_SECONDS = 10  # between lines, without a terminal


class Display:
    def __init__(self, *, quiet: bool = False) -> None:
        self._console = Console(stderr=True, quiet=quiet, highlight=False)
        self._live = Live(console=self._console, transient=True, auto_refresh=False)
        self._shown = time.monotonic()

    def __enter__(self) -> "Display":
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def say(self, message: str, style: str = "") -> None:
        self._live.update("")
        visible = "".join(c if c >= " " and not "\x7f" <= c <= "\x9f" else "�" for c in message)
        self._console.print(Text(visible, style), soft_wrap=True)
        self._shown = time.monotonic()

    def status(self, message: str, share: float | None = None) -> None:
        """Something that the next call replaces."""
        waited = time.monotonic() - self._shown
        if not self._console.is_terminal:
            if waited >= _PLAIN_SECONDS:
                self.say(message)
        elif waited >= 0.2:
            line = Table.grid(padding=(0, 1))
            bar = [] if share is None else [ProgressBar(1, share, width=16)]
            line.add_row(*bar, Text(message, no_wrap=True, overflow="ellipsis"))
            self._live.update(line, refresh=True)
            self._shown = time.monotonic()


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )
