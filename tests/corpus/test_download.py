import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from rennet import Error
from rennet.corpus import download
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read

NAME = "tatoeba-fra-eng"


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The corpus's zip, served on loopback."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("data/eng-fra.txt", "Go.\tVa !\nRun!\tCours !\n")
    path = tmp_path / "data.zip"
    path.write_bytes(buffer.getvalue())
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        url = f"http://127.0.0.1:{server.server_port}/data.zip"
        checksum = hashlib.sha256(buffer.getvalue()).hexdigest()
        corpus = replace(download.CORPORA[NAME], url=url, sha256=checksum)
        monkeypatch.setitem(download.CORPORA, NAME, corpus)
        monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield path
        server.shutdown()


def test_it_is_downloaded_once_and_read_french_to_english(published):
    corpus = read(NAME)
    assert (corpus.sources, corpus.targets) == (["Va !", "Cours !"], ["Go.", "Run!"])
    assert (corpus.source_language, corpus.target_language) == ("fr", "en")
    published.unlink()
    for reading in (Reading(reverse=True), Reading(source_language="en", target_language="fr")):
        assert read(NAME, reading).sources == ["Go.", "Run!"]


def test_a_wrong_checksum_is_refused_and_nothing_is_kept(published):
    published.write_bytes(b"something else")
    with pytest.raises(Error, match="checksum"):
        read(NAME)
    assert not list(published.parent.glob("cache/*"))


def test_a_failed_download_says_where_to_put_the_file(published):
    published.unlink()
    with pytest.raises(Error, match=rf"save it as .*{NAME}\.zip"):
        read(NAME)
