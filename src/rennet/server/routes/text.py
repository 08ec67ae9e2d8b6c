"""Translating text, as LibreTranslate and Apertium do."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from rennet.server import fields, limits
from rennet.server.models import AUTO, Model, Unsupported
from rennet.server.refusal import Refusal
from rennet.server.schemas import ApertiumReply, ApertiumRequest, Translated, TranslateRequest
from rennet.server.service import Service
from rennet.server.work import Answer, Markup, Texts


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Translating"])

    @routes.post(
        "/translate",
        response_model=Translated,
        openapi_extra=fields.described_body(TranslateRequest),
    )
    async def translate(request: Request) -> JSONResponse:
        """Translate a text, or each of several. This is LibreTranslate's call."""
        return JSONResponse(
            await _reply(service, await fields.from_body(request, TranslateRequest))
        )

    @routes.get(
        "/translate",
        response_model=ApertiumReply,
        openapi_extra=fields.described_query(ApertiumRequest),
    )
    async def translate_as_apertium(request: Request) -> JSONResponse:
        """Translate a text. This is the Apertium call that OmegaT makes."""
        given = fields.from_query(request.scope["query_string"], ApertiumRequest)
        source, target = given.langpair.split("|")
        asked = TranslateRequest(q=given.q, source=source, target=target, api_key=given.key)
        data = await _reply(service, asked)
        return JSONResponse({"responseData": data, "responseDetails": None, "responseStatus": 200})

    return routes


async def _reply(service: Service, asked: TranslateRequest) -> dict[str, Any]:
    service.access.check_key(asked.api_key)
    texts = [asked.q] if isinstance(asked.q, str) else asked.q
    _check_size(texts)
    columns: dict[str, list[Any]] = {}
    try:
        if asked.source.lower() == AUTO:
            models, columns["detectedLanguage"] = await _detect(service, asked, texts)
        else:
            models = [service.models.choose(asked.source, asked.target, asked.model)] * len(texts)
        answers = await _translate(service, asked, texts, models)
    except Unsupported:
        if not service.empty_if_unsupported:
            raise
        answers = [Answer("", [])] * len(texts)
    columns["translatedText"] = [answer.text for answer in answers]
    if asked.alternatives:
        columns["alternatives"] = [answer.alternatives for answer in answers]
    return {name: each[0] if isinstance(asked.q, str) else each for name, each in columns.items()}


def _check_size(texts: list[str]) -> None:
    sizes = [
        (len(texts), limits.TEXTS, "texts"),
        (sum(map(len, texts)), limits.CHARACTERS, "characters"),
    ]
    for size, limit, unit in sizes:
        if size > limit:
            raise Refusal(
                400, f"The request has {size:,} {unit}; the limit is {limit:,}. Send it in parts."
            )


async def _detect(
    service: Service, asked: TranslateRequest, texts: list[str]
) -> tuple[list[Model], list[dict[str, Any]]]:
    """The model for each text, and how likely its source language is."""
    models, detected = [], []
    for text in texts:
        model = service.models.choose(AUTO, asked.target, asked.model, text)
        models.append(model)
        confidence = service.models.detect(text)[model.source]
        detected.append({"confidence": confidence, "language": model.source})
        await asyncio.sleep(0)  # a long list must not hold up the event loop
    return models, detected


async def _translate(
    service: Service, asked: TranslateRequest, texts: list[str], models: list[Model]
) -> list[Answer]:
    answers = {}
    for model in dict.fromkeys(models):
        work = Markup(model) if asked.format == "html" else Texts(model, asked.alternatives)
        its_texts = [text for text, chosen in zip(texts, models, strict=True) if chosen is model]
        answers[model] = iter(await service.batcher.run(work, its_texts))
    return [next(answers[model]) for model in models]
