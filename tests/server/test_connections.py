import json
import socket
import tempfile
import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from rennet.server import connections, limits
from rennet.server.batching import Batcher
from rennet.text.annotation import Draft

PAIR = {"source": "fr", "target": "en"}
HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"


class Echo:
    """A translator that records what it is given, and waits while `go` is clear."""

    def __init__(self):
        self.texts, self.go = [], threading.Event()

    def translate(self, texts, **options):
        self.texts += texts
        assert self.go.wait(30)
        return [SimpleNamespace(text=text, alternatives=()) for text in texts]

    memory = None

    def drafts(self, texts):
        return [Draft(each.text) for each in self.translate(texts)]


class WatchedBatcher(Batcher):
    waiting = 0

    async def run(self, work, texts):
        self.waiting += 1
        try:
            return await super().run(work, texts)
        finally:
            self.waiting -= 1


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def on_the_wire(client, method, url, **options):
    request = client.build_request(method, url, **options)
    lines = [f"{method} {url} HTTP/1.1", *map(": ".join, request.headers.items()), "", ""]
    return "\r\n".join(lines).encode() + request.read()


def is_dropped(connection, probe=b""):
    """Reads nothing. Sending on a connection that the server has dropped fails."""
    try:
        connection.sendall(probe)
        return not probe and connection.recv(1) == b""
    except ConnectionError:
        return True


@pytest.fixture
def connect():
    with ExitStack() as stack:

        def connect(client, data=b""):
            connection = stack.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(30)
            connection.connect(("127.0.0.1", client.base_url.port))
            connection.sendall(data)
            return connection

        yield connect


@pytest.fixture
def echo(caplog):
    echo = Echo()
    yield echo
    echo.go.set()
    assert caplog.get_records("call") == []


@pytest.mark.parametrize(
    ("method", "url", "fields", "after"),
    [
        ("POST", "/translate", {}, b""),
        ("POST", "/translate", {"format": "html"}, b""),
        ("POST", "/translate", {"padding": "a" * 100_000}, b""),
        ("POST", "/translate", {}, HEALTH),
        ("GET", "/translate?q=gone&langpair=fr|en", {}, b""),
        ("POST", "/explore", {}, b""),
        ("POST", "/explore/next_words", {}, b""),
        ("POST", "/explore/continue", {}, b""),
    ],
    ids=["text", "html", "large", "pipelined", "apertium", "explore", "words", "continue"],
)
def test_a_request_leaves_the_queue_with_its_client(
    start, connect, ask, echo, method, url, fields, after
):
    batcher = WatchedBatcher()
    client = start({"translator": echo}, batcher=batcher)
    connect(client, on_the_wire(client, "POST", "/translate", json={"q": "first", **PAIR}))
    until(lambda: echo.texts)
    body = {"q": "gone", **PAIR, **fields} if method == "POST" else None
    leaving = connect(client, on_the_wire(client, method, url, json=body) + after)
    until(lambda: batcher.waiting == 2)
    leaving.close()
    until(lambda: batcher.waiting == 1)
    echo.go.set()
    assert ask("last", client).json() == {"translatedText": "last"}
    assert echo.texts == ["first", "last"]


@pytest.mark.parametrize("accept", ["*/*", "application/x-ndjson"])
@pytest.mark.parametrize("between", ["\n", " ", ""], ids=["lines", "one line", "one word"])
def test_an_abandoned_file_stops_and_frees_its_place(
    start, connect, echo, monkeypatch, tmp_path, accept, between
):
    monkeypatch.setattr(limits, "FILES_AT_ONCE", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    client = start({"pipeline": echo})
    text = between.join(f"chat{number}" for number in range(30_000))
    upload = {"files": {"file": ("a.txt", text)}, "data": PAIR, "headers": {"accept": accept}}
    leaving = connect(client, on_the_wire(client, "POST", "/translate_file", **upload))
    until(lambda: echo.texts)
    leaving.close()
    until(lambda: not list(tmp_path.glob("*/*")))
    echo.go.set()
    reply = client.post("/translate_file", files={"file": ("a.txt", "last")}, data=PAIR)
    assert reply.status_code == 200
    *abandoned, last = echo.texts
    assert last == "last"
    assert len(abandoned) <= 256
    assert sum(map(len, abandoned)) <= limits.CHARACTERS


def test_a_busy_server_keeps_its_client_and_keeps_reporting(start, echo, monkeypatch):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.3)
    client = start({"pipeline": echo})
    upload = {"files": {"file": ("a.txt", "chat")}, "headers": {"accept": "application/x-ndjson"}}
    with client.stream("POST", "/translate_file", data=PAIR, **upload) as reply:
        lines = map(json.loads, reply.iter_lines())
        assert [next(lines)["done"] for _ in range(3)] == [0, 0, 0]
        echo.go.set()
        assert list(lines)[-1]["translatedEntries"] == 1


def test_clients_that_stall_are_dropped(start, connect, echo, monkeypatch):
    echo.go.set()
    client = start({"translator": echo})
    file = ("a.txt", ("a" * 999 + "\n") * 9_000)
    link = client.post("/translate_file", files={"file": file}, data=PAIR).json()
    path = "/download_file/" + link["translatedFileUrl"].rpartition("/")[2]
    idle = connect(client, HEALTH)
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.2)
    silent, half, trickling = connect(client), connect(client, HEALTH[:20]), connect(client, b"G")
    not_reading = connect(client, on_the_wire(client, "GET", path))
    while not is_dropped(trickling, b"G"):
        time.sleep(0.05)
    assert is_dropped(silent)
    assert is_dropped(half)
    until(lambda: is_dropped(not_reading, b"G"))
    idle.sendall(HEALTH)
    replies = b""
    while replies.count(b"200 OK") < 2:
        replies += (received := idle.recv(1000))
        assert received


def test_in_a_crowd_the_stalled_make_room_and_the_served_stay(start, connect, echo, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS", 4)
    monkeypatch.setattr(connections, "_CROWDED_SECONDS", 0.1)
    client = start({"translator": echo})
    served = connect(client, on_the_wire(client, "POST", "/translate", json={"q": "a", **PAIR}))
    until(lambda: echo.texts)
    crowd = [connect(client, HEALTH[:size]) for size in range(6)]
    assert client.get("/health").status_code == 200
    assert is_dropped(crowd[0])
    echo.go.set()
    assert served.recv(100).split()[1] == b"200"
