"""Who may use the server.

Listening on loopback does not keep web pages out. Any page can make the browser post a form there,
and one that points its own host name at 127.0.0.1 can read the reply too. So the Origin and Host
headers are checked.
"""

import ipaddress
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from rennet.errors import Error
from rennet.server.refusal import Refusal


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
            raise Refusal(403, "Other sites may not use this server. See its --allow-origin.")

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
