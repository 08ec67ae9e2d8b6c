"""Word documents: the body, headers, footers and notes. Other members of the zip are copied."""

import io
import re
import zipfile
import zlib
from copy import copy

from rennet.documents.inline import translate_passages
from rennet.documents.job import Job, check_size, check_tags
from rennet.documents.runs import Paragraphs, rewrite
from rennet.documents.tree import Document
from rennet.errors import Error

MAX_MEMBERS = 10_000

_BODY = re.compile(r"word/document[0-9]*\.xml")
_STORY = re.compile(r"word/(document|header|footer|footnotes|endnotes)[0-9]*\.xml")


def translate_document(data: bytes, job: Job) -> bytes:
    members = _unpack(data, job.name)
    stories = {member: content for member, content in members if _STORY.fullmatch(member.filename)}
    if not any(_BODY.fullmatch(member.filename) for member in stories):
        raise Error(f"{job.name} has no word/document.xml in it. Save it from Word as .docx.")
    check_tags(sum(content.count(b"<") for content in stories.values()), job.name)
    documents = {
        member: Document(content, f"{job.name}, {member.filename}")
        for member, content in stories.items()
    }
    paragraphs = {
        node: passage
        for document in documents.values()
        for node, passage in Paragraphs(document.root)
    }
    translations = translate_passages(list(paragraphs.values()), job)
    for (node, passage), translation in zip(paragraphs.items(), translations, strict=True):
        if translation != passage:
            rewrite(node, translation)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for member, content in members:
            archive.writestr(copy(member), bytes(documents.get(member, content)))
    return packed.getvalue()


def _unpack(data: bytes, name: str) -> list[tuple[zipfile.ZipInfo, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS:
                raise Error(f"{name} has more than {MAX_MEMBERS:,} parts, which is the limit.")
            check_size(sum(member.file_size for member in members), f"{name}, unpacked,")
            return [(member, _read(archive, member)) for member in members]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise Error(
            f"{name} cannot be opened as a Word document: it is damaged, has a password, or is an "
            "old .doc. Save it from Word as .docx, with no password."
        ) from error


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Unpacks no more than the member declares. Word uses only these two methods."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(member.filename)
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
