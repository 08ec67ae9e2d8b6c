"""Translated files, kept for a while under links that cannot be guessed."""

import asyncio
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple

from rennet.server import limits
from rennet.server.refusal import Refusal


class Download(NamedTuple):
    path: Path
    name: str  # to save it under; never a part of a path here


class Downloads:
    """Lives on the event loop. Its folder can be read by this user alone."""

    def __init__(self) -> None:
        self._folder = Path(gettempdir(), f"rennet-{secrets.token_hex(8)}")  # made when needed
        self._kept: dict[str, Download] = {}  # by token, oldest first
        self._busy = 0
        self._closed = False
        self._folder_lock = threading.Lock()  # any thread may close

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """A folder for one upload, which is gone as soon as the upload is translated."""
        if self._busy >= limits.FILES_AT_ONCE:
            raise Refusal(429, "The server is busy with other files. Try again soon.")
        with self._folder_lock:
            if self._closed:
                raise Refusal(503, "The server is stopping. Send the file again later.")
            self._folder.mkdir(0o700, exist_ok=True)  # systems sweep idle temporary folders
            workspace = TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True)
        self._busy += 1
        try:
            with workspace as folder:
                yield Path(folder)
        finally:
            self._busy -= 1

    def keep(self, file: Path, name: str) -> str:
        """Take the file over, and give the token that fetches it."""
        token = secrets.token_hex(16)
        self._kept[token] = Download(file.rename(self._folder / token), name)
        asyncio.get_running_loop().call_later(limits.FILE_SECONDS, self._forget, token)
        if len(self._kept) > limits.FILES_KEPT:
            self._forget(next(iter(self._kept)))
        return token

    def find(self, token: str) -> Download:
        if token not in self._kept:
            raise Refusal(404, "This link is wrong or has expired. Send the file again.")
        return self._kept[token]

    def close(self) -> None:
        with self._folder_lock:
            self._closed = True
            # A thread that is still at work may add a file, or move one, during the first pass.
            for _ in range(3):
                shutil.rmtree(self._folder, ignore_errors=True)

    def _forget(self, token: str) -> None:
        if download := self._kept.pop(token, None):
            download.path.unlink(missing_ok=True)
