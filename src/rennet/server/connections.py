"""Connections: how many are open, and what happens when a client leaves or stalls.

Uvicorn lets a request run on after its client has gone, waits for ever for a header or for a
reader, and accepts connections until the process has no file descriptor left.
"""

import asyncio
import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from rennet.server import limits

_SWEEP_SECONDS = 0.1
_CROWDED_SECONDS = 0.5  # that a client may stall while others wait for a place
_LATE_SECONDS = 0.5  # past the limit of silence, so that the guard's 408 goes out first
_SPARE_FILES = 32  # descriptors for the process's own use


class Connection(H11Protocol):
    """Cancels its request when the client leaves, and knows how long the client has stalled."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._application: ASGIApp = self.app
        self.app = self._answer
        self._request: asyncio.Task[Any] | None = None
        self._stalled_since = time.monotonic()
        self._unsent = 0  # bytes of the reply, when they were last counted

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._request = asyncio.current_task()
        with suppress(asyncio.CancelledError):
            await self._application(scope, receive, send)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._request and not self.cycle.response_complete:
            self._request.cancel()

    def data_received(self, data: bytes) -> None:
        # Bytes buy time at a fixed rate, so a trickle of them does not hold a connection open.
        bought = self._stalled_since + len(data) / limits.SLOWEST_BYTES
        now = time.monotonic()
        self._stalled_since = now if self._is_idle() else min(now, bought)
        super().data_received(data)

    def handle_events(self) -> None:
        super().handle_events()
        # Uvicorn may stop reading once it has a whole request, and would not see the client leave.
        paused = self.flow.read_paused and not self.cycle.more_body
        if paused and len(self.conn.trailing_data[0]) < limits.BODY_BYTES:
            self.flow.resume_reading()

    def resume_writing(self) -> None:
        self._stalled_since = time.monotonic()
        super().resume_writing()

    def on_response_complete(self) -> None:
        self._stalled_since = time.monotonic()
        super().on_response_complete()

    def stalled_seconds(self) -> float:
        """How long the server has waited for the client to send or to read."""
        now, unsent = time.monotonic(), self.transport.get_write_buffer_size()
        working = self.cycle and not (self.cycle.more_body or self.cycle.response_complete)
        if unsent != self._unsent or (working and not unsent):
            self._stalled_since, self._unsent = now, unsent
        return now - self._stalled_since

    def is_overdue(self) -> bool:
        limit = limits.IDLE_SECONDS if self._is_idle() else limits.SILENCE_SECONDS
        return self.stalled_seconds() > limit + _LATE_SECONDS

    def _is_idle(self) -> bool:
        """Whether the last reply has been sent, and no further request has begun."""
        return self.timeout_keep_alive_task is not None and not self._unsent


class Connections:
    """The open connections. When there are too many, the one that has stalled longest goes."""

    def __init__(self, create: Callable[[], Connection]) -> None:
        self._create = create
        self._open: list[Connection] = []
        self._most = limits.CONNECTIONS
        if hasattr(os, "sysconf") and (files := os.sysconf("SC_OPEN_MAX")) > 0:
            # Beside its socket, a connection may hold an upload or a download open.
            self._most = max(1, min(self._most, (files - _SPARE_FILES) // 2))

    async def accept_from(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            try:
                client, _ = await loop.sock_accept(listener)
            except OSError:  # the client has left already, or the system is short of descriptors
                await asyncio.sleep(_SWEEP_SECONDS)
                continue
            await self._make_room()
            try:
                _, connection = await loop.connect_accepted_socket(self._create, client)
                self._open.append(connection)
            except OSError:
                client.close()

    async def drop_overdue(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            for connection in self._still_open():
                if connection.is_overdue():
                    connection.transport.abort()

    async def _make_room(self) -> None:
        while len(self._open) >= self._most and len(self._still_open()) >= self._most:
            slowest = max(self._open, key=Connection.stalled_seconds)
            if slowest.stalled_seconds() > _CROWDED_SECONDS:
                slowest.transport.abort()
                self._open.remove(slowest)
            else:
                await asyncio.sleep(_SWEEP_SECONDS)

    def _still_open(self) -> list[Connection]:
        self._open = [each for each in self._open if each in each.connections]
        return self._open
