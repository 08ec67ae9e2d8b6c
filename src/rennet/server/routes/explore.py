"""The calls behind the page: attention, each word's probability, and steering a translation."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from rennet.server import fields, limits
from rennet.server.schemas import Key, Name, Text
from rennet.server.service import Service
from rennet.translate import explore
from rennet.translate.pipeline import Pipeline

Result = TypeVar("Result")
_VIEWS = 5  # of a sentence, at most


class ExploreRequest(BaseModel):
    q: Annotated[Text, Field(max_length=limits.PAGE_CHARACTERS)]
    model: Name = None
    api_key: Key = None


class SteerRequest(ExploreRequest):
    prefix: str = Field(
        "",
        max_length=limits.PAGE_CHARACTERS,
        description="How the translation of this one sentence starts.",
        examples=["That"],
    )


class WordReply(BaseModel):
    label: str
    start: int = Field(description="In code points.")
    end: int
    probability: float


class ViewReply(BaseModel):
    source: str
    text: str
    confidence: float
    sourceWords: list[WordReply] = Field(description="The last is the end symbol.")
    targetWords: list[WordReply] = Field(description="Empty where the model had no part.")
    heads: list[list[list[float]]] | None = Field(description="[head][target word][source word]")


class PassageReply(BaseModel):
    sourceStart: int
    targetStart: int
    views: list[ViewReply] = Field(description="The best first.")


class ExplorationReply(BaseModel):
    translatedText: str
    sentences: list[PassageReply]


class NextWord(BaseModel):
    word: str
    probability: float


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Looking inside (for the page; may change in any release)"])

    async def run(asked: ExploreRequest, text: str, look: Callable[[Pipeline], Result]) -> Result:
        """Take a turn in the queue, as a request that holds `text`."""
        service.access.check_key(asked.api_key)
        pipeline = service.models.named(asked.model).pipeline
        (result,) = await service.batcher.run(lambda _: [look(pipeline)], [text])
        return result

    @routes.post("/explore", openapi_extra=fields.described_body(ExploreRequest))
    async def explore_a_text(request: Request) -> ExplorationReply:
        """Translate a text, with each sentence's alternatives, words and attention."""
        asked = await fields.from_body(request, ExploreRequest)
        return await run(asked, asked.q, lambda pipeline: _exploration(pipeline, asked.q))

    @routes.post("/explore/next_words", openapi_extra=fields.described_body(SteerRequest))
    async def next_words(request: Request) -> list[NextWord]:
        """The likeliest words to follow a prefix in the translation of a sentence."""
        asked = await fields.from_body(request, SteerRequest)
        q, prefix = asked.q, asked.prefix
        found = await run(asked, q + prefix, lambda its: explore.next_words(its, q, prefix))
        return [NextWord(word=word, probability=probability) for word, probability in found]

    @routes.post("/explore/continue", openapi_extra=fields.described_body(SteerRequest))
    async def continue_from_a_prefix(request: Request) -> ViewReply:
        """Translate a sentence so that it starts with a prefix."""
        asked = await fields.from_body(request, SteerRequest)
        q, prefix = asked.q, asked.prefix
        return await run(asked, q + prefix, lambda its: _view(explore.retranslate(its, q, prefix)))

    return routes


def _exploration(pipeline: Pipeline, text: str) -> ExplorationReply:
    # A wider beam than the model's own could find another text than /translate gives.
    n_best = min(_VIEWS, pipeline.saved.manifest.settings.search.beam)
    found = explore.explore(pipeline, text, n_best=n_best)
    sentences = [
        PassageReply(sourceStart=source, targetStart=target, views=[_view(view) for view in views])
        for source, target, views in found.passages
    ]
    return ExplorationReply(translatedText=found.text, sentences=sentences)


def _view(view: explore.View) -> ViewReply:
    return ViewReply(
        source=view.source,
        text=view.text,
        confidence=view.confidence,
        sourceWords=[WordReply(**word._asdict()) for word in view.source_words],
        targetWords=[WordReply(**word._asdict()) for word in view.target_words],
        heads=None if view.heads is None else view.heads.astype(float).round(3).tolist(),
    )
