"""Opening the port, and running Uvicorn on it until a signal says to stop."""

import ipaddress
import logging
import signal
import socket

import uvicorn
from starlette.types import ASGIApp

from rennet.errors import Error
from rennet.server import limits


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


def server_for(app: ASGIApp) -> uvicorn.Server:
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes what it rejects
    config = uvicorn.Config(
        app,
        access_log=False,  # the query string of GET /translate is the user's text, and their key
        log_config=None,
        log_level="error",
        server_header=False,
        http="h11",
        ws="none",
        h11_max_incomplete_event_size=limits.BODY_BYTES,
        timeout_keep_alive=75,
    )
    return uvicorn.Server(config)


def stop_on_signals(server: uvicorn.Server) -> None:
    """Uvicorn finishes the requests in flight and raises the signal again: end quietly then."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
