"""A stand-in translator. The samples in these tests are model-written."""

import re

import pytest

from rennet.documents.dispatch import translate_file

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
def through(tmp_path, model):
    """A file's content, translated: text for text, and bytes for bytes."""

    def run(name, content, **options):
        source, output = tmp_path / name, tmp_path / f"out-{name}"
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        translate_file(source, output, model, **options)
        return output.read_bytes().decode() if isinstance(content, str) else output.read_bytes()

    return run
