"""Translating an uploaded file, and handing the result out."""

import asyncio
import json
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from pathlib import Path, PurePosixPath

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, JSONResponse, StreamingResponse
from starlette.types import Receive, Scope, Send

from rennet.documents.dispatch import SUFFIXES
from rennet.errors import OptionNeeded
from rennet.formats.languages import UNDETERMINED
from rennet.server import fields
from rennet.server.file_work import FileWork
from rennet.server.models import AUTO, Model, Models
from rennet.server.refusal import Refusal, as_refusal
from rennet.server.schemas import FileRequest, TranslatedFile
from rennet.server.service import Service

_NDJSON = "application/x-ndjson"
_REPORT_SECONDS = 0.5  # between two lines of progress
# In the place of those that name an option of the command line.
_CURES = {
    "--encoding": "Save it as UTF-8, or name its encoding, such as windows-1252.",
    "--any-language": "Choose a model for that language, or correct the language in the file.",
}


class _ProgressStream(StreamingResponse):
    """Lines of progress and then the reply. It releases what the request holds when it ends."""

    def __init__(
        self, work: FileWork, reply: asyncio.Task[TranslatedFile], held: AsyncExitStack
    ) -> None:
        lines = (json.dumps(line) + "\n" async for line in _progress(work, reply))
        # Without this header, nginx holds the lines back until the last.
        super().__init__(lines, media_type=_NDJSON, headers={"X-Accel-Buffering": "no"})
        self._held = held

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._held:
            await super().__call__(scope, receive, send)


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Files"])

    @routes.post(
        "/translate_file",
        response_model=TranslatedFile,
        openapi_extra=fields.described_body(FileRequest, fields.MULTIPART),
    )
    async def translate_a_file(request: Request) -> Response:
        """Translate a file. Only its text changes. The reply is a link to the result."""
        async with AsyncExitStack() as held:
            form = await held.enter_async_context(request.form(max_files=1, max_fields=20))
            asked = fields.from_form(request, form, FileRequest)
            service.access.check_key(asked.api_key)
            work, name = FileWork(_model_for(service.models, asked)), _name_of(asked)
            folder = held.enter_context(service.downloads.workspace())
            reply = asyncio.create_task(translated(request, asked, name, work, folder))
            held.callback(reply.cancel)
            held.callback(work.cancel)
            service.files_in_work.add(work)
            held.callback(service.files_in_work.remove, work)
            if _NDJSON in request.headers.get("accept", "").lower():
                return _ProgressStream(work, reply, held.pop_all())
            return JSONResponse((await reply).model_dump())

    async def translated(
        request: Request, asked: FileRequest, name: PurePosixPath, work: FileWork, folder: Path
    ) -> TranslatedFile:
        running = service.file_threads.submit(_translate, asked, name, work, folder)
        new_name = f"{name.stem[:100]}.{work.model.target}{name.suffix}"
        token = service.downloads.keep(await asyncio.wrap_future(running), new_name)
        url = f"{request.base_url}download_file/{token}"
        return TranslatedFile(
            translatedFileUrl=url,
            translatedEntries=work.tally.filled,
            skippedEntries=len(work.tally.skipped),
            doubtfulEntries=len(work.tally.doubtful),
        )

    binary = {"description": "The file", "content": {"application/octet-stream": {}}}

    @routes.get("/download_file/{token}", response_class=FileResponse, responses={200: binary})
    async def download_a_file(token: str) -> FileResponse:
        """Fetch a translated file. The link needs no key, and expires."""
        path, name = service.downloads.find(token)
        # Never as a page: an uploaded script would run with this server's origin.
        return FileResponse(path, filename=name, media_type="application/octet-stream")

    return routes


async def _progress(
    work: FileWork, reply: asyncio.Task[TranslatedFile]
) -> AsyncIterator[dict[str, object]]:
    yield {"done": 0, "total": work.total}
    while not reply.done():
        await asyncio.wait([reply], timeout=_REPORT_SECONDS)
        yield {"done": work.done, "total": work.total}
    try:
        yield reply.result().model_dump()
    except Exception as error:
        yield {"error": as_refusal(error).detail}


def _model_for(models: Models, asked: FileRequest) -> Model:
    model = models.choose(asked.source, asked.target, asked.model)
    if asked.source.lower() == AUTO and asked.model is None:
        sources = {each.source for each in models.all if each.target == model.target}
        if len(sources) > 1:
            raise Refusal(400, f"Name the file's language: {' or '.join(sorted(sources))}.")
    return model


def _name_of(asked: FileRequest) -> PurePosixPath:
    """The file's name, without folders or control characters."""
    printable = "".join(c for c in asked.file.filename or "" if c >= " ")
    name = PurePosixPath(PurePosixPath(printable.replace("\\", "/")).name)
    if name.suffix.lower() not in SUFFIXES:
        known = ", ".join(sorted(SUFFIXES))
        raise Refusal(400, f"{name} is not a kind of file that can be translated. Send {known}.")
    return name


def _translate(asked: FileRequest, name: PurePosixPath, work: FileWork, folder: Path) -> Path:
    upload, result = folder / "upload", folder / "result"
    with upload.open("wb") as file:
        shutil.copyfileobj(asked.file.file, file)
    language = None if work.model.target == UNDETERMINED else work.model.target
    try:
        work.translate_file(
            upload, result, name=str(name), encoding=asked.encoding, target_language=language
        )
    except OptionNeeded as error:
        raise Refusal(400, f"{error.cause} {_CURES[error.option]}") from None
    return result
