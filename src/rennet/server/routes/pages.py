"""The two pages, and the files that they load."""

from pathlib import Path

from fastapi import APIRouter, Response

from rennet.server.refusal import Refusal

_STATIC = Path(__file__).parent.with_name("static")
# Not left to `mimetypes`: the Windows registry often calls a script plain text.
_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def router() -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    files = {path.name: path for path in _STATIC.iterdir() if path.suffix in _MEDIA}

    @routes.get("/static/{name}")
    async def static(name: str) -> Response:
        if name not in files:
            raise Refusal(404, "Not Found")
        return Response(files[name].read_bytes(), media_type=_MEDIA[files[name].suffix])

    @routes.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return await static("index.html")

    @routes.get("/docs")
    async def reference() -> Response:
        return await static("reference.html")

    return routes
