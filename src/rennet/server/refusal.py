"""Errors as clients see them: a status and `{"error": message}`."""

import logging
import traceback

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from rennet.errors import Error

log = logging.getLogger("rennet.server")


class Refusal(HTTPException):
    """A request that will not be served. The message names the cause and the cure."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message, {"Retry-After": "1"} if status == 429 else None)


def reply_to(error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, Error):
        return JSONResponse({"error": str(error)}, 400)
    # An exception's message may quote the user's text, so only its type and place are logged.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s:\n%s", type(error).__name__, frames)
    return JSONResponse({"error": "The server failed. Its log says where."}, 500)


async def handle(request: Request, error: Exception) -> JSONResponse:
    return reply_to(error)
