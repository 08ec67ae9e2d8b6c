"""Plain text: a line in, a line out."""

import re

from rennet.corpus.text import decode
from rennet.documents.encoding import encode_like
from rennet.documents.job import Job
from rennet.documents.pieces import LINE_ENDS

_LINE = re.compile(rf"\S(?:[^{LINE_ENDS}]*\S)?")  # without its indent and its ending


def translate_document(data: bytes, job: Job) -> bytes:
    text = decode(data, job.name, job.encoding)
    done = job.translations(_LINE.findall(text))
    return encode_like(data, _LINE.sub(lambda line: done[line[0]], text), job.encoding)


def split_lines(text: str) -> list[str]:
    """The lines of a file, each with its ending, as an editor numbers them."""
    return re.findall(r"[^\r\n]*+(?:\r?\r?\n|\r)|[^\r\n]+", text)
