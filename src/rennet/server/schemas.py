"""Requests and replies of the LibreTranslate and Apertium calls, under those interfaces' names."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, InstanceOf, ValidationInfo, WithJsonSchema, field_validator
from starlette.datastructures import UploadFile

from rennet.server import limits

Code = Annotated[str, Field(min_length=1, max_length=64)]
Source = Annotated[Code, Field(description="A code from /languages, or auto.", examples=["fr"])]
Target = Annotated[Code, Field(description="A code from /languages.", examples=["en"])]
Text = Annotated[str, Field(description="The text.", examples=["Le chat dort."])]
Key = Annotated[str | None, Field(description="Needed only where the server has a key.")]
Name = Annotated[
    str | None, Field(description="A model's name, where several serve the same languages.")
]


class TranslateRequest(BaseModel):
    q: str | list[str] = Field(description="A text, or several.", examples=["Le chat dort."])
    source: Source
    target: Target
    format: Literal["text", "html"] = Field(
        default="text", description="In HTML, only the text changes."
    )
    alternatives: int = Field(
        default=0, ge=0, le=limits.ALTERNATIVES, description="At most this many other translations."
    )
    model: Name = None
    api_key: Key = None

    @field_validator("format", "alternatives", mode="before")
    @classmethod
    def _as_clients_send_it(cls, value: object, about: ValidationInfo) -> object:
        """In any letter case, and null or empty for the default."""
        if value in (None, ""):
            return cls.model_fields[str(about.field_name)].default
        return value.lower() if isinstance(value, str) else value


class CorrectionRequest(BaseModel):
    q: Annotated[Text, Field(max_length=limits.PAGE_CHARACTERS)]
    s: str = Field(
        max_length=2 * limits.PAGE_CHARACTERS,
        description="Its right translation.",
        examples=["The cat is asleep."],
    )
    source: Source
    target: Target
    model: Name = None
    api_key: Key = None


class Saved(BaseModel):
    success: bool = True


class DetectRequest(BaseModel):
    q: str | list[str] = Field(
        description="A text, or several that are judged together.", examples=["Le chat dort."]
    )
    api_key: Key = None


class FileRequest(BaseModel):
    file: Annotated[
        InstanceOf[UploadFile],
        WithJsonSchema({"type": "string", "format": "binary"}),
        Field(description="Its name's ending tells the format."),
    ]
    source: Source
    target: Target
    encoding: str | None = Field(default=None, description="Of text that is not UTF-8.")
    model: Name = None
    api_key: Key = None


class ApertiumRequest(BaseModel):
    q: Text
    langpair: str = Field(
        pattern=r"^[^|]{1,64}\|[^|]{1,64}$", description="source|target", examples=["fr|en"]
    )
    key: Key = None


class Detected(BaseModel):
    confidence: float = Field(description="From 0 to 100.")
    language: str


class Translated(BaseModel):
    translatedText: str | list[str] = Field(description="A list for a list.")
    detectedLanguage: Detected | list[Detected] | None = Field(
        default=None, description="Only with auto."
    )
    alternatives: list[str] | list[list[str]] | None = Field(
        default=None, description="Only if asked for."
    )


class ApertiumText(BaseModel):
    translatedText: str


class ApertiumReply(BaseModel):
    responseData: ApertiumText | None = Field(description="Null with an error.")
    responseDetails: str | None = Field(default=None, description="An error's cause and cure.")
    responseStatus: int = Field(default=200, description="200, or the status of an error.")
    error: str | None = Field(default=None, description="Only with an error: responseDetails.")


class TranslatedFile(BaseModel):
    translatedFileUrl: str
    translatedEntries: int = Field(description="0 where the file had nothing to translate.")
    skippedEntries: int = Field(description="Left untranslated, as when a placeholder was lost.")
    doubtfulEntries: int = Field(description="Those of the translated ones to check first.")


class Named(BaseModel):
    code: str
    name: str


class Language(Named):
    targets: list[str]


class Pair(BaseModel):
    source: Named
    target: Named


class ServedModel(Pair):
    name: str


class FrontendSettings(BaseModel):
    charLimit: int = limits.CHARACTERS
    exploreCharLimit: int = limits.PAGE_CHARACTERS
    fileByteLimit: int = limits.UPLOAD_BYTES
    frontendTimeout: int = Field(default=150, description="Milliseconds to wait after a keystroke.")
    apiKeys: bool
    keyRequired: bool
    suggestions: bool = False
    filesTranslation: bool = True
    supportedFilesFormat: list[str]
    language: Pair
    models: list[ServedModel]


class Health(BaseModel):
    status: str = "ok"


class Failure(BaseModel):
    error: str = Field(description="The cause and the cure.")
