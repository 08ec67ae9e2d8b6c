"""A stand-in translator. The samples in these tests are model-written."""

import io
import re
from functools import partial

import pytest

from rennet.documents.dispatch import translate_document
from rennet.documents.job import DocumentJob, EarlierOutput
from rennet.text.annotation import Draft

CARRIED = r"</?g\d+>|<x\d+/>|%\(?[\w$]*\)?[sd@n]|\{[^{}]*\}"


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
def jobs():
    """Those that `through` has run."""
    return []


@pytest.fixture
def through(model, jobs):
    """A file's content, translated: text for text, and bytes for bytes.

    `earlier` is what the output holds already.
    """

    def drafts(lines):
        return [each if isinstance(each, Draft) else Draft(each) for each in model(lines)]

    def run(name, content, earlier=None, **options):
        if earlier is not None:
            options["earlier"] = EarlierOutput(f"old-{name}", _bytes(earlier))
        jobs.append(DocumentJob(**{"translate": drafts, "name": name, **options}))
        result = translate_document(io.BytesIO(_bytes(content)), jobs[-1])
        return result.decode() if isinstance(content, str) else result

    return run


@pytest.fixture
def unchanged(through):
    """Through a translator that changes nothing."""
    return partial(through, translate=lambda lines: list(map(Draft, lines)))


def _bytes(content):
    return content.encode() if isinstance(content, str) else content
