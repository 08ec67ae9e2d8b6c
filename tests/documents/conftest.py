"""A stand-in translator. The samples in these tests are model-written."""

import io
import re

import pytest

from rennet.documents.dispatch import translate_document
from rennet.documents.job import DocumentJob

CARRIED = r"</?g\d+>|<x\d+/>|%\(?\w*\)?[sd]"


class StandIn:
    """Gives the answer that it was told for a line, and otherwise the line in capitals."""

    def __init__(self):
        self.answers = {}
        self.seen = []

    def __call__(self, lines):
        assert all(line.splitlines() == [line] for line in lines)
        self.seen += lines
        return [self.answers.get(line, self._shout(line)) for line in lines]

    @staticmethod
    def _shout(line):
        return re.sub(f"({CARRIED})|.", lambda match: match[1] or match[0].upper(), line)


@pytest.fixture
def model():
    return StandIn()


@pytest.fixture
def through(model):
    """A file's content, translated: text for text, and bytes for bytes."""

    def run(name, content, **options):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        result = translate_document(file, DocumentJob(translate=model, name=name, **options))
        return result.decode() if isinstance(content, str) else result

    return run
