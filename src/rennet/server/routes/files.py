"""Translating an uploaded file, and handing the result out."""

from pathlib import Path, PurePosixPath

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from starlette.concurrency import run_in_threadpool

from rennet.documents.dispatch import SUFFIXES, translate_document
from rennet.documents.job import DocumentJob
from rennet.errors import OptionNeeded
from rennet.formats.languages import UNDETERMINED
from rennet.server import fields
from rennet.server.models import AUTO, Model, Models
from rennet.server.refusal import Refusal
from rennet.server.schemas import FileRequest, TranslatedFile
from rennet.server.service import Service

_NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding, such as windows-1252."


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Files"])

    @routes.post(
        "/translate_file", openapi_extra=fields.described_body(FileRequest, fields.MULTIPART)
    )
    async def translate_a_file(request: Request) -> TranslatedFile:
        """Translate a file. Only its text changes. The reply is a link to the result."""
        async with request.form(max_files=1, max_fields=20) as form:
            asked = fields.from_pairs(form.multi_items(), FileRequest)
            service.access.check_key(asked.api_key)
            model, name = _model_for(service.models, asked), _name_of(asked)
            with service.downloads.workspace() as folder:
                result = await run_in_threadpool(_translate, asked, name, model, folder)
                new_name = f"{name.stem[:100]}.{model.target}{name.suffix}"
                token = service.downloads.keep(result, new_name)
        return TranslatedFile(translatedFileUrl=f"{request.base_url}download_file/{token}")

    binary = {"description": "The file", "content": {"application/octet-stream": {}}}

    @routes.get("/download_file/{token}", response_class=FileResponse, responses={200: binary})
    async def download_a_file(token: str) -> FileResponse:
        """Fetch a translated file. The link needs no key, and expires."""
        path, name = service.downloads.find(token)
        # Never as a page: an uploaded script would run with this server's origin.
        return FileResponse(path, filename=name, media_type="application/octet-stream")

    return routes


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


def _translate(asked: FileRequest, name: PurePosixPath, model: Model, folder: Path) -> Path:
    language = None if model.target == UNDETERMINED else model.target
    job = DocumentJob(
        translate=model.lines, name=str(name), encoding=asked.encoding, target_language=language
    )
    try:
        (result := folder / "result").write_bytes(translate_document(asked.file.file, job))
    except OptionNeeded as error:  # --encoding, which is a field here
        raise Refusal(400, f"{error.cause} {_NAME_THE_ENCODING}") from None
    return result
