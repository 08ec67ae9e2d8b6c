"""What every request passes through: the checks of site and size, and the headers of the reply.

Listening on loopback does not keep web pages out. Any page can make the browser post a form there,
and one that points its own host name at 127.0.0.1 can read the reply too. So the Origin and Host
headers are checked.
"""

import asyncio
import ipaddress
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rennet.errors import Error
from rennet.server import limits
from rennet.server.refusal import ForeignSite, Refusal, reply_to

_ALWAYS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Content-Type",
    "Access-Control-Max-Age": "600",
}
_LINGER_SECONDS = 2


def parse_origin(text: str) -> str:
    """An origin as a user types it, in the form that browsers send."""
    if text == "*":
        return text
    with suppress(ValueError):
        url = urlsplit(text.lower())
        if url.scheme and url.hostname:
            usual_port = {"http": ":80", "https": ":443"}.get(url.scheme, "")
            return f"{url.scheme}://{url.netloc.removesuffix(usual_port)}"
    raise Error(f"--allow-origin takes an address such as https://example.org, or *, not {text!r}.")


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    key: str | None = None
    origins: tuple[str, ...] = ()

    def check_key(self, given: str | None) -> None:
        if self.key and not secrets.compare_digest((given or "").encode(), self.key.encode()):
            raise Refusal(403, "The API key is wrong." if given else "An API key is required.")

    def allows(self, origin: str) -> bool:
        return origin in self.origins or "*" in self.origins

    def check_site(self, headers: Headers, path: str) -> None:
        host, origin = headers.get("host", "localhost").lower(), headers.get("origin")
        self._check_host(host)
        if origin is not None:
            foreign = origin.partition("://")[2] != host and not self.allows(origin)
        else:  # as for an image or a link. GET /translate is the one such request that does work.
            elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            foreign = elsewhere and path == "/translate"
        if foreign:
            raise ForeignSite(403, "Other sites may not use this server. See its --allow-origin.")

    def _check_host(self, host: str) -> None:
        try:
            url = urlsplit(f"//{host}")
            name, _ = url.hostname or "", url.port
        except ValueError:
            raise Refusal(400, "The Host header is not a host and a port.") from None
        # A page under a borrowed name has no key, so with a key any name is safe.
        if not (self.key or name in self._names or _is_address(name) or "*" in self.origins):
            raise Refusal(
                403,
                f"This server does not answer to the name {name!r}. Use its IP address, or start "
                f"it with --api-key or with --allow-origin http://{host}",
            )

    @cached_property
    def _names(self) -> set[str | None]:
        own = {"localhost", "127.0.0.1", self.host.lower(), socket.gethostname().lower()}
        return {*own, *(urlsplit(origin).hostname for origin in self.origins)}


class Guard:
    """Plain ASGI middleware, which adds no task and no copy to a request."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        origin = headers.get("origin")
        app, added = self._app, _ALWAYS
        if origin is not None and self._access.allows(origin):
            added = [*_ALWAYS, (b"access-control-allow-origin", origin.encode("latin-1"))]
            if scope["method"] == "OPTIONS":
                app = Response(status_code=204, headers=_PREFLIGHT)

        too_large = False

        async def send_with_headers(message: Message) -> None:
            nonlocal too_large
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *added]
                too_large = message["status"] == 413
            elif too_large:
                await send({**message, "more_body": True})
                await _discard(receive)
                message = {"type": "http.response.body"}
            await send(message)

        try:
            self._access.check_site(headers, scope["path"])
            await app(scope, _bounded(receive, headers, scope["path"]), send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            await reply_to(error, scope)(scope, receive, send_with_headers)


async def _discard(receive: Receive) -> None:
    """Many clients read no reply until they have sent everything. Hanging up would hide it."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass


def _bounded(receive: Receive, headers: Headers, path: str) -> Receive:
    """Refuse a body as soon as it is known to be too large, or when it stops coming."""
    limit = limits.UPLOAD_BYTES if path == "/translate_file" else limits.BODY_BYTES
    received, more = 0, True

    def check(size: int) -> None:
        if size > limit:
            raise Refusal(413, f"The request is over {limit:,} bytes. Send it in parts.")

    async def bounded() -> Message:
        nonlocal received, more
        try:
            async with asyncio.timeout(limits.SILENCE_SECONDS if more else None):
                message = await receive()
        except TimeoutError:
            raise Refusal(408, "The rest of the request did not arrive. Send it again.") from None
        received += len(message.get("body", b""))
        more = message.get("more_body", False)
        check(received)
        return message

    check(int(headers.get("content-length", 0)))
    return bounded
