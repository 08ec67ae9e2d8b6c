"""Translating text, as LibreTranslate and Apertium do."""

import asyncio
from dataclasses import dataclass
from typing import Any, NamedTuple

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from rennet.documents.html import translate_html
from rennet.server import fields, limits
from rennet.server.models import AUTO, Model, Unsupported
from rennet.server.refusal import Refusal
from rennet.server.schemas import (
    ApertiumReply,
    ApertiumRequest,
    CorrectionRequest,
    Saved,
    Translated,
    TranslateRequest,
)
from rennet.server.service import Service


class _TranslatedText(NamedTuple):
    text: str
    alternatives: list[str]


@dataclass(frozen=True)
class _Texts:
    """What a lane does with a batch of plain texts. Equal instances share a batch."""

    model: Model
    alternatives: int = 0

    def __call__(self, texts: list[str]) -> list[_TranslatedText]:
        results = []
        for found in self.model.translator.translate(texts, n_best=self.alternatives + 1):
            others = dict.fromkeys(other.text for other in found.alternatives)
            results.append(
                _TranslatedText(found.text, [text for text in others if text != found.text])
            )
        return results


@dataclass(frozen=True)
class _Markup:
    """The same for HTML."""

    model: Model

    def __call__(self, pages: list[str]) -> list[_TranslatedText]:
        """A first pass collects the lines of all the pages, so that they make one batch."""
        wanted: list[str] = []
        known: dict[str, str] = {}

        def collect(lines: list[str]) -> list[str]:
            wanted.extend(lines)
            return lines

        def translate(lines: list[str]) -> list[str]:
            new = [line for line in dict.fromkeys(lines) if line not in known]
            known.update(zip(new, self.model.lines(new), strict=True))
            return [known[line] for line in lines]

        for page in pages:
            translate_html(page, collect)
        translate(wanted)
        return [_TranslatedText(translate_html(page, translate), []) for page in pages]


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
        """Translate a text. This is the Apertium call that OmegaT makes. Errors have status 200."""
        given = fields.from_query(request, ApertiumRequest)
        source, target = given.langpair.split("|")
        asked = TranslateRequest(q=given.q, source=source, target=target, api_key=given.key)
        data = await _reply(service, asked)
        return JSONResponse({"responseData": data, "responseDetails": None, "responseStatus": 200})

    @routes.post("/suggest", openapi_extra=fields.described_body(CorrectionRequest))
    async def save_a_correction(request: Request) -> Saved:
        """Add a pair to the memory and the file of corrections. This is LibreTranslate's call."""
        asked = await fields.from_body(request, CorrectionRequest)
        service.access.check_key(asked.api_key)
        if not service.corrections:
            raise Refusal(403, "This server takes no corrections. Start it with --corrections.")
        if not (asked.q.strip() and asked.s.strip()):
            raise Refusal(400, "A correction needs a source in q, and its translation in s.")
        model = service.models.choose(asked.source, asked.target, asked.model, asked.q)
        await asyncio.to_thread(service.corrections.add, model, asked.q, asked.s)
        return Saved()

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
        results = await _translate(service, asked, texts, models)
    except Unsupported:
        if not service.empty_if_unsupported:
            raise
        results = [_TranslatedText("", [])] * len(texts)
    columns["translatedText"] = [result.text for result in results]
    if asked.alternatives:
        columns["alternatives"] = [result.alternatives for result in results]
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
) -> list[_TranslatedText]:
    results = {}
    for model in dict.fromkeys(models):
        work = _Markup(model) if asked.format == "html" else _Texts(model, asked.alternatives)
        its_texts = [text for text, chosen in zip(texts, models, strict=True) if chosen is model]
        results[model] = iter(await service.batcher.run(work, its_texts))
    return [next(results[model]) for model in models]
