"""What every request passes through: the checks of site and size, and the headers of the reply."""

import asyncio
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rennet.server import limits
from rennet.server.access import Access
from rennet.server.refusal import Refusal, reply_to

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
            await reply_to(error)(scope, receive, send_with_headers)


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
