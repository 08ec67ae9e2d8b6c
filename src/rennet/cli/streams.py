"""The standard streams, which may be closed, or have an encoding that lacks some letters."""

import io
import os
import sys
from typing import Any, NoReturn

from rennet.errors import Error


class _ClosedStream(io.BufferedIOBase):
    """Only a command that needs the stream fails."""

    name = os.devnull

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> NoReturn:
        raise Error("standard input is closed. Give TEXT or -i FILE.")

    def write(self, data: Any) -> int:
        if data:
            raise Error("standard output is closed. Send it to a terminal, a pipe or a file.")
        return 0


def prepare_streams() -> None:
    # A file that took the number of a closed stream would get what native code prints there.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdin = sys.stdin or io.TextIOWrapper(_ClosedStream(), "utf-8")
    sys.stdout = sys.stdout or io.TextIOWrapper(_ClosedStream(), "utf-8", write_through=True)
    sys.stderr = sys.stderr or io.TextIOWrapper(io.FileIO(2, "w", closefd=False), errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def flush_output() -> None:
    """What cannot be written is dropped, or Python would complain of it again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
