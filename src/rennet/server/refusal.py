"""Errors as clients see them: a status and `{"error": message}`, or Apertium's form of them."""

import logging
import traceback

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Scope

from rennet.errors import Error

log = logging.getLogger("rennet.server")


class Refusal(HTTPException):
    """A request that will not be served. The message names the cause and the cure."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message, {"Retry-After": "1"} if status == 429 else None)


class ForeignSite(Refusal):
    """Another site's page made the request, so a browser reads the reply."""


def as_refusal(error: Exception) -> HTTPException:
    """What the client is told of an error. One that is not the client's fault is logged."""
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, Error):
        return Refusal(400, str(error))
    # An exception's message may quote the user's text, so only its type and place are logged.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s:\n%s", type(error).__name__, frames)
    return Refusal(500, "The server failed. Its log says where.")


def reply_to(error: Exception, scope: Scope) -> JSONResponse:
    refusal = as_refusal(error)
    status, body = refusal.status_code, {"error": refusal.detail}
    apertium = (scope["method"], scope["path"]) == ("GET", "/translate")
    if not apertium or isinstance(error, ForeignSite):
        return JSONResponse(body, status, refusal.headers)
    # At any status but 200, OmegaT reads no body and says that the server was not found.
    details = {"responseData": None, "responseDetails": refusal.detail, "responseStatus": status}
    return JSONResponse(details | body, 200, refusal.headers)


async def handle(request: Request, error: Exception) -> JSONResponse:
    return reply_to(error, request.scope)
