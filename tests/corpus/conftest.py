from pathlib import Path

import pytest

from rennet.corpus.pairs import Reading
from rennet.corpus.read import read


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write a file, byte for byte, in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def pairs_in():
    """Read files as a list of pairs. `way="fr en"` stands for --from fr --to en."""

    def pairs(*paths, way="", **options):
        source, target = way.split() or (None, None)
        corpus = read(paths, Reading(source_language=source, target_language=target, **options))
        return list(zip(corpus.sources, corpus.targets, strict=True))

    return pairs
