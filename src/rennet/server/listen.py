"""Opening the port, and running Uvicorn on it until a signal says to stop."""

import asyncio
import ipaddress
import logging
import os
import signal
import socket
import threading
from types import FrameType
from typing import NoReturn

import uvicorn

from rennet.errors import Error
from rennet.server import limits
from rennet.server.app import create_app
from rennet.server.connections import Connection, Connections
from rennet.server.service import Service


def listen(host: str, port: int) -> socket.socket:
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(addresses)  # IPv4 first
        bound = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise Error(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    # asyncio turns Nagle's algorithm off only where a socket names its protocol. Left on, it holds
    # each reply's body back for 40 ms.
    return socket.socket(family, kind, protocol, bound.detach())


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)  # browsers refuse the first
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class HttpServer(uvicorn.Server):
    """Uvicorn with connections that are limited and watched, and a deadline for stopping."""

    def __init__(self, service: Service) -> None:
        logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes bad input
        config = uvicorn.Config(
            create_app(service),
            access_log=False,  # the query string of GET /translate is the user's text, and key
            log_config=None,
            log_level="error",
            server_header=False,
            http="h11",
            ws="none",
            h11_max_incomplete_event_size=limits.BODY_BYTES,
            timeout_keep_alive=limits.IDLE_SECONDS,
        )
        super().__init__(config)
        self._service = service
        self._tasks: list[asyncio.Task[None]] = []

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])  # with no socket, Uvicorn accepts nothing itself
        connections = Connections(
            lambda: Connection(self.config, self.server_state, self.lifespan.state)
        )
        jobs = [connections.drop_overdue(), *map(connections.accept_from, sockets or [])]
        self._tasks = [asyncio.create_task(job) for job in jobs]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        await super().shutdown(sockets)

    def stop_on_signals(self) -> None:
        signal.signal(signal.SIGINT, self.handle_exit)
        signal.signal(signal.SIGTERM, self.handle_exit)
        # The terminal has been closed. Under nohup, that is ignored and stays so.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, self.handle_exit)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Give the requests in flight a moment to finish, or at a second Ctrl-C none."""
        impatient = self.should_exit and sig == signal.SIGINT
        self.should_exit = True
        threading.Timer(0 if impatient else limits.STOP_SECONDS, self.end_process).start()

    def end_process(self) -> NoReturn:
        """Python's usual exit would wait for the threads that are still translating."""
        try:
            self._service.close()
        finally:
            os._exit(0)
