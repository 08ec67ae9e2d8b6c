"""Plain text: a line in, a line out."""

import re

from rennet.documents.job import DocumentJob
from rennet.formats.encoding import decode, encode_like
from rennet.formats.inline_tags import LINE_ENDS

_LINE = re.compile(rf"\S(?:[^{LINE_ENDS}]*\S)?")  # without its indent and its ending


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    text = decode(data, job.name, job.encoding)
    done = job.drafts(_LINE.findall(text))
    for number, line in enumerate(text.split("\n"), 1):
        for words in _LINE.findall(line):
            job.tally.fill(f"line {number}", words, done[words])
    return encode_like(data, _LINE.sub(lambda line: done[line[0]].text, text), job.encoding)
