"""What the server offers."""

import asyncio
from collections import defaultdict

from fastapi import APIRouter, Request

from rennet.documents.dispatch import SUFFIXES
from rennet.formats.languages import name_of
from rennet.server import fields, limits
from rennet.server.models import Models
from rennet.server.refusal import Refusal
from rennet.server.schemas import (
    Detected,
    DetectRequest,
    FrontendSettings,
    Health,
    Language,
    Named,
    Pair,
    ServedModel,
)
from rennet.server.service import Service


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Languages and settings"])
    targets = service.models.targets()
    named = {code: Named(code=code, name=name_of(code)) for code in targets}
    served = [
        ServedModel(name=model.name, source=named[model.source], target=named[model.target])
        for model in service.models.all
    ]

    @routes.get("/languages")
    async def languages() -> list[Language]:
        """Every language that a model reads or writes, with those that it is translated to."""
        return [Language(code=code, name=named[code].name, targets=targets[code]) for code in named]

    @routes.post("/detect", openapi_extra=fields.described_body(DetectRequest))
    async def detect(request: Request) -> list[Detected]:
        """Guess which of the served languages a text is in, likeliest first."""
        asked = await fields.from_body(request, DetectRequest)
        service.access.check_key(asked.api_key)
        return await _detected(service.models, [asked.q] if isinstance(asked.q, str) else asked.q)

    @routes.get("/frontend/settings")
    async def settings() -> FrontendSettings:
        """The limits, the formats of files, the models, and whether a key is needed."""
        keyed = service.access.key is not None
        return FrontendSettings(
            apiKeys=keyed,
            keyRequired=keyed,
            suggestions=service.corrections is not None,
            supportedFilesFormat=sorted(SUFFIXES),
            language=Pair(source=served[0].source, target=served[0].target),
            models=served,
        )

    @routes.get("/health")
    async def health() -> Health:
        """Answers as soon as the models are loaded."""
        return Health()

    return routes


async def _detected(models: Models, texts: list[str]) -> list[Detected]:
    """One guess for all the texts, in which a longer text counts for more."""
    if not 0 < len(texts) <= limits.TEXTS:
        raise Refusal(400, f"The field q has {len(texts):,} texts. Send 1 to {limits.TEXTS:,}.")
    size = sum(len(text) + 1 for text in texts)
    shares: dict[str, float] = defaultdict(float)
    for text in texts:
        for code, share in models.detect(text).items():
            shares[code] += share * (len(text) + 1) / size
        await asyncio.sleep(0)  # a long list must not hold up the event loop
    likeliest = sorted(shares, key=lambda code: -shares[code])
    return [Detected(confidence=round(shares[code], 1), language=code) for code in likeliest]
