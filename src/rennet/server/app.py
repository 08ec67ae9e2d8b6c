"""The application: its routes, its guard and its description."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.exceptions import HTTPException

import rennet
from rennet.server import refusal
from rennet.server.guard import Guard
from rennet.server.routes import about, explore, files, pages, text
from rennet.server.schemas import Failure
from rennet.server.service import Service

_REFUSALS = (
    "400 for a bad request or an unsupported pair, 403 for a bad key or a foreign site, 404 for an "
    "expired link, 413 for too large a body, 429 for a full queue."
)


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        service.close()

    app = FastAPI(
        title="rennet",
        version=rennet.__version__,
        description="LibreTranslate's interface, Apertium's call, and a look inside the model.",
        responses={"4XX": {"model": Failure, "description": _REFUSALS}},
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own pages load their scripts from elsewhere
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # they record users' text
    )
    for subject in (text, files, about, explore):
        app.include_router(subject.router(service))
    app.include_router(pages.router())
    app.add_exception_handler(HTTPException, refusal.handle)
    app.add_middleware(Guard, access=service.access)
    return app
