"""Reading a request's fields from JSON, a form or the query string, and describing them."""

from collections.abc import Iterable
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import webencodings
from pydantic import BaseModel, TypeAdapter, ValidationError
from starlette.datastructures import FormData
from starlette.requests import Request

from rennet.server import limits
from rennet.server.refusal import Refusal

Fields = TypeVar("Fields", bound=BaseModel)

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
_OBJECT = TypeAdapter(dict[str, Any])
# Where pydantic would speak of a regular expression or of a class.
_FORMS: dict[int | str, str] = {
    "langpair": "two languages with a bar between them, as in fr|en",
    "file": "an uploaded file, as curl sends with -F file=@NAME",
}


async def from_body(request: Request, kind: type[Fields]) -> Fields:
    media = request.headers.get("content-type", FORM).partition(";")[0].strip().lower()
    if media == MULTIPART:
        async with request.form(max_files=0, max_fields=limits.TEXTS) as form:
            return from_form(request, form, kind)
    text = _text(await request.body())
    if media == JSON and text:
        return _validated(request, _json_values(text), kind)
    if media != FORM and text:
        raise Refusal(415, f"Send the fields as {JSON} or as a form, and say so in Content-Type.")
    if text.startswith("{"):
        raise Refusal(400, f"This looks like JSON. Send it with Content-Type: {JSON}")
    # Not through Starlette, which reads `curl -d q=café` as Latin-1.
    return _validated(request, _encoded_values(text), kind)


def from_form(request: Request, form: FormData, kind: type[Fields]) -> Fields:
    return _validated(request, _values(form.multi_items()), kind)


def from_query(request: Request, kind: type[Fields]) -> Fields:
    return _validated(request, {}, kind)


def _validated(request: Request, body: dict[str, Any], kind: type[Fields]) -> Fields:
    """The query string gives the fields that the body lacks."""
    query = _encoded_values(_text(request.scope["query_string"]))
    try:
        return kind.model_validate(query | body)
    except ValidationError as error:
        raise _invalid(error) from None


def _json_values(text: str) -> dict[str, Any]:
    try:
        return _OBJECT.validate_json(text)
    except ValidationError as error:
        raise Refusal(400, f"The body must be a JSON object. {error.errors()[0]['msg']}.") from None


def _encoded_values(text: str) -> dict[str, Any]:
    try:
        return _values(parse_qsl(text, True, errors="strict", max_num_fields=2 * limits.TEXTS))
    except UnicodeDecodeError:
        raise _not_utf8() from None
    except ValueError:
        raise Refusal(400, "The form has too many fields. Send it in parts.") from None


def _values(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A field that is given several times is a list, so that none of its values is lost."""
    lists: dict[str, list[Any]] = {}
    for name, value in pairs:
        if value != "" or name == "q":  # a form's empty box is an option left out
            lists.setdefault(name, []).append(value)
    return {name: values if values[1:] else values[0] for name, values in lists.items()}


def described_body(kind: type[BaseModel], *media: str) -> dict[str, Any]:
    """The OpenAPI description of a body that the route reads for itself."""
    content = {name: {"schema": kind.model_json_schema()} for name in media or (JSON, FORM)}
    return {"requestBody": {"required": True, "content": content}}


def described_query(kind: type[BaseModel]) -> dict[str, Any]:
    schema = kind.model_json_schema()
    parameters = [
        {"name": name, "in": "query", "required": name in schema["required"], "schema": field}
        for name, field in schema["properties"].items()
    ]
    return {"parameters": parameters}


def _text(data: bytes) -> str:
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        raise _not_utf8() from None
    return text


def _not_utf8() -> Refusal:
    return Refusal(400, "The request is not in UTF-8. Encode its text as UTF-8.")


def _invalid(error: ValidationError) -> Refusal:
    first = error.errors()[0]
    if first["type"] == "missing":
        return Refusal(400, f"The field {first['loc'][0]} is missing.")
    if form := _FORMS.get(first["loc"][0]):
        return Refusal(400, f"The field {first['loc'][0]} must be {form}.")
    return Refusal(400, f"The field {first['loc'][0]} is wrong. {first['msg']}.")
